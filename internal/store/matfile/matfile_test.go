package matfile

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/lifebatch/lifebatch/internal/grid/cells"
)

// A maker builds files from the format's description, and shares no code with Write.
type maker struct {
	order interface {
		binary.ByteOrder
		binary.AppendByteOrder
	}
}

var little, big = maker{binary.LittleEndian}, maker{binary.BigEndian}

func (m maker) file(variables ...[]byte) []byte {
	header := m.order.AppendUint16(m.order.AppendUint16(fmt.Appendf(nil, "%-124s", "any text"), 0x0100), 'M'<<8|'I')
	return append(header, slices.Concat(variables...)...)
}

func (m maker) tag(kind dataType, size int) []byte {
	return m.order.AppendUint32(m.order.AppendUint32(nil, uint32(kind)), uint32(size))
}

func (m maker) element(kind dataType, data []byte) []byte {
	if 0 < len(data) && len(data) <= 4 {
		return slices.Concat(m.order.AppendUint32(nil, uint32(len(data))<<16|uint32(kind)), data, make([]byte, 4-len(data)))
	}
	return slices.Concat(m.tag(kind, len(data)), data, make([]byte, (8-len(data)%8)%8))
}

func (m maker) numbers(kind dataType, values ...float64) []byte {
	var data []byte
	for _, value := range values {
		switch kind {
		case typeInt8, typeUint8:
			data = append(data, byte(int(value)))
		case typeInt16, typeUint16:
			data = m.order.AppendUint16(data, uint16(int(value)))
		case typeInt32, typeUint32:
			data = m.order.AppendUint32(data, uint32(int64(value)))
		case typeInt64, typeUint64:
			data = m.order.AppendUint64(data, uint64(int64(value)))
		case typeSingle:
			data = m.order.AppendUint32(data, math.Float32bits(float32(value)))
		case typeDouble:
			data = m.order.AppendUint64(data, math.Float64bits(value))
		}
	}
	return m.element(kind, data)
}

const double, sparse = 6, 5

func (m maker) matrix(name string, flags, rows, columns int, data ...[]byte) []byte {
	return m.element(typeMatrix, slices.Concat(m.numbers(typeUint32, float64(flags), 0), m.numbers(typeInt32, float64(rows), float64(columns)),
		m.element(typeInt8, []byte(name)), slices.Concat(data...)))
}

func (m maker) compressed(variable []byte) []byte {
	var packed bytes.Buffer
	w := zlib.NewWriter(&packed)
	w.Write(variable)
	w.Close()
	return append(m.tag(typeCompressed, packed.Len()), packed.Bytes()...)
}

// sparse2x2 takes its three lists.
func (m maker) sparse2x2(rows, starts, values []float64) []byte {
	return m.matrix("S", sparse, 2, 2, m.numbers(typeInt32, rows...), m.numbers(typeInt32, starts...), m.numbers(typeDouble, values...))
}

var errTooLarge = errors.New("too large for a test")

// read returns a file's values, column by column.
func read(file []byte, name string) (values []float64, grid *cells.Grid, err error) {
	source := func(use func(io.Reader) error) error { return use(bytes.NewReader(file)) }
	v, err := Find(source, name)
	if err != nil {
		return nil, nil, err
	} else if v.area() > 1<<16 {
		return nil, nil, errTooLarge
	}
	grid, _ = cells.NewWhole(v.Columns(), v.Rows())
	if err := v.Read(source, grid); err != nil {
		return nil, nil, err
	}
	values = make([]float64, v.area())
	for i := range values {
		if grid.Alive(i/v.Rows(), i%v.Rows()) {
			values[i] = 1
		}
	}
	return values, grid, nil
}

func TestEveryTypeAndOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, shape := range [][2]int{{1, 1}, {1, 70}, {3, 1}, {64, 64}, {131, 67}, {9, 129}} {
		rows, columns := shape[0], shape[1]
		want := make([]float64, rows*columns)
		var indexes, stored []float64
		starts := []float64{0}
		for i := range want {
			// A sparse matrix may store zeros too.
			if want[i] = float64(random.IntN(2)); want[i] == 1 || random.IntN(8) == 0 {
				indexes, stored = append(indexes, float64(i%rows)), append(stored, want[i])
			}
			if i%rows == rows-1 {
				starts = append(starts, float64(len(stored)))
			}
		}
		for _, m := range []maker{little, big} {
			for kind := range itemSizes {
				full := m.matrix("A", double, rows, columns, m.numbers(kind, want...))
				listed := m.matrix("A", sparse, rows, columns, m.numbers(typeInt32, indexes...), m.numbers(typeInt32, starts...), m.numbers(kind, stored...))
				for i, variable := range [][]byte{full, m.compressed(full), listed, m.compressed(listed)} {
					if got, _, err := read(m.file(variable), ""); err != nil || !slices.Equal(got, want) {
						t.Fatalf("%v, %v, type %d, form %d: %v", shape, m.order, kind, i, err)
					}
				}
			}
		}
	}
}

