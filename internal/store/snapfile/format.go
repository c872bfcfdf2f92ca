// Package snapfile reads and writes snapshots, as docs/snapshot-format.md
// specifies them.
//
// A snapshot is a zstd stream that decompresses to a PBM image, or for the plane
// to a Macrocell file (see plane.go). Everything else lies in skippable frames,
// which zstd passes over:
//
//	header, PBM header, (label, frame of rows)..., index, end mark
//
// The labels let a stream be read in one pass, and the index lets a rank seek
// to its own band. Every byte is under a checksum or has only one right value.
package snapfile

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/zeebo/xxh3"

	"github.com/lifebatch/lifebatch/internal/base/exit"
)

// Extension ends the name of a snapshot.
const Extension = ".life.zst"

var (
	// ErrDamaged marks bytes that are not a whole, correct snapshot. A failure
	// to read them is not damage.
	ErrDamaged = exit.ErrDamaged
	// ErrNewer marks a sound header of a format or a rule that this release does not know.
	ErrNewer = exit.Input(errors.New("the snapshot is of a newer format"))
)

const (
	headerMagic = 0x184D2A5A
	labelMagic  = 0x184D2A5B
	indexMagic  = 0x184D2A5C
	endMagic    = 0x184D2A5D

	prefixSize   = 8 // a skippable frame's magic and length
	checksumSize = 8
	entrySize    = 16
	labelSize    = prefixSize + entrySize
	endSize      = prefixSize + 16 + checksumSize

	// maxFrameBytes bounds the rows in a frame, unless it has only one.
	maxFrameBytes = 4 << 20
	maxFrames     = (1<<32 - 1 - checksumSize) / entrySize
)

var le = binary.LittleEndian

func damaged(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrDamaged, fmt.Sprintf(format, args...))
}

// readFull is io.ReadFull, for which an early end is damage.
func readFull(r io.Reader, buffer []byte) error {
	_, err := io.ReadFull(r, buffer)
	if err == io.EOF || err == io.ErrUnexpectedEOF {
		return damaged("it is cut short")
	}
	return err
}

// expect reads the only bytes that can be right for a part of the file.
func expect(r io.Reader, want []byte, part string) error {
	got := make([]byte, len(want))
	if err := readFull(r, got); err != nil {
		return err
	}
	if string(got) != string(want) {
		return damaged("its %s is wrong", part)
	}
	return nil
}

func appendPrefix(dst []byte, magic uint32, length int) []byte {
	return le.AppendUint32(le.AppendUint32(dst, magic), uint32(length))
}

// checkedFrame returns a skippable frame that ends with the checksum of its payload.
func checkedFrame(magic uint32, payload []byte) []byte {
	frame := append(appendPrefix(nil, magic, len(payload)+checksumSize), payload...)
	return le.AppendUint64(frame, xxh3.Hash(payload))
}

// endMark ties the end of a file to its start, and tells where the index is.
func endMark(h Header, indexOffset int64) []byte {
	return checkedFrame(endMagic, le.AppendUint64(le.AppendUint64(nil, uint64(indexOffset)), xxh3.Hash(h.payload())))
}

// An entry describes a frame of rows, in its label and again in the index.
type entry struct {
	rows, length uint32
	checksum     uint64
}

// checksumOf depends on the frame's first row, so a moved frame fails it. In a plane's
// text each byte is a row, and there may be more than an int holds.
func checksumOf[Row int | int64](compressed []byte, top Row) uint64 {
	return xxh3.HashSeed(compressed, uint64(top))
}

func parseEntry(b []byte) entry { return entry{le.Uint32(b), le.Uint32(b[4:]), le.Uint64(b[8:])} }

func (e entry) appendTo(dst []byte) []byte {
	return le.AppendUint64(le.AppendUint32(le.AppendUint32(dst, e.rows), e.length), e.checksum)
}

func (e entry) appendLabel(dst []byte) []byte {
	return e.appendTo(appendPrefix(dst, labelMagic, entrySize))
}

// check applies the limits that keep a reader's buffers small.
func (e entry) check(h Header, top int) error {
	size := int64(e.rows) * int64(h.rowSize())
	if e.rows == 0 || int64(e.rows) > int64(h.Height-top) || (e.rows > 1 && size > maxFrameBytes) || int64(e.length) > maxCompressed(size) {
		return damaged("the frame at row %d has an impossible size", top)
	}
	return nil
}

func maxCompressed(size int64) int64 { return size + size/128 + 64 }
