package matfile

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"

	"github.com/klauspost/compress/zlib"
)

// A Source calls use with a reader of the file from its start. Calls may be nested. If
// reading fails, it returns that failure in place of the error of use.
type Source func(use func(io.Reader) error) error

// mostInflation is the greatest ratio that deflate can reach.
const mostInflation = 1032

// A stream reads the elements of a file, or those of one variable.
type stream struct {
	in    *bufio.Reader
	order binary.ByteOrder
	left  int64 // the bytes that the variable's tag allows
}

// A tag starts an element. A small one shares its 8 bytes with the data:
//
//	usual  | type: 32 bits       | size: 32 bits | data ... padding |
//	small  | size: 16 | type: 16 | data, padded to 4 bytes |
type tag struct {
	kind          dataType
	size, padding int64
}

// take returns the next n bytes, which must fit the buffer. They last until the next call.
func (s *stream) take(n int) ([]byte, error) {
	if s.left -= int64(n); s.left < 0 {
		return nil, damaged("a variable is longer than it states")
	}
	data, err := s.in.Peek(n)
	if err != nil {
		return nil, explain(err)
	}
	_, err = s.in.Discard(n)
	return data, err
}

func (s *stream) skip(n int64) error {
	for ; n > 0; n -= int64(s.in.Size()) {
		if _, err := s.take(int(min(n, int64(s.in.Size())))); err != nil {
			return err
		}
	}
	return nil
}

func explain(err error) error {
	if err == io.EOF || errors.Is(err, io.ErrUnexpectedEOF) {
		return errTruncated
	}
	return damaged("%v", err)
}

func (s *stream) word() (uint32, error) {
	data, err := s.take(4)
	if err != nil {
		return 0, err
	}
	return s.order.Uint32(data), nil
}

func (s *stream) tag() (tag, error) {
	first, err := s.word()
	if err != nil {
		return tag{}, err
	}
	if size := int64(first >> 16); size > 4 {
		return tag{}, damaged("an element has a tag of no known kind")
	} else if size > 0 {
		return tag{dataType(first & 0xffff), size, 4 - size}, nil
	}
	size, err := s.word()
	if err == nil && int64(size) > s.left {
		err = damaged("an element of %d bytes is longer than its variable", size)
	}
	return tag{dataType(first), int64(size), padding(int64(size))}, err
}

// short returns the data of an element that describes a variable.
func (s *stream) short(most int64, what string) ([]byte, error) {
	t, err := s.tag()
	if err != nil {
		return nil, err
	} else if t.size > most {
		return nil, damaged("it has %d bytes for %s", t.size, what)
	}
	data, err := s.take(int(t.size + t.padding))
	if err != nil {
		return nil, err
	}
	return data[:t.size], nil
}

// variable returns the stream of the variable that a tag starts, given its stored bytes.
func (s *stream) variable(t tag, stored io.Reader, bufferSize int) (*stream, error) {
	if t.kind == typeMatrix {
		return &stream{bufio.NewReaderSize(stored, bufferSize), s.order, t.size}, nil
	} else if t.kind != typeCompressed {
		return nil, damaged("where a variable should start, there is an element of type %d", t.kind)
	}
	inflated, err := zlib.NewReader(bufio.NewReaderSize(stored, bufferSize))
	if err != nil {
		return nil, explain(err)
	}
	inner := &stream{bufio.NewReaderSize(inflated, bufferSize), s.order, mostInflation * t.size}
	if t, err = inner.tag(); err == nil && t.kind != typeMatrix {
		err = damaged("a compressed element holds no variable")
	}
	inner.left = t.size
	return inner, err
}

// finish reads to the end of a variable, where zlib has its checksum. Only padding may be left.
func (s *stream) finish() error {
	switch _, err := s.in.Discard(tagSize); err {
	case io.EOF:
		return nil
	case nil:
		return damaged("a matrix has more data than its dimensions call for")
	default:
		return explain(err)
	}
}
