package snapshot

import (
	"bytes"
	"errors"
	"io"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/store/snapfile"
)

var errOtherFormat = exit.Mark(ErrDamaged, errors.New(
	"not a snapshot; for RLE, matrices, pictures and other formats, call pattern.Load or pattern.Read of package snapshot/pattern"))

// onlySnapshot returns the bytes of r, unless they start as no snapshot does,
// even a damaged one. Then it fails with errOtherFormat.
func onlySnapshot(r io.Reader) io.Reader {
	start, err := io.ReadAll(io.LimitReader(r, int64(snapfile.SniffSize)))
	switch {
	case err != nil:
		return failingReader{err}
	case len(start) > 0 && !snapfile.Sniff(start):
		return failingReader{errOtherFormat}
	}
	return io.MultiReader(bytes.NewReader(start), r)
}

type failingReader struct{ err error }

func (f failingReader) Read([]byte) (int, error) { return 0, f.err }
