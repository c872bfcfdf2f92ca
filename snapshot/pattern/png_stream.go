package pattern

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"

	"github.com/klauspost/compress/zlib"
)

// streamPNG reads a picture of one bit of grey, a row at a time.
func streamPNG(in *input, c *canvas) error {
	in.skip(pngHeaderEnd)
	chunks := &chunkReader{in: in}
	inflate, err := zlib.NewReader(chunks)
	if err != nil {
		return err
	}
	size := (c.box.Dx() + 7) / 8
	stored, above, packed := make([]byte, 1+size), make([]byte, size), make([]byte, size)
	for y := range c.box.Dy() {
		if _, err := io.ReadFull(inflate, stored); err != nil {
			return err
		}
		if err := unfilter(stored[0], stored[1:], above); err != nil {
			return err
		}
		copy(above, stored[1:])
		copy(packed, above)
		invert(packed)
		c.setPictureRow(y, packed)
	}
	// Both checksums are checked on reaching the end.
	if n, err := io.CopyN(io.Discard, inflate, 1); n > 0 {
		return errors.New("it has too many pixels")
	} else if err != io.EOF {
		return err
	}
	_, err = io.Copy(io.Discard, chunks)
	return err
}

// unfilter undoes one of PNG's five predictions, for pixels of a byte or less.
func unfilter(filter byte, row, above []byte) error {
	const none, sub, up, average, paeth = 0, 1, 2, 3, 4
	if filter == none {
		return nil
	}
	var left, corner int
	for i := range row {
		top := int(above[i])
		switch filter {
		case sub:
			row[i] += byte(left)
		case up:
			row[i] += byte(top)
		case average:
			row[i] += byte((left + top) / 2)
		case paeth:
			row[i] += byte(nearest(left+top-corner, left, top, corner))
		default:
			return errors.New("a row has an unknown filter")
		}
		left, corner = int(row[i]), top
	}
	return nil
}

// nearest returns the first of the values that is closest to the target.
func nearest(target int, values ...int) int {
	distance := func(value int) int { return max(value-target, target-value) }
	best := values[0]
	for _, value := range values {
		if distance(value) < distance(best) {
			best = value
		}
	}
	return best
}

// A chunkReader joins the IDAT chunks, checking every chunk up to IEND.
type chunkReader struct {
	in    *input
	kind  string
	left  int // in this chunk
	sum   uint32
	ended bool
}

func (r *chunkReader) Read(p []byte) (int, error) {
	for !r.ended {
		if r.left == 0 {
			if err := r.nextChunk(); err != nil {
				return 0, err
			}
			continue
		}
		n, err := r.in.Read(p[:min(len(p), r.left)])
		if err != nil {
			return 0, io.ErrUnexpectedEOF
		}
		r.left, r.sum = r.left-n, crc32.Update(r.sum, crc32.IEEETable, p[:n])
		if r.kind == "IDAT" {
			return n, nil
		}
	}
	return 0, io.EOF
}

func (r *chunkReader) nextChunk() error {
	var frame [8]byte
	if r.kind != "" {
		if _, err := io.ReadFull(r.in, frame[:4]); err != nil {
			return io.ErrUnexpectedEOF
		}
		if binary.BigEndian.Uint32(frame[:]) != r.sum {
			return errors.New("a checksum is wrong")
		}
	}
	if r.kind == "IEND" {
		r.ended = true
		return nil
	}
	if _, err := io.ReadFull(r.in, frame[:]); err != nil {
		return io.ErrUnexpectedEOF
	}
	r.left, r.kind, r.sum = int(binary.BigEndian.Uint32(frame[:])), string(frame[4:]), crc32.ChecksumIEEE(frame[4:])
	return nil
}
