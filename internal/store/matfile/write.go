package matfile

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"regexp"

	"github.com/lifebatch/lifebatch/internal/base/memory"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
)

const (
	defaultName = "A"
	// mostCells leaves room, within the 2 GiB that MATLAB allows a variable, for its description.
	mostCells = math.MaxInt32 - 127
)

var validName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_]{0,62}$`)

// Squares gives the 64x64 cells from a corner, a word for each row, with the leftmost
// in bit 0. Those outside the matrix do not matter.
type Squares func(left, top int, rows *[64]uint64)

// CheckName refuses a name that MATLAB could not load. The empty one stands for A.
func CheckName(name string) error {
	if name != "" && !validName.MatchString(name) {
		return fmt.Errorf("%.80q is no name for a variable: use a letter, and then up to 62 letters, digits or _", name)
	}
	return nil
}

// CheckSize refuses a matrix that the format cannot hold, or that [Write] has no memory for.
// The error matches [cells.ErrSize].
func CheckSize(width, height int64) error {
	if float64(width)*float64(height) > mostCells {
		return fmt.Errorf("%w %dx%d: a MAT file holds at most 2 GiB in a variable, at a byte a cell; write a .pbm, which imread reads, or a snapshot",
			cells.ErrSize, width, height)
	}
	if stripSize(width, height) > memory.Limit()/4 {
		return fmt.Errorf("%w %dx%d: a MAT file is written by columns, and these are too long for the memory; write a .npy or a .pbm", cells.ErrSize, width, height)
	}
	return nil
}

// Write writes one logical matrix. It is not compressed, as by save -v6, since the size
// of compressed data would have to come before it.
func Write(w io.Writer, name string, width, height int, from Squares) error {
	if err := cmp.Or(CheckName(name), CheckSize(int64(width), int64(height))); err != nil {
		return err
	}
	buffer := appendStart(make([]byte, 0, readingBuffer+128), cmp.Or(name, defaultName), width, height)
	columns := newStrip(width, height)
	for x := range width {
		if x%64 == 0 {
			columns.fill(from, x)
		}
		for i, word := range columns.column(x) {
			if buffer = appendBytes(buffer, word, min(64, height-64*i)); len(buffer) >= readingBuffer {
				if _, err := w.Write(buffer); err != nil {
					return err
				}
				buffer = buffer[:0]
			}
		}
	}
	_, err := w.Write(appendPadding(buffer, int64(width)*int64(height)))
	return err
}

// appendStart appends all that comes before the values.
func appendStart(file []byte, name string, width, height int) []byte {
	area := int64(width) * int64(height)
	start := appendWords(nil, uint32(typeUint32), 8, uint32(classUint8)|flagLogical, 0)
	start = appendWords(start, uint32(typeInt32), 8, uint32(height), uint32(width))
	start = appendPadding(append(appendWords(start, uint32(typeInt8), uint32(len(name))), name...), int64(len(name)))
	start = appendWords(start, uint32(typeUint8), uint32(area))

	file = fmt.Appendf(file, "%-116s", "MATLAB 5.0 MAT-file, written by lifebatch")
	file = append(binary.LittleEndian.AppendUint16(appendWords(file, 0, 0), level5), "IM"...)
	return append(appendWords(file, uint32(typeMatrix), uint32(int64(len(start))+area+padding(area))), start...)
}

func appendWords(data []byte, words ...uint32) []byte {
	for _, word := range words {
		data = binary.LittleEndian.AppendUint32(data, word)
	}
	return data
}

func appendPadding(data []byte, size int64) []byte {
	return append(data, make([]byte, padding(size))...)
}

// appendBytes appends a byte for each of the lowest n bits.
func appendBytes(data []byte, word uint64, n int) []byte {
	end := len(data) + n
	for ; len(data) < end; word >>= 8 {
		// Byte i keeps bit i of a copy of the eight, and the sum carries that to its top.
		kept := word & 0xff * lowBits & 0x8040201008040201
		data = binary.LittleEndian.AppendUint64(data, (kept+0x7f*lowBits)>>7&lowBits)
	}
	return data[:end]
}
