package worker

import (
	"context"
	"errors"
	"math/bits"

	"github.com/lifebatch/lifebatch/internal/engine/checkpoint"
	"github.com/lifebatch/lifebatch/internal/engine/sparse"
)

// A watcher finds out that the whole torus repeats. A fingerprint that comes
// back suggests a period. The watcher then copies the cells, lets that many
// generations go by, and compares.
type watcher struct {
	engine  *engine
	history history
	born    int64 // the generation at which it began to watch
	least   int64 // the interval between dense fingerprints at first

	suspect *checkpoint.Checkpoint
	lap     int64 // the generations after which the suspect should come back

	outOfRoom bool // for a suspect, so that only an idle torus can be proven to repeat

	period int64 // a proven multiple of the period, or 0
	seenAt int64 // a generation that seems to be in the cycle
	notYet int64 // an earlier one that is probably not
}

// leastInterval is the generations between fingerprints of a young, dense torus.
const leastInterval = 128

func newWatcher(e *engine, untilStable bool) *watcher {
	// A short history is quicker to set up, which matters to a tiny torus.
	capacity := int(min(max(int64(e.grid.Width())*int64(e.grid.Height())/256, 256), 1<<15))
	w := &watcher{engine: e, history: newHistory(capacity, leastInterval), born: e.grid.Generation(), least: leastInterval}
	if e.sparse != nil && !untilStable {
		w.least *= 4 // such a torus nearly always turns sparse before it repeats
	}
	return w
}

// untilLook returns the generations from a given one to the next at which dense
// stepping takes a fingerprint.
//
// The interval is a power of two that grows with the run, since a fingerprint
// costs several generations and a torus that boils should not keep paying. It
// meets a period only at their least common multiple, so an older run also looks
// at an odd interval, which soon lines up with some entry of the history.
func (w *watcher) untilLook(generation int64) int64 {
	const mostInterval, oddFromAge = 1024, 16384
	age := generation - w.born
	interval := min(max(w.least, int64(1)<<bits.Len64(uint64(age)/128)), mostInterval)
	until := interval - generation%interval
	if age >= oddFromAge {
		until = min(until, interval-1-generation%(interval-1))
	}
	return until
}

// pass takes one pass toward a generation, ending it where observe must look.
func (w *watcher) pass(ctx context.Context, to int64, census Census) error {
	now := w.engine.grid.Generation()
	if w.suspect != nil {
		to = now + min(to-now, max(1, w.lap-(now-w.suspect.Generation)))
	}
	return w.engine.pass(ctx, now+min(to-now, w.untilLook(now)), to, census)
}

// observe follows a pass.
func (w *watcher) observe(ctx context.Context) error {
	e, now := w.engine, w.engine.grid.Generation()
	switch {
	case e.idle():
		w.period, w.seenAt, w.notYet = sparse.Period, now-sparse.Period, now-2*sparse.Period
		if e.fullPasses < 2 {
			w.notYet = w.history.before(w.seenAt) - leastInterval
		}
	case w.suspectReturned():
	case e.skipping || w.untilLook(now-1) == 1:
		return w.look(ctx)
	}
	return nil
}

// suspectReturned settles the suspect's case, if its lap is over.
func (w *watcher) suspectReturned() bool {
	suspect, now := w.suspect, w.engine.grid.Generation()
	if suspect == nil || now-suspect.Generation < w.lap {
		return false
	}
	w.suspect = nil
	if w.engine.store.Matches(suspect) {
		w.period = now - suspect.Generation
	}
	return w.period > 0
}

// look takes a fingerprint, and a suspect if that has been seen before.
func (w *watcher) look(ctx context.Context) (err error) {
	fingerprint, now := w.engine.fingerprint(), w.engine.grid.Generation()
	first, seen := w.history.firstAt[fingerprint]
	w.history.add(fingerprint, now)
	if seen && w.suspect == nil && !w.outOfRoom {
		w.lap, w.seenAt, w.notYet = now-first, first, w.history.before(first)
		w.suspect, err = w.engine.store.Take(ctx)
		w.outOfRoom = errors.Is(err, checkpoint.ErrNoRoom)
	}
	return err
}
