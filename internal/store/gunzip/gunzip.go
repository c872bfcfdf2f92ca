// Package gunzip reads gzip as the gzip command does. Unlike compress/gzip, it
// allows zeros after the last member, with which tapes, dd and some downloads
// pad a file.
package gunzip

import (
	"bufio"
	"io"

	"github.com/klauspost/compress/gzip"
)

// Magic starts a gzip file.
const Magic = "\x1f\x8b"

// NewReader returns the content of every member of a gzip file. A faulty
// header is an error of the first read.
func NewReader(source io.Reader) io.Reader { return &reader{source: bufio.NewReader(source)} }

type reader struct {
	source   *bufio.Reader
	member   gzip.Reader
	inMember bool
	err      error
}

func (r *reader) Read(p []byte) (n int, _ error) {
	for n == 0 && r.err == nil && len(p) > 0 {
		if !r.inMember {
			r.err = r.member.Reset(r.source)
			r.member.Multistream(false)
			r.inMember = true
		} else if n, r.err = r.member.Read(p); r.err == io.EOF {
			r.inMember, r.err = false, r.skipZeros()
		}
	}
	return n, r.err
}

// skipZeros returns [io.EOF] if nothing else follows them.
func (r *reader) skipZeros() error {
	for {
		if b, err := r.source.ReadByte(); err != nil {
			return err
		} else if b != 0 {
			return r.source.UnreadByte()
		}
	}
}
