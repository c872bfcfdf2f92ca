package job

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/store/rundir"
	"github.com/lifebatch/lifebatch/worker"
)

// affordableReplay is how many cell updates a resumed run will repeat only to
// rule out a cycle that is longer than its last leg.
const affordableReplay = 1e12

// restoreStable loads the result of an earlier --until-stable, if it answers
// this one.
func (j *job) restoreStable(v *rundir.Verdict) bool {
	if v == nil || v.Period == 0 || !j.plan.UntilStable || j.target()-v.Generation < v.Period ||
		j.folder.Restore(v.Generation, j.torus) != nil {
		return false
	}
	j.saved, j.verdict = v.Generation, v
	return true
}

// settle reaches the verdict on stability, once the pool has arrived. A pool
// knows only the generations since this command took over, so a resumed run
// may have to look further back.
func (j *job) settle(ctx context.Context) (reason, err error) {
	hide := j.showProgress("finding where it settled: ")
	cycle, err := j.pool.Settle(ctx)
	hide()
	switch {
	case isCancellation(err):
		return j.stopReason(ctx), nil
	case err != nil:
		return nil, err
	case j.isExact(cycle, j.from):
		j.conclude(cycle, j.from)
		return nil, nil
	}
	return j.lookBack(ctx, cycle)
}

// isExact reports whether what a pool found from start holds for the whole run.
func (j *job) isExact(cycle worker.Cycle, start int64) bool {
	return start == j.origin.Generation || cycle.Period > 0 && cycle.SettledAt > start
}

// conclude takes the verdict of a pool that started at a generation.
func (j *job) conclude(cycle worker.Cycle, start int64) {
	j.verdict = &rundir.Verdict{Generation: j.torus.Generation(), Period: cycle.Period}
	j.bound = cycle.Period > 0 && cycle.SettledAt == start && start > 0
}

// lookBack seeks stability again from ever earlier generations. Either the run
// was resumed inside the known cycle, and the search is for where that began;
// or it reached its limit with none known, which leaves open that a generation
// from before this command has recurred.
func (j *job) lookBack(ctx context.Context, known worker.Cycle) (reason, err error) {
	if known.Period == 0 {
		// Without a snapshot the search could not come back here.
		if err := j.save(); err != nil {
			return fmt.Errorf("an error (%v)", err), nil
		}
	}
	starts, err := j.earlierStarts()
	if err != nil {
		return nil, err
	}
	quietSince, moved := j.from, false
	for _, start := range starts {
		if known.Period == 0 && !j.worthReplaying(start) {
			break
		}
		moved = true
		if err := j.rewindTo(start)(j.torus); errors.Is(err, exit.ErrDamaged) || errors.Is(err, exit.ErrInput) {
			continue // an older one may do
		} else if err != nil {
			return nil, err
		}
		found, err := j.replay(ctx, start)
		if isCancellation(err) {
			// The search leaves no snapshots, so a requeued job would only
			// run out of time again. It makes do with what is known.
			if reason := j.stopReason(ctx); !errors.Is(reason, errOutOfTime) {
				return reason, j.folder.Restore(j.saved, j.torus)
			}
			break
		}
		if err != nil {
			return nil, err
		}
		if j.isExact(found, start) {
			j.conclude(found, start)
			return nil, nil
		}
		known, quietSince = found, start
	}

	if known.Period > 0 {
		err := j.folder.Restore(known.SettledAt, j.torus)
		j.conclude(known, known.SettledAt)
		return nil, err
	}
	j.Line.Notef("no generation since %d has recurred, and earlier ones were not examined; a cycle of more than %d generations would show only with a later --to",
		quietSince, j.target()-quietSince)
	if moved {
		err = j.folder.Restore(j.saved, j.torus)
	}
	return nil, err
}

// worthReplaying weighs a search from start that has no cycle to go on. It is
// made if it is cheap, or if most of the run has never been watched for one.
func (j *job) worthReplaying(start int64) bool {
	const leastCells = 1 << 16 // a generation of a tiny torus is no cheaper than this
	return j.unwatched && j.from-j.origin.Generation > j.target()-j.from ||
		max(j.cells(), leastCells)*float64(j.target()-start) <= affordableReplay
}

// earlierStarts lists generations that can be loaded again, ever further back.
func (j *job) earlierStarts() (starts []int64, err error) {
	snapshots, err := j.folder.Snapshots()
	snapshots = slices.DeleteFunc(snapshots, func(s rundir.Snapshot) bool { return s.Generation >= j.from })
	for back := 1; back < len(snapshots); back *= 2 {
		starts = append(starts, snapshots[len(snapshots)-back].Generation)
	}
	if len(snapshots) > 0 {
		starts = append(starts, snapshots[0].Generation)
	}
	if j.hasOrigin() {
		starts = append(starts, j.origin.Generation)
	}
	return slices.Compact(starts), err
}

// replay seeks stability from an earlier generation, which has been loaded.
// Its rows and snapshots were written the first time.
func (j *job) replay(ctx context.Context, start int64) (worker.Cycle, error) {
	if err := j.startPool(nil, j.rewindTo(start)); err != nil {
		return worker.Cycle{}, err
	}
	defer j.showProgress("looking further back: ")()
	if err := j.pool.Run(ctx, j.target()); err != nil {
		return worker.Cycle{}, err
	}
	return j.pool.Settle(ctx)
}
