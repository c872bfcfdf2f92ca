package frames

import (
	"bufio"
	"context"
	"errors"
	"io"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/store/gridfile"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
)

// A stream has whole files one after another, as ffmpeg's image2pipe reads them, or
// else one array.
type stream struct {
	*series
	unpacker

	isArray bool
	out     io.WriteCloser
	buffer  *bufio.Writer
}

func (s *stream) check(run Run) error {
	switch {
	case run.Plan.UntilStable:
		return exit.Inputf("--until-stable takes back the frames after the grid settled, so --frames needs a file, not %s", s.Path)
	case s.isArray && run.Plan.To == nil:
		return exit.Inputf("an array starts with its number of frames, so on a stream it needs --to")
	}
	return nil
}

func (s *stream) open(ctx context.Context, run Run) (through int64, err error) {
	s.out = s.dest(s.Path).OpenStream(ctx)
	if s.buffer = bufio.NewWriterSize(s.out, bufferSize); s.isArray {
		_, err = s.buffer.Write(npyHeader(s.total(run.Plan.Target()), s.Cells))
	}
	return run.Now - 1, s.cannotWrite(err)
}

func (s *stream) add(_ int64, grid gridfile.Grid) error {
	if s.isArray {
		return s.cannotWrite(s.unpack(s.buffer, grid))
	}
	// An encoder would take a bare bufio.Writer for its own, and flush it.
	return s.cannotWrite(s.encoder.Encode(struct{ io.Writer }{s.buffer}, grid))
}

func (s *stream) flush() error { return s.cannotWrite(s.buffer.Flush()) }

// sync does nothing, since no snapshot waits for a stream.
func (s *stream) sync() error { return nil }

func (s *stream) takeBack(int64) error { return errors.ErrUnsupported }

func (s *stream) close() error {
	if s.out == nil {
		return nil
	}
	return s.cannotWrite(s.out.Close())
}

func (s *stream) cannotWrite(err error) error { return vfs.CannotWrite(s.dest(s.Path).String(), err) }
