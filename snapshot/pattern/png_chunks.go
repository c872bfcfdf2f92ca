package pattern

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
)

// A chunkReader goes through the chunks of a PNG, and checks each one's CRC.
type chunkReader struct {
	in   *input
	kind string // of the present chunk
	left int64  // bytes in it
	sum  uint32
}

// next passes over what is left of a chunk, and starts the one after it. After
// IEND it returns [io.EOF].
func (r *chunkReader) next() error {
	if r.kind != "" {
		if err := r.finish(); err != nil {
			return err
		}
	}
	if r.kind == "IEND" {
		return io.EOF
	}
	frame := r.in.head(8)
	if len(frame) < 8 {
		return io.ErrUnexpectedEOF
	}
	r.left, r.kind, r.sum = int64(binary.BigEndian.Uint32(frame)), string(frame[4:]), crc32.ChecksumIEEE(frame[4:])
	r.in.skip(len(frame))
	return nil
}

// finish checks the CRC. That of IEND stays unread, so that next can be called again.
func (r *chunkReader) finish() error {
	for r.left > 0 {
		if _, err := r.take(r.in.Size()); err != nil {
			return err
		}
	}
	sum := r.in.head(4)
	if len(sum) < 4 {
		return io.ErrUnexpectedEOF
	}
	if binary.BigEndian.Uint32(sum) != r.sum {
		return errors.New("a checksum is wrong")
	}
	if r.kind != "IEND" {
		r.in.skip(len(sum))
	}
	return nil
}

// take consumes up to n bytes of the chunk, which are valid until the next read.
func (r *chunkReader) take(n int) ([]byte, error) {
	if len(r.in.head(1)) == 0 {
		return nil, io.ErrUnexpectedEOF
	}
	data := r.in.head(int(min(int64(n), r.left, int64(r.in.Buffered()))))
	r.left, r.sum = r.left-int64(len(data)), crc32.Update(r.sum, crc32.IEEETable, data)
	r.in.skip(len(data))
	return data, nil
}

// content returns all of a chunk that may have up to limit bytes.
func (r *chunkReader) content(limit int) (content []byte, err error) {
	if r.left > int64(limit) {
		return nil, fmt.Errorf("its %s chunk is too long", r.kind)
	}
	for r.left > 0 && err == nil {
		var data []byte
		data, err = r.take(limit)
		content = append(content, data...)
	}
	return content, err
}

// Read joins the IDAT chunks, and ends at IEND.
func (r *chunkReader) Read(p []byte) (int, error) {
	for r.kind != "IDAT" || r.left == 0 {
		if err := r.next(); err != nil {
			return 0, err
		}
	}
	data, err := r.take(len(p))
	return copy(p, data), err
}
