// Package unblock keeps an output that no one reads from holding up a stop.
//
// A write to a full pipe, or the opening of a FIFO, cannot be cancelled. So a
// goroutine makes those calls, and is left behind if one never returns. Until
// the context ends, a write waits for the reader as usual. After that it is
// queued, so that the caller can save its work first, and a reader that still
// reads gets all of it. One that has stalled is given up.
package unblock

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/lifebatch/lifebatch/internal/base/exit"
)

const (
	// A reader has stalled if it takes longer than patience over one chunk.
	patience  = 2 * time.Second
	chunkSize = 16 << 10
	queueSize = 64 // chunks
)

// errStalled is the error of a writer that has given up. It matches [exit.ErrStopped].
var errStalled = exit.Mark(exit.ErrStopped, errors.New("nothing is reading it"))

// NewWriter wraps a stream. Close delivers what is queued, and leaves out open.
func NewWriter(ctx context.Context, out io.Writer) io.WriteCloser {
	fd := ^uintptr(0)
	if file, ok := out.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return leftOpen{out} // a disk may be slow, but waits for no one
		}
		fd = file.Fd()
	}
	return start(ctx, fd, func() (io.WriteCloser, error) { return leftOpen{out}, nil })
}

// Open is [NewWriter] for a stream whose opening may block too, and which Close
// closes. An error from open is that of the first write.
func Open(ctx context.Context, open func() (io.WriteCloser, error)) io.WriteCloser {
	return start(ctx, ^uintptr(0), open)
}

type leftOpen struct{ io.Writer }

func (leftOpen) Close() error { return nil }

type writer struct {
	stop    <-chan struct{}
	fd      uintptr
	chunks  chan []byte
	results chan error // one for each chunk, and one for closing

	mu      sync.Mutex
	pending int       // results that are still to come
	since   time.Time // when the wait for the next of them began
	err     error     // the first; nothing is written after it
	closed  bool
}

func start(ctx context.Context, fd uintptr, open func() (io.WriteCloser, error)) *writer {
	w := &writer{stop: ctx.Done(), fd: fd, chunks: make(chan []byte, queueSize), results: make(chan error, queueSize+1)}
	go w.deliver(open)
	return w
}

func (w *writer) deliver(open func() (io.WriteCloser, error)) {
	out, err := open()
	opened := err == nil
	for chunk := range w.chunks {
		if err == nil {
			_, err = out.Write(chunk)
		}
		w.results <- err
	}
	if opened {
		err = cmp.Or(err, out.Close())
	}
	w.results <- err
}

// Fd lets callers ask whether the stream is a terminal.
func (w *writer) Fd() uintptr { return w.fd }

func (w *writer) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.closed {
		return 0, os.ErrClosed
	}
	for chunk := range slices.Chunk(p, chunkSize) {
		if err := w.drainTo(queueSize - 1); err != nil {
			return 0, err
		}
		w.expect()
		w.chunks <- bytes.Clone(chunk)
	}
	for w.pending > 0 && w.err == nil {
		select {
		case err := <-w.results:
			w.receive(err)
		case <-w.stop:
			return len(p), nil
		}
	}
	if w.err != nil {
		return 0, w.err
	}
	return len(p), nil
}

func (w *writer) Close() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.closed {
		w.closed = true
		w.expect()
		close(w.chunks)
	}
	return w.drainTo(0)
}

func (w *writer) expect() {
	if w.pending++; w.pending == 1 {
		w.since = time.Now()
	}
}

func (w *writer) receive(err error) { w.pending, w.since, w.err = w.pending-1, time.Now(), err }

// drainTo waits until at most so many results are pending.
func (w *writer) drainTo(limit int) error {
	stop, timeout := w.stop, (<-chan time.Time)(nil)
	for w.pending > limit && w.err == nil {
		if stop == nil && w.stop != nil {
			timeout = time.After(patience - time.Since(w.since))
		}
		select {
		case err := <-w.results:
			w.receive(err)
		case <-stop:
			stop = nil
		case <-timeout:
			if len(w.results) == 0 {
				w.err = errStalled
			}
		}
	}
	return w.err
}