func TestWriteGivesTheFormat(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for _, shape := range [][2]int{{5, 1}, {1, 70}, {64, 128}, {259, 253}} {
		want := make([]float64, shape[0]*shape[1])
		for i := range want {
			want[i] = float64(random.IntN(2))
		}
		file := little.file(little.matrix("world", 9|0x200, shape[0], shape[1], little.numbers(typeUint8, want...)))
		_, grid, err := read(file, "")
		if err != nil {
			t.Fatal(err)
		}
		var written bytes.Buffer
		err = Write(&written, "world", shape[1], shape[0], func(left, top int, rows *[64]uint64) {
			for y := range rows {
				rows[y] = grid.Word(left, top+y)
			}
		})
		if err != nil || !bytes.Equal(written.Bytes()[124:], file[124:]) {
			t.Errorf("%v: other bytes were written, or %v", shape, err)
		}
	}
}

func TestTheLargestVariableFitsItsTag(t *testing.T) {
	start := appendStart(nil, strings.Repeat("x", 63), mostCells, 1)
	if size := binary.LittleEndian.Uint32(start[HeaderSize+4:]); size > math.MaxInt32 || CheckSize(46340, 46340) != nil {
		t.Errorf("it takes %d bytes", size)
	}
	if err := Write(io.Discard, "", mostCells+1, 1, nil); !errors.Is(err, cells.ErrSize) {
		t.Errorf("got %v", err)
	}
}

var (
	ones   = little.numbers(typeUint8, 1, 1, 1, 1)
	square = little.matrix("A", double, 2, 2, ones)
	other  = little.matrix("B", double, 2, 2, little.numbers(typeDouble, 0, math.Copysign(0, -1), 1, 0))

	// goodFiles all hold [0 1; 0 0] as B.
	goodFiles = map[string][]byte{
		"minus zero":      little.file(other),
		"beside a number": little.file(little.matrix("n", double, 1, 1, little.numbers(typeUint8, 7)), little.compressed(other)),
		"saved again":     little.file(little.matrix("B", double, 2, 2, ones), other),
		"beside an object, and the store of it": little.file(
			little.element(typeMatrix, slices.Concat(little.numbers(typeUint32, 17, 0), little.element(typeInt8, []byte("s")))),
			other, little.matrix("", 9, 1, 4, ones)),
		"bytes that MATLAB calls doubles": little.file(little.matrix("B", sparse|flagLogical, 2, 2,
			little.numbers(typeInt32, 0), little.numbers(typeInt32, 0, 0, 1), little.element(typeDouble, []byte{1}))),
		"room to spare": big.file(big.compressed(big.sparse2x2([]float64{0, 0, 0}, []float64{0, 0, 1}, []float64{1, 9, 9}))),
	}
)

