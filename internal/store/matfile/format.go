// Package matfile reads and writes a matrix of cells in MATLAB's level 5 files,
// those of save -v6 and -v7.
//
// It is written by hand because the Go libraries for the format (scigolib/matlab,
// florianl/matf) return whole variables as slices, which take 8 to 64 times the
// memory of the grid. Here the values stream, 64 columns at a time.
//
// A file is a header and then an element for each variable. An element is a tag,
// with a type and a size, and its data, padded to 8 bytes:
//
//	header     116 bytes of text, 8 of an offset, the version, "IM" or "MI" for the byte order
//	compressed a zlib stream that holds one matrix; it alone is not padded
//	matrix     elements: flags and class, dimensions, name, and then
//	             if full:   the values, column by column
//	             if sparse: the row of each value, where each column starts, the values
//
// The type of the values need not be that of the class: MATLAB stores a double
// matrix of 0 and 1 as bytes.
package matfile

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"regexp"
)

// An Error is a fault in a file's content, and not a failure to read it.
type Error string

func (e Error) Error() string { return string(e) }

func damaged(format string, args ...any) error {
	return Error("the MAT file is damaged: " + fmt.Sprintf(format, args...))
}

const (
	errTruncated = Error("the MAT file is truncated")
	saveAgain    = "load it and save it again with save('FILE.mat', 'A', '-v7'), where A is the matrix"
)

// HeaderSize is how much of a file [Sniff] needs.
const HeaderSize = 128

const (
	versionOffset = 124
	level5        = 0x0100
	version73     = 0x0200
	tagSize       = 8
)

// A dataType is what a tag says that its element holds.
type dataType uint32

const (
	typeInt8       dataType = 1
	typeUint8      dataType = 2
	typeInt16      dataType = 3
	typeUint16     dataType = 4
	typeInt32      dataType = 5
	typeUint32     dataType = 6
	typeSingle     dataType = 7
	typeDouble     dataType = 9
	typeInt64      dataType = 12
	typeUint64     dataType = 13
	typeMatrix     dataType = 14
	typeCompressed dataType = 15
)

// itemSizes has the bytes of each type of number.
var itemSizes = map[dataType]int{
	typeInt8: 1, typeUint8: 1, typeInt16: 2, typeUint16: 2, typeInt32: 4, typeUint32: 4,
	typeInt64: 8, typeUint64: 8, typeSingle: 4, typeDouble: 8,
}

// A class is a variable's type as MATLAB shows it. It is the low byte of the flags.
type class uint8

const (
	classSparse class = 5 // the first of those that hold numbers
	classUint8  class = 9
	classUint64 class = 15 // the last
	classOpaque class = 17 // a string, a table or the like, which states no dimensions

	flagLogical = 0x200
	flagComplex = 0x800
)

var classNames = [...]string{
	1: "cell", "struct", "object", "char", "sparse", "double", "single",
	"int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64", "function", "object",
}

var headerText = regexp.MustCompile(`^MATLAB \d\.\d MAT`)

// Sniff reports whether a file that starts so is a MAT file, of any version.
func Sniff(head []byte) bool {
	_, version := parseHeader(head)
	return version == level5 || headerText.Match(head) || isLevel4(head)
}

// parseHeader returns a version of 0 if there is none.
func parseHeader(head []byte) (order binary.ByteOrder, version uint16) {
	switch {
	case len(head) < HeaderSize:
		return nil, 0
	case bytes.HasSuffix(head[:HeaderSize], []byte("IM")):
		order = binary.LittleEndian
	case bytes.HasSuffix(head[:HeaderSize], []byte("MI")):
		order = binary.BigEndian
	default:
		return nil, 0
	}
	return order, order.Uint16(head[versionOffset:])
}

func checkHeader(head []byte) (binary.ByteOrder, error) {
	switch order, version := parseHeader(head); {
	case version == level5:
		return order, nil
	case version == version73 || bytes.HasPrefix(head, []byte("MATLAB 7.3")):
		return nil, Error("MAT files of version 7.3 are HDF5, and are not read; " + saveAgain)
	case isLevel4(head):
		return nil, Error("MAT files of level 4 are not read; " + saveAgain)
	case len(head) < HeaderSize:
		return nil, errTruncated
	}
	return nil, damaged("its header has no known version and byte order; was it copied as text?")
}

// isLevel4 knows the five words that start such a file, which has no signature:
// a type of four decimal digits, rows, columns, whether complex, and the name's length.
func isLevel4(head []byte) bool {
	for machine, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
		if len(head) < 20 {
			break
		}
		kind, isComplex, nameLength := order.Uint32(head), order.Uint32(head[12:]), order.Uint32(head[16:])
		if kind/100 == 10*uint32(machine) && kind/10%10 <= 5 && kind%10 <= 2 && isComplex <= 1 && 2 <= nameLength && nameLength <= longestName {
			return true
		}
	}
	return false
}

func padding(size int64) int64 { return -size & 7 }
