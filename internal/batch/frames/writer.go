package frames

import (
	"cmp"
	"context"
	"time"

	"github.com/lifebatch/lifebatch/internal/store/gridfile"
	"github.com/lifebatch/lifebatch/internal/store/rundir"
)

// flushInterval lets a reader follow a slow run, and a quick one write in bulk.
const flushInterval = 100 * time.Millisecond

// A Writer takes the frames of one command. After a failure it takes no more.
type Writer struct {
	*series
	sink      sink
	numbering *numbering // nil unless the sink is files
	isStream  bool
	cropper   cropper

	run       Run    // until it is opened
	through   int64  // the generation up to which the frames that are due have been taken
	limit     uint64 // on their number, or 0
	flushedAt time.Time
	closed    bool
	err       error
}

// IsStream reports whether a later command could not go on with the frames.
func (w *Writer) IsStream() bool { return w.isStream }

// Check makes the checks that need the run, and returns the settings to store.
func (w *Writer) Check(run Run) (settings rundir.Frames, err error) {
	w.Frames = run.Plan.Frames
	w.schedule, w.cropper.cells = schedule{w.From, w.Every}, w.Cells
	if run.Grid, err = w.cropper.crop(run.Grid); err != nil {
		return w.Frames, err
	}
	if err = w.checkSize(run); err == nil {
		err = w.sink.check(run)
	}
	w.run = run
	return w.Frames, err
}

// Open makes the frames go on from the run that was checked, and so may remove some.
func (w *Writer) Open(ctx context.Context) error {
	w.through, w.err = w.sink.open(ctx, w.run)
	w.run = Run{}
	return w.err
}

// Next returns the generation of the next frame, or [Never].
func (w *Writer) Next() int64 { return w.next(w.through) }

// Add takes the frame of the generation that [Writer.Next] gave. After [ErrLimit] it is
// taken all the same.
func (w *Writer) Add(generation int64, whole gridfile.Grid) error {
	if w.add(generation, whole); w.err == nil && time.Since(w.flushedAt) >= flushInterval {
		w.err, w.flushedAt = w.sink.flush(), time.Now()
	}
	return cmp.Or(w.err, w.checkLimit())
}

func (w *Writer) add(generation int64, whole gridfile.Grid) {
	if w.err != nil {
		return
	}
	var part gridfile.Grid
	if part, w.err = w.cropper.crop(whole); w.err == nil {
		w.err, w.through = w.sink.add(generation, part), generation
	}
}

// Sync makes the frames in files durable, as they must be before a snapshot is.
func (w *Writer) Sync() error {
	if w.isStream {
		return nil
	}
	w.do(w.sink.sync)
	return w.err
}

// End makes a generation the last frame, and takes back any after it.
func (w *Writer) End(generation int64, whole gridfile.Grid) error {
	if generation < w.through {
		w.do(func() error { return w.sink.takeBack(generation) })
	}
	if !w.has(generation) || generation > w.through {
		w.add(generation, whole)
	}
	return w.err
}

// Close delivers the frames. It may be called again.
func (w *Writer) Close() error {
	if !w.closed {
		w.closed = true
		w.do(w.sink.flush)
		w.err = cmp.Or(w.err, w.sink.close())
	}
	return w.err
}

func (w *Writer) do(action func() error) {
	if w.err == nil {
		w.err = action()
	}
}
