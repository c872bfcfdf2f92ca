// Package stats writes a run's population as CSV, so that the finished file is
// the same however often the run was stopped, crashed or fell back.
//
// Rows are only ever appended or cut off. The run syncs the file before it
// saves a snapshot, so the file holds every row before any snapshot; a leg that
// starts from one cuts off the rest and writes them again.
package stats

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/lifebatch/lifebatch/internal/store/vfs"
)

const (
	header = "generation,population,density\n"

	flushBytes    = 64 << 10
	flushInterval = time.Second // so that the file can be watched
	// mostPending is how far the rows may get ahead of a disk that fails.
	mostPending = 16 << 20
)

// A Row is the population at a generation.
type Row struct{ Generation, Population int64 }

// A Run is what the rows are about.
type Run struct {
	Cells    float64 // in the torus
	Schedule Schedule
	First    Row // where the run began
	Now      Row // where this leg begins
}

// A Writer appends rows. Those that it fails to write are kept and tried again.
type Writer struct {
	run    Run
	name   string
	file   vfs.File  // nil for a stream
	stream io.Writer // nil for a file

	size      int64 // of what has been written
	pending   []byte
	last      int64 // the generation of the last row
	flushAt   int   // a length of pending
	flushedAt time.Time
	lost      error // from a failed sync
}

// NewStream starts the rows on a stream, where they cannot be taken back.
func NewStream(stream io.Writer, name string, run Run) *Writer {
	w := &Writer{run: run, name: name, stream: stream, pending: []byte(header)}
	w.append(run.Now)
	return w
}

// Open goes on with a file from run.Now. At the start of a run it replaces
// what the file held. It reports whether earlier rows are missing.
func Open(fsys vfs.FS, path string, run Run) (w *Writer, incomplete bool, err error) {
	w = &Writer{run: run, name: path, last: -1}
	if w.file, err = fsys.OpenFile(path, os.O_RDWR|os.O_CREATE); err != nil {
		return nil, false, w.cannotWrite(err)
	}
	if err = w.cutBefore(run.Now.Generation); err == nil {
		err = w.cannotWrite(fsys.SyncDir(filepath.Dir(path)))
	}
	if err != nil {
		w.Close()
		return nil, false, err
	}
	now := run.Now.Generation
	incomplete = now > run.First.Generation && (w.last < 0 || run.Schedule.dueBetween(w.last, now))
	if w.last < 0 || run.Schedule.Next(now-1) == now {
		w.append(run.Now)
	}
	return w, incomplete, nil
}

// Add appends a row. It fails only if the writer can keep no more.
func (w *Writer) Add(row Row) error {
	w.append(row)
	if len(w.pending) < w.flushAt && time.Since(w.flushedAt) < flushInterval {
		return nil
	}
	if err := w.flush(); w.stream != nil || len(w.pending) > mostPending {
		return err
	}
	return nil
}

func (w *Writer) append(row Row) {
	b := append(strconv.AppendInt(w.pending, row.Generation, 10), ',')
	b = append(strconv.AppendInt(b, row.Population, 10), ',')
	w.pending = append(strconv.AppendFloat(b, float64(row.Population)/w.run.Cells, 'g', -1, 64), '\n')
	w.last = row.Generation
}

func (w *Writer) flush() (err error) {
	var n int
	if w.stream != nil {
		n, err = w.stream.Write(w.pending)
	} else {
		n, err = w.file.WriteAt(w.pending, w.size)
	}
	w.size += int64(n)
	w.pending = w.pending[:copy(w.pending, w.pending[n:])]
	w.flushAt, w.flushedAt = len(w.pending)+flushBytes, time.Now()
	return w.cannotWrite(err)
}

// Sync makes every row durable.
func (w *Writer) Sync() error {
	if err := w.flush(); err != nil || w.file == nil {
		return err
	}
	// After a failed sync the system may drop the rows and report success the
	// next time, so that no later snapshot could rely on them.
	w.lost = cmp.Or(w.lost, w.cannotWrite(w.file.Sync()))
	return w.lost
}

// TakeBack removes a file's rows after a generation.
func (w *Writer) TakeBack(generation int64) error {
	if w.last <= generation {
		return nil
	}
	if err := w.flush(); err != nil {
		return err
	}
	return w.cutBefore(generation)
}

// End adds the row at which a leg ends, unless the rows reach it already, and syncs.
func (w *Writer) End(row Row) error {
	if w.last < row.Generation {
		w.append(row)
	}
	return w.Sync()
}

// Close drops the rows that were not synced.
func (w *Writer) Close() {
	if w.file != nil {
		_ = w.file.Close() // Sync has reported all that matters
	}
}

// Broken reports whether no later [Writer.Sync] can succeed.
func (w *Writer) Broken() bool { return w.lost != nil }

func (w *Writer) cannotWrite(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write %s: %w", w.name, vfs.Cause(err))
}
