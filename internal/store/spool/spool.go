// Package spool lets a stream be read more than once.
package spool

import (
	"bytes"
	"errors"
	"io"
	"os"
)

// inMemory is the most bytes that are kept without a temporary file.
const inMemory = 4 << 20

// A Spool gives random access to what was left of a reader.
type Spool struct {
	data *io.SectionReader
	temp *os.File
}

// New uses r in place if it is a file or the like, and otherwise copies all of it.
func New(r io.Reader) (*Spool, error) {
	if data := inPlace(r); data != nil {
		return &Spool{data: data}, nil
	}
	head, err := io.ReadAll(io.LimitReader(r, inMemory))
	if err != nil {
		return nil, err
	}
	if len(head) < inMemory {
		return &Spool{data: io.NewSectionReader(bytes.NewReader(head), 0, int64(len(head)))}, nil
	}
	temp, err := os.CreateTemp("", "lifebatch-input-")
	if err != nil {
		return nil, err
	}
	// Where an open file can lose its name, not even a crash leaves it behind.
	_ = os.Remove(temp.Name())
	s := &Spool{temp: temp}
	size, err := io.Copy(temp, io.MultiReader(bytes.NewReader(head), r))
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	s.data = io.NewSectionReader(temp, 0, size)
	return s, nil
}

func inPlace(r io.Reader) *io.SectionReader {
	if file, ok := r.(*os.File); ok {
		// Terminals and devices may seek without complaint, and to no effect.
		if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
			return nil
		}
	}
	source, ok := r.(interface {
		io.ReaderAt
		io.Seeker
	})
	if !ok {
		return nil
	}
	start, err := source.Seek(0, io.SeekCurrent)
	if err != nil {
		return nil
	}
	end, err := source.Seek(0, io.SeekEnd)
	if err != nil {
		return nil
	}
	return io.NewSectionReader(source, start, end-start)
}

// Reader returns a new reader from the first byte.
func (s *Spool) Reader() *io.SectionReader { return io.NewSectionReader(s.data, 0, s.data.Size()) }

// Close removes the copy, if there is one.
func (s *Spool) Close() error {
	if s.temp == nil {
		return nil
	}
	defer os.Remove(s.temp.Name())
	return s.temp.Close()
}
