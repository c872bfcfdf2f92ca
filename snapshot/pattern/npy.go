package pattern

import (
	"encoding/binary"
	"io"
	"math"
	"regexp"
	"strings"

	"github.com/lifebatch/lifebatch/internal/store/bitrow"
	"github.com/lifebatch/lifebatch/internal/store/encode"
)

var (
	npyType    = regexp.MustCompile(`['"]descr['"]\s*:\s*['"]([<>|=]?)(b1|[iu][1248]|f[248])['"]`)
	npyFortran = regexp.MustCompile(`['"]fortran_order['"]\s*:\s*True`)
	npyShape   = regexp.MustCompile(`['"]shape['"]\s*:\s*\(\s*([1-9]\d*)L?\s*,\s*([1-9]\d*)L?[\s,]*\)`)

	// floatOnes has the bits of 1.0 for each size of float.
	floatOnes = map[int]uint64{2: 0x3c00, 4: uint64(math.Float32bits(1)), 8: math.Float64bits(1)}
)

// An npyArray is what a header says. Items are compared as they are stored, so
// none needs converting.
type npyArray struct {
	width, height     int
	fortran           bool
	itemSize          int
	one, negativeZero uint64 // as item gives them
}

func decodeNPY(in *input, c *canvas) error {
	array, err := readNPYHeader(in)
	if err != nil {
		return err
	}
	if err := c.beginWhole(array.width, array.height); err != nil {
		return err
	}
	lines, length := array.height, array.width
	if array.fortran {
		lines, length = length, lines
	}
	packed, err := c.budget.packedRow(length)
	if err != nil {
		return err
	}
	for line := range lines {
		if err := array.readLine(in, line, length, packed); err == io.ErrUnexpectedEOF {
			return invalid("the NumPy file is truncated")
		} else if err != nil {
			return err
		}
		if !array.fortran {
			c.setRow(line, packed)
			continue
		}
		for top, end := range bitrow.LiveRuns(packed) {
			for y := top; y < end; y++ {
				c.set(line, y)
			}
		}
	}
	if len(in.head(1)) > 0 {
		return invalid("there is more data than one array of %d rows and %d columns", array.height, array.width)
	}
	return nil
}

// readLine packs a row, or in Fortran order a column.
func (a *npyArray) readLine(in *input, line, length int, packed []byte) error {
	clear(packed)
	return in.eachBatch(length, a.itemSize, func(i int, batch []byte) error {
		for ; len(batch) > 0; i, batch = i+1, batch[a.itemSize:] {
			// Single bytes, the commonest items, go eight at a time.
			for a.itemSize == 1 && i%8 == 0 && len(batch) > 8 && binary.LittleEndian.Uint64(batch)&^lowBits == 0 {
				packed[i>>3] = packEight(binary.LittleEndian.Uint64(batch))
				i, batch = i+8, batch[8:]
			}
			value := item(batch[:a.itemSize])
			var cell byte
			if value == a.one {
				cell = 0x80
			}
			if value != a.one*uint64(cell>>7) && value != a.negativeZero {
				if a.fortran {
					line, i = i, line
				}
				return invalid("the value at [%d, %d] is neither 0 nor 1", line, i)
			}
			packed[i>>3] |= cell >> (i & 7)
		}
		return nil
	})
}

// item joins up to 8 bytes, taking the first as the highest.
func item(stored []byte) (value uint64) {
	if len(stored) == 8 {
		return binary.BigEndian.Uint64(stored)
	}
	for _, b := range stored {
		value = value<<8 | uint64(b)
	}
	return value
}

func readNPYHeader(in *input) (array npyArray, err error) {
	in.skip(len(encode.NPYMagic))
	lengthSize := 4
	if in.startsWith("\x01") {
		lengthSize = 2
	}
	in.skip(2)
	var stored [4]byte
	_, err = io.ReadFull(in, stored[:lengthSize])
	length := int(min(binary.LittleEndian.Uint32(stored[:]), bufferSize+1))
	header := strings.TrimSpace(string(in.head(length)))
	if err != nil || len(in.head(length)) < length {
		return array, invalid("the NumPy header is truncated, or longer than the limit of %d bytes", bufferSize)
	}
	in.skip(length)

	kind, shape := npyType.FindStringSubmatch(header), npyShape.FindStringSubmatch(header)
	if kind == nil {
		return array, invalid("the array must hold bools, integers or floats, but its header is %.100q", header)
	}
	if shape == nil {
		return array, invalid("the array must have two dimensions, neither 0, but its header is %.100q", header)
	}
	if array.height, array.width, err = parsePair(shape[1] + " " + shape[2]); err != nil {
		return array, invalid("in the array's shape, %v", err)
	}
	array.fortran, array.itemSize, array.one = npyFortran.MatchString(header), int(kind[2][1]-'0'), 1
	if kind[2][0] == 'f' {
		array.one, array.negativeZero = floatOnes[array.itemSize], 1<<(8*array.itemSize-1)
	}
	if kind[1] != ">" {
		for _, value := range []*uint64{&array.one, &array.negativeZero} {
			*value = item(binary.LittleEndian.AppendUint64(nil, *value)[:array.itemSize])
		}
	}
	return array, nil
}