func TestGoodFiles(t *testing.T) {
	for name, file := range goodFiles {
		if got, _, err := read(file, ""); !Sniff(file) || !slices.Equal(got, []float64{0, 0, 1, 0}) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

func TestTruncationIsFound(t *testing.T) {
	for _, file := range [][]byte{goodFiles["minus zero"], goodFiles["room to spare"]} {
		for length := range len(file) {
			if _, _, err := read(file[:length], ""); !errors.As(err, new(Error)) {
				t.Errorf("%d of %d bytes: got %v", length, len(file), err)
			}
		}
	}
}

func TestBadFiles(t *testing.T) {
	m := little
	flipped := m.compressed(square)
	flipped[len(flipped)-1] ^= 1
	lying := m.matrix("A", double, 40000, 40000, m.tag(typeUint8, 40000*40000))
	copy(lying, m.tag(typeMatrix, 40000*40000+48))
	sparseFile := func(rows, starts, values []float64) []byte { return m.file(m.sparse2x2(rows, starts, values)) }
	for _, test := range []struct {
		file  []byte
		words string
	}{
		{m.file(), "no variables"},
		{m.file(square, other), `--variable: "A" (2x2 double), "B" (2x2 double)`},
		{m.file(m.matrix("\x1b[2J", double|flagComplex, 2, 2, ones, ones)), `only "\x1b[2J" (2x2 complex double)`},
		{m.file(m.matrix("A", 4, 2, 2, ones), m.matrix("n", double, 1, 1, m.numbers(typeUint8, 1))), "only"},
		{m.file(m.matrix("A", double, 0, 0)), "0x0"},
		{m.file(m.matrix("A", double, -1, 2)), "impossible dimensions"},
		{m.file(m.matrix("A", double, 9, 2, m.numbers(typeUint8, append(make([]float64, 12), 255, 0, 0, 0, 0, 0)...))), "(4, 2) is neither 0 nor 1"},
		{big.file(big.matrix("A", double, 1, 2, big.numbers(typeInt16, 1, 256))), "(1, 2) is neither"},
		{m.file(m.matrix("A", double, 1, 1, m.numbers(typeDouble, math.NaN()))), "neither"},
		{m.file(m.matrix("A", double, 2, 2, m.element(16, []byte("text")))), "of type 16"},
		{m.file(m.matrix("A", double, 1<<31-1, 1<<31-1, ones)), "has 4 values"},
		{m.file(lying), "truncated"},
		{m.file(m.compressed(lying)), "longer than its variable"},
		{m.file(m.compressed(append(slices.Clone(square), make([]byte, 1<<22)...))), "more data"},
		{m.file(m.compressed(m.compressed(square))), "holds no variable"},
		{m.file(m.compressed(m.matrix(strings.Repeat("x", 1<<20), double, 2, 2, ones))), "for a variable's name"},
		{m.file(flipped), "checksum"},
		{m.file(square, make([]byte, 8)), "type 0"},
		{m.file(bytes.Repeat(square, mostVariables+1)), "too many variables"},
		{m.file(bytes.Repeat(m.matrix(strings.Repeat("x", longestName), double, 2, 2, ones), mostListed/longestName)), "too many variables"},
		{sparseFile([]float64{2}, []float64{0, 1, 1}, []float64{1}), "out of range"},
		{sparseFile([]float64{1, 1}, []float64{0, 2, 2}, []float64{1, 1}), "out of order"},
		{sparseFile([]float64{0}, []float64{0, 1, 0}, []float64{1}), "column 2"},
		{sparseFile([]float64{0}, []float64{0, 1, 2}, []float64{1}), "column 2"},
		{sparseFile([]float64{0}, []float64{0, 1}, []float64{1}), "do not suit"},
		{sparseFile(make([]float64, 5), []float64{0, 0, 0}, nil), "do not suit"},
		{sparseFile([]float64{0, 1}, []float64{0, 2, 2}, []float64{1}), "too few values"},
		{sparseFile([]float64{1}, []float64{0, 0, 1}, []float64{2}), "(2, 2) is neither"},
		{fmt.Appendf(nil, "%-124s\x00\x02IM", "MATLAB 7.3 MAT-file"), "7.3 are HDF5, and are not read; load it and save it again with save('FILE.mat', 'A', '-v7')"},
		{slices.Concat(big.tag(1000, 1), big.tag(1, 0), []byte("\x00\x00\x00\x02A\x00")), "level 4"},
	} {
		if _, _, err := read(test.file, ""); !Sniff(test.file) || !errors.As(err, new(Error)) || !strings.Contains(err.Error(), test.words) {
			t.Errorf("got %v, want %q", err, test.words)
		}
	}
}

// FuzzRead also compresses each variable itself, since the fuzzer cannot get a checksum right.
func FuzzRead(f *testing.F) {
	for _, file := range goodFiles {
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		values, _, err := read(file, "")
		if err != nil && err != errTooLarge && !errors.As(err, new(Error)) {
			t.Fatalf("an error of no kind: %v", err)
		}
		if len(file) > HeaderSize+8 && file[HeaderSize] == byte(typeMatrix) && int(binary.LittleEndian.Uint32(file[HeaderSize+4:])) == len(file)-HeaderSize-8 {
			if again, _, _ := read(little.file(little.compressed(file[HeaderSize:])), ""); err == nil && !slices.Equal(again, values) {
				t.Fatalf("%v, but compressed %v", values, again)
			}
		}
	})
}
