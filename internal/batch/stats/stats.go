// Package stats writes a run's population as CSV, so that the finished file is
// the same however often the run was stopped, crashed or fell back.
//
// Rows are only ever appended or cut off. The run syncs the file before it
// saves a snapshot, so the file holds every row before any snapshot; a command
// that resumes from one cuts off the rest and writes them again. It cuts only its
// own: copies of a run's folder may share one file.
package stats

import (
	"cmp"
	"io"
	"strconv"
	"time"

	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/store/outfile"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
)

const (
	flushBytes    = 64 << 10
	flushInterval = time.Second // so that the file can be watched
	// maxPending is how far the rows may get ahead of a disk that fails.
	maxPending = 16 << 20
)

// A Row is the population at a generation.
type Row struct {
	Generation int64
	Population plane.Count
	Extra      string // the other columns, each after a comma; empty if there are none, or they are unknown
}

// appendTo appends the row's line, for a grid of so many cells.
func (r Row) appendTo(b []byte, cells float64) []byte {
	b = append(strconv.AppendInt(b, r.Generation, 10), ',')
	if population, fits := r.Population.Int64(); fits {
		b = strconv.AppendInt(b, population, 10)
	} else {
		b = append(b, r.Population.String()...)
	}
	b = strconv.AppendFloat(append(b, ','), r.Population.Float64()/cells, 'g', -1, 64)
	return append(append(b, r.Extra...), '\n')
}

// A Run is what the rows are about.
type Run struct {
	Cells    float64 // in the grid; +Inf for the whole plane
	Schedule Schedule
	First    Row   // where the run began
	Now      Row   // where this command begins
	Target   int64 // where it is to end
	Columns  Columns

	Own *Span // the rows that earlier commands may have written; nil if the file is new to the run
}

// A Span is the generations up to Through. If After is not 0, it starts after that.
type Span struct{ After, Through int64 }

// A Writer appends rows. Those that it fails to write are kept and tried again.
type Writer struct {
	run    Run
	name   string
	file   vfs.File       // nil for a stream
	stream io.WriteCloser // nil for a file

	size      int64 // of what has been written
	pending   []byte
	last      int64 // the generation of the last row
	shared    int64 // see Shared
	flushAt   int   // a length of pending
	flushedAt time.Time
	lost      error // from a failed sync
}

// NewStream starts the rows on a stream, where they cannot be taken back.
// [Writer.End] closes it.
func NewStream(stream io.WriteCloser, name string, run Run) *Writer {
	w := &Writer{run: run, name: name, stream: stream, pending: []byte(run.Columns.header()), last: -1}
	w.append(run.Now)
	return w
}

// Open locks a file, and goes on with it from run.Now. At the start of a run
// that has not written it before, it replaces what the file held.
func Open(fsys vfs.FS, path string, run Run, notef func(format string, args ...any)) (*Writer, error) {
	file, locked, err := outfile.OpenLocked(fsys, path)
	if err != nil {
		return nil, err
	}
	w, now := &Writer{run: run, name: path, file: file, last: -1}, run.Now.Generation
	found := int64(-1) // the generation of the file's last row
	if run.Own == nil && now == run.First.Generation {
		err = w.cutAt(0, -1)
	} else if found, err = w.findShared(); err == nil && (run.Schedule.Next(now-1) == now || now == run.Target) {
		err = w.cutToRewrite(now)
	} else if err == nil {
		err = w.cutBefore(now)
	}
	incomplete := now > run.First.Generation && (w.last < 0 || run.Schedule.dueBetween(w.last, now))
	isLacking := false // the row of now, whose births and deaths cannot be counted again
	if err == nil {
		if w.last < 0 || run.Schedule.Next(now-1) == now {
			w.append(run.Now)
			isLacking = !w.Reaches(now)
		}
		// The settings are about to say which rows are the run's, so no crash may undo the cut.
		err = cmp.Or(w.Sync(), w.cannotWrite(fsys.SyncDir(vfs.Dir(path))))
	}
	if err != nil {
		w.Close()
		return nil, err
	}
	if !locked {
		notef("warning: the file system of %s has no locks; take care that only one run writes it", path)
	}
	if incomplete {
		notef("warning: %s lacks some rows before generation %d, which are not computed again", path, now)
	} else if isLacking {
		notef("warning: %s lacks the row of generation %d, which is not computed again", path, now)
	}
	if found > max(now, w.shared) {
		notef("the rows of %s from generation %d to %d are ahead of the snapshot; they are removed, and computed again as the run gets there", path, max(now, w.shared)+1, found)
	}
	if w.shared > now {
		notef("warning: %s has rows up to generation %d that this run did not write, perhaps from a copy of its folder; they are kept, and only later rows are added", path, w.shared)
	}
	return w, nil
}

// Shared returns the generation up to which the file has rows of another
// writer, which are never cut. It is 0 if there are none.
func (w *Writer) Shared() int64 { return w.shared }

// Reaches reports whether there is a row of a generation, or of a later one.
func (w *Writer) Reaches(generation int64) bool { return w.last >= generation }

// Add appends a row. It fails only if the writer can keep no more.
func (w *Writer) Add(row Row) error {
	w.append(row)
	if len(w.pending) < w.flushAt && time.Since(w.flushedAt) < flushInterval {
		return nil
	}
	if err := w.flush(); w.stream != nil || len(w.pending) > maxPending {
		return err
	}
	return nil
}

// append skips a row that the file reaches already, or that lacks columns.
func (w *Writer) append(row Row) {
	if w.Reaches(row.Generation) || row.Extra == "" && w.run.Columns != "" {
		return
	}
	w.pending, w.last = row.appendTo(w.pending, w.run.Cells), row.Generation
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
	return w.cutToRewrite(generation)
}

// End adds the row at which the command ends, and delivers all the rows.
func (w *Writer) End(row Row) error {
	w.append(row)
	if w.stream != nil {
		return cmp.Or(w.flush(), w.cannotWrite(w.stream.Close()))
	}
	return w.Sync()
}

// Close drops the rows that were not synced.
func (w *Writer) Close() {
	if w.file != nil {
		_ = w.file.Close() // Sync has reported all that matters
	} else {
		_ = w.stream.Close() // and so has End
	}
}

// Broken reports whether no later [Writer.Sync] can succeed.
func (w *Writer) Broken() bool { return w.lost != nil }

func (w *Writer) cannotWrite(err error) error { return vfs.CannotWrite(w.name, err) }
