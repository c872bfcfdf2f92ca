package job

import (
	"context"
	"errors"
	"fmt"
	"math/bits"
	"slices"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/store/rundir"
	"github.com/lifebatch/lifebatch/tile"
	"github.com/lifebatch/lifebatch/worker"
)

// affordableReplay is how many cell updates a resumed run will repeat only to
// rule out a cycle that is longer than what this command has stepped.
const affordableReplay = 1e12

// A history is the generations of a run that can be loaded again: its
// snapshots and its origin. Its methods are collective.
type history struct {
	origin *origin
	folder *rundir.Folder // nil if the command began without one
}

// before lists the generations before the given one, the latest first.
func (h history) before(generation int64) (generations []int64, err error) {
	var snapshots []rundir.Snapshot
	if h.folder != nil {
		snapshots, err = h.folder.Snapshots()
	}
	for _, s := range slices.Backward(snapshots) {
		if s.Generation < generation {
			generations = append(generations, s.Generation)
		}
	}
	if h.origin.canLoad() && h.origin.Generation < generation {
		generations = append(generations, h.origin.Generation)
	}
	return slices.Compact(generations), err
}

// load puts a generation in t. After an error t may hold anything.
func (h history) load(generation int64, t *tile.Torus) error {
	if generation != h.origin.Generation || !h.origin.canLoad() {
		return h.folder.Restore(generation, t)
	}
	err := h.origin.load(t)
	if err != nil && h.folder != nil && h.folder.Restore(generation, t) == nil {
		return nil
	}
	return err
}

// rewindTo returns a [worker.Options.Rewind], which spares the pool from
// keeping a copy of a large torus.
func (h history) rewindTo(generation int64) func(*tile.Torus) error {
	return func(t *tile.Torus) error { return h.load(generation, t) }
}

// A search finds the first generation that recurs. A pool knows only the
// generations since it was made, so a resumed run may have to be stepped again
// from further back.
type search struct {
	*stepper
	store   *store
	history history
	start   start
}

// settle reaches the verdict of --until-stable, once the stepper has arrived.
func settle(ctx context.Context, stepper *stepper, store *store, history history, start start) (ending, error) {
	s := search{stepper, store, history, start}
	hide := s.showProgress("finding where it settled: ")
	cycle, err := s.pool.Settle(ctx)
	hide()
	switch {
	case isCancellation(err):
		return ending{stopped: s.stopReason(ctx)}, nil
	case err != nil:
		return ending{}, err
	case s.isExact(cycle, s.from):
		return s.conclude(cycle, s.from), nil
	}
	return s.lookBack(ctx, cycle)
}

// isExact reports whether what a pool found from a generation holds for the whole run.
func (s search) isExact(cycle worker.Cycle, from int64) bool {
	return from == s.start.origin.Generation || cycle.Period > 0 && cycle.SettledAt > from
}

// conclude takes the verdict of a pool that started at a generation.
func (s search) conclude(cycle worker.Cycle, from int64) ending {
	return ending{
		verdict: &rundir.Verdict{Generation: s.torus.Generation(), Period: cycle.Period},
		bound:   cycle.Period > 0 && cycle.SettledAt == from && from > 0,
	}
}

// lookBack searches again from ever earlier generations. Either the run was
// resumed inside the known cycle, and the search is for where that began; or
// it reached its limit with none known, which leaves open that a generation
// from before this command has recurred.
func (s search) lookBack(ctx context.Context, known worker.Cycle) (ending, error) {
	if known.Period == 0 {
		// Without a snapshot the search could not come back here.
		if err := s.store.save(s.torus); err != nil {
			return ending{stopped: fmt.Errorf("an error (%v)", err)}, nil
		}
	}
	earlier, err := s.history.before(s.from)
	if err != nil {
		return ending{}, err
	}
	examinedFrom, moved := s.from, false
	for _, from := range s.thinOut(earlier) {
		if known.Period == 0 && !s.worthReplaying(from) {
			break
		}
		moved = true
		if err := s.history.load(from, s.torus); errors.Is(err, exit.ErrDamaged) || errors.Is(err, exit.ErrInput) {
			continue // an older one may do
		} else if err != nil {
			return ending{}, err
		}
		found, err := s.replay(ctx, from)
		if isCancellation(err) {
			// The search leaves no snapshots, so a requeued job would only
			// run out of time again. It makes do with what is known.
			if reason := s.stopReason(ctx); !errors.Is(reason, errOutOfTime) {
				return ending{stopped: reason}, s.history.load(s.store.saved, s.torus)
			}
			break
		}
		if err != nil {
			return ending{}, err
		}
		if s.isExact(found, from) {
			return s.conclude(found, from), nil
		}
		known, examinedFrom = found, from
	}

	if known.Period > 0 {
		err := s.history.load(known.SettledAt, s.torus)
		return s.conclude(known, known.SettledAt), err
	}
	s.env.Line.Notef("no generation since %d has recurred, and earlier ones were not examined; a cycle of more than %d generations would show only with a later --to",
		examinedFrom, s.plan.Target()-examinedFrom)
	if moved {
		err = s.history.load(s.store.saved, s.torus)
	}
	return ending{}, err
}

// thinOut keeps the 1st, 2nd, 4th ... of the generations, so that many
// snapshots need few replays, and then the oldest snapshot and the origin.
func (s search) thinOut(generations []int64) (kept []int64) {
	oldest := len(generations) - 1
	if s.start.origin.canLoad() {
		oldest--
	}
	for i, generation := range generations {
		if bits.OnesCount(uint(i+1)) == 1 || i >= oldest {
			kept = append(kept, generation)
		}
	}
	return kept
}

// worthReplaying weighs a replay that has no known cycle to go on. It is made
// if it is cheap, or if most of the run has never been searched for one.
func (s search) worthReplaying(from int64) bool {
	const leastCells = 1 << 16 // a generation of a tiny torus is no cheaper than this
	target := s.plan.Target()
	return s.start.unsearched && s.from-s.start.origin.Generation > target-s.from ||
		max(area(s.torus), leastCells)*float64(target-from) <= affordableReplay
}

// replay searches with a new pool from an earlier generation, which has been
// loaded. Its rows and snapshots were written the first time.
func (s search) replay(ctx context.Context, from int64) (worker.Cycle, error) {
	options := s.options
	options.Census, options.Rewind = nil, s.history.rewindTo(from)
	s.pool.Close()
	pool, err := worker.New(s.torus, options)
	if err != nil {
		return worker.Cycle{}, err
	}
	s.earlier, s.pool = s.status().Stepping, pool
	defer s.showProgress("looking further back: ")()
	if err := pool.Run(ctx, s.plan.Target()); err != nil {
		return worker.Cycle{}, err
	}
	return pool.Settle(ctx)
}
