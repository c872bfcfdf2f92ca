package matfile

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
)

// These limits are far above what MATLAB writes, and bound the cost of a hostile file.
const (
	longestName    = 2048
	mostDimensions = 256
	mostVariables  = 100_000
	mostListed     = 8 << 20 // bytes, in the names and dimensions of them all
)

const (
	listingBuffer = 4 << 10
	readingBuffer = 64 << 10
)

// A Variable is one of those in a file.
type Variable struct {
	name       string
	flags      uint32
	dimensions []int
	offset     int64 // of its tag, from the end of the header
}

func (v Variable) Name() string { return v.name }
func (v Variable) Rows() int    { return v.dimensions[0] }
func (v Variable) Columns() int { return v.dimensions[1] }

func (v Variable) area() int64  { return int64(v.Rows()) * int64(v.Columns()) }
func (v Variable) class() class { return class(v.flags) }

// isMatrix reports whether the variable could be a grid.
func (v Variable) isMatrix() bool {
	return classSparse <= v.class() && v.class() <= classUint64 && v.flags&flagComplex == 0 &&
		!slices.ContainsFunc(v.dimensions[2:], func(n int) bool { return n != 1 }) && v.area() > 0
}

// String describes a variable much as MATLAB's whos does.
func (v Variable) String() string {
	var sides []string
	for _, n := range v.dimensions[:min(len(v.dimensions), 8)] {
		sides = append(sides, strconv.Itoa(n))
	}
	kind := "unknown"
	if v.flags&flagLogical != 0 {
		kind = "logical"
	} else if int(v.class()) < len(classNames) {
		kind = classNames[v.class()]
	}
	if v.flags&flagComplex != 0 {
		kind = "complex " + kind
	}
	return fmt.Sprintf("%.64q (%s)", v.name, strings.TrimSpace(strings.Join(sides, "x")+" "+kind))
}

// Find returns the matrix of that name, or for "" the only one. Single numbers beside
// it do not count. It checks that the file is whole, but reads no values.
func Find(source Source, name string) (Variable, error) {
	var all []Variable
	if err := source(func(r io.Reader) (err error) { all, err = list(r); return err }); err != nil {
		return Variable{}, err
	}
	v, err := choose(all, name)
	if err != nil || v.class() == classSparse {
		return v, err
	}
	// A wrong size is best found before a grid of that size is made.
	return v, v.open(source, func(s *stream) error { _, err := v.fullValues(s); return err })
}

// ErrNoVariable is matched by the error for a name that the file lacks.
const ErrNoVariable = Error("there is no variable")

func choose(all []Variable, name string) (Variable, error) {
	if len(all) == 0 {
		return Variable{}, Error("the MAT file holds no variables")
	}
	const needed = "a grid must be a real or logical matrix of two dimensions"
	if name != "" {
		i := slices.IndexFunc(all, func(v Variable) bool { return v.name == name })
		if i < 0 {
			return Variable{}, fmt.Errorf("%w %.64q; the file holds %s", ErrNoVariable, name, describe(all))
		} else if !all[i].isMatrix() {
			return Variable{}, Error(fmt.Sprintf("%s, unlike %v", needed, all[i]))
		}
		return all[i], nil
	}
	matrices := slices.DeleteFunc(slices.Clone(all), func(v Variable) bool { return !v.isMatrix() || v.area() == 1 && len(all) > 1 })
	switch len(matrices) {
	case 0:
		return Variable{}, Error(fmt.Sprintf("%s, and the file holds only %s", needed, describe(all)))
	case 1:
		return matrices[0], nil
	}
	return Variable{}, Error("there are several matrices; choose one with --variable: " + describe(matrices))
}

func describe(all []Variable) string {
	const most = 20
	var words []string
	for _, v := range all[:min(len(all), most)] {
		words = append(words, v.String())
	}
	if len(all) > most {
		words = append(words, fmt.Sprintf("and %d more", len(all)-most))
	}
	return strings.Join(words, ", ")
}

// openFile returns the stream of a file's variables.
func openFile(r io.Reader) (*stream, error) {
	file := &stream{in: bufio.NewReaderSize(r, readingBuffer), left: math.MaxInt64}
	head, _ := file.in.Peek(HeaderSize)
	var err error
	if file.order, err = checkHeader(head); err != nil {
		return nil, err
	}
	return file, file.skip(HeaderSize)
}

func list(r io.Reader) (all []Variable, err error) {
	file, err := openFile(r)
	if err != nil {
		return nil, err
	}
	places, offset := map[string]int{}, int64(0)
	for count, listed := 0, 0; count < mostVariables && listed < mostListed; count++ {
		if _, err := file.in.Peek(1); err != nil {
			return all, nil
		}
		t, err := file.tag()
		if err != nil {
			return nil, err
		}
		stored := &io.LimitedReader{R: file.in, N: t.size}
		s, err := file.variable(t, stored, listingBuffer)
		if err != nil {
			return nil, err
		}
		v, err := s.describeVariable()
		if err == nil {
			err = file.skip(stored.N)
		}
		if err != nil {
			return nil, err
		}
		v.offset, offset = offset, offset+tagSize+t.size
		listed += len(v.name) + 8*len(v.dimensions)
		if i, again := places[v.name]; again {
			all[i] = v // as load does, after Octave's save -append
		} else if v.name != "" { // one with no name is MATLAB's own store of objects
			places[v.name], all = len(all), append(all, v)
		}
	}
	return nil, Error("the MAT file holds too many variables to list; save only the matrix")
}

// describeVariable reads the elements that come before the values.
func (s *stream) describeVariable() (v Variable, err error) {
	flags, err := s.short(8, "a variable's flags")
	if err != nil {
		return v, err
	} else if len(flags) < 8 {
		return v, damaged("a variable has no flags")
	}
	if v.flags = s.order.Uint32(flags); v.class() != classOpaque {
		sides, err := s.short(4*mostDimensions, "a variable's dimensions")
		if err != nil {
			return v, err
		}
		for ; len(sides) >= 4; sides = sides[4:] {
			v.dimensions = append(v.dimensions, int(int32(s.order.Uint32(sides))))
		}
		if len(v.dimensions) < 2 || slices.Min(v.dimensions) < 0 {
			return v, damaged("a variable has impossible dimensions")
		}
	}
	name, err := s.short(longestName, "a variable's name")
	if err != nil {
		return v, err
	}
	v.name = string(name)
	// Octave gives a sparse logical matrix the class of a full one. What tells them
	// apart is that indexes come next, and not bytes.
	if next, _ := s.in.Peek(4); v.flags&flagLogical != 0 && v.class() == classUint8 && len(next) == 4 && dataType(s.order.Uint32(next)&0xffff) == typeInt32 {
		v.flags = v.flags&^0xff | uint32(classSparse)
	}
	return v, nil
}

// open calls use with the variable's stream, from just after its name.
func (v Variable) open(source Source, use func(*stream) error) error {
	return source(func(r io.Reader) error {
		file, err := openFile(r)
		if err != nil {
			return err
		}
		if err := file.skip(v.offset); err != nil {
			return err
		}
		t, err := file.tag()
		if err != nil {
			return err
		}
		s, err := file.variable(t, io.LimitReader(file.in, t.size), readingBuffer)
		if err != nil {
			return err
		}
		if _, err := s.describeVariable(); err != nil {
			return err
		}
		return use(s)
	})
}
