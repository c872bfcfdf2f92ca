package worker

import (
	"context"
	"math/bits"

	"github.com/lifebatch/lifebatch/worker/internal/checkpoint"
	"github.com/lifebatch/lifebatch/worker/internal/sparse"
)

// A watcher finds out that the whole torus repeats. A fingerprint that comes
// back suggests a period. The watcher then copies the cells, lets that many
// generations go by, and compares.
type watcher struct {
	engine  *engine
	history history
	born    int64 // the generation at which it began to watch

	suspect *checkpoint.Checkpoint
	lap     int64 // the generations after which the suspect should come back

	period  int64 // a proven multiple of the period, or 0
	seenAt  int64 // a generation that seems to be in the cycle
	notYet  int64 // an earlier one that is probably not
	fullRun bool  // whether the pass before the last was a full sparse one
	table   populationTable
	settled Cycle // once Settle has found it
}

// leastInterval is the generations between fingerprints of a young, dense torus.
const leastInterval = 128

func newWatcher(e *engine) *watcher {
	// A short history is quicker to set up, which matters to a tiny torus.
	capacity := int(min(max(int64(e.grid.Width())*int64(e.grid.Height())/256, 256), 1<<15))
	return &watcher{engine: e, history: newHistory(capacity, leastInterval), born: e.grid.Generation()}
}

// interval is a power of two that grows with the run, as a fingerprint costs
// several generations and a torus that boils should not keep paying for them.
func (w *watcher) interval() int64 {
	const mostInterval = 1024
	age := uint64(w.engine.grid.Generation() - w.born)
	return min(max(leastInterval, int64(1)<<bits.Len64(age/128)), mostInterval)
}

// pass takes one pass toward a generation, ending it where observe must look.
func (w *watcher) pass(ctx context.Context, to int64, census Census) error {
	now, interval := w.engine.grid.Generation(), w.interval()
	if w.suspect != nil {
		to = now + min(to-now, max(1, w.lap-(now-w.suspect.Generation)))
	}
	return w.engine.pass(ctx, now+min(to-now, interval-now&(interval-1)), to, census)
}

// observe follows a pass.
func (w *watcher) observe(ctx context.Context) error {
	e, now := w.engine, w.engine.grid.Generation()
	if e.idle() {
		w.period, w.seenAt, w.notYet = sparse.Period, now-sparse.Period, now-2*sparse.Period
		if !w.fullRun {
			w.notYet = w.history.before(w.seenAt) - leastInterval
		}
		return nil
	}
	w.fullRun = e.lastFull

	if suspect := w.suspect; suspect != nil && now-suspect.Generation >= w.lap {
		if w.suspect = nil; e.keeper.Matches(suspect) {
			w.period = now - suspect.Generation
			return nil
		}
	}

	if !e.skipping && now&(w.interval()-1) != 0 {
		return nil
	}
	fingerprint := e.fingerprint()
	first, seen := w.history.firstAt[fingerprint]
	w.history.add(fingerprint, now)
	if !seen || w.suspect != nil {
		return nil
	}
	w.lap, w.seenAt, w.notYet = now-first, first, w.history.before(first)
	var err error
	w.suspect, err = e.keeper.Take(ctx)
	return err
}
