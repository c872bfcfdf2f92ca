// Package spool lets a stream be read more than once.
package spool

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
)

// inMemory is the most bytes that are kept without a temporary file.
const inMemory = 4 << 20

// A Spool gives random access to what was left of a reader, for one goroutine at a time.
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

// inPlace returns the rest of r, or nil if r can only be read in order.
func inPlace(r io.Reader) *io.SectionReader {
	source, ok := r.(io.ReaderAt)
	if !ok {
		return nil
	}
	start, end := int64(0), int64(-1)
	if file, ok := r.(interface{ Stat() (fs.FileInfo, error) }); ok {
		// Terminals and devices may seek without complaint, and to no effect.
		info, err := file.Stat()
		if err != nil || !info.Mode().IsRegular() {
			return nil
		}
		end = info.Size()
	}
	if seeker, ok := r.(io.Seeker); ok {
		var err error
		if start, err = seeker.Seek(0, io.SeekCurrent); err != nil {
			return nil
		}
		if end, err = seeker.Seek(0, io.SeekEnd); err != nil {
			return nil
		}
	}
	if end < 0 {
		return nil
	}
	return io.NewSectionReader(&strictFile{file: source}, start, max(0, end-start))
}

// errShrank keeps a file that is cut while it is read from passing for a shorter one.
var errShrank = errors.New("the file became shorter while it was read")

// A strictFile is for reads that lie within the size that a file had at first.
// Once one has failed they all do, so no reader can overlook a failure.
type strictFile struct {
	file    io.ReaderAt
	failure error
}

func (f *strictFile) ReadAt(p []byte, offset int64) (n int, err error) {
	if f.failure != nil {
		return 0, f.failure
	}
	switch n, err = f.file.ReadAt(p, offset); {
	case n == len(p):
		return n, nil
	case err == io.EOF:
		err = errShrank
	}
	f.failure = err
	return n, err
}

// Size returns the number of bytes.
func (s *Spool) Size() int64 { return s.data.Size() }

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
