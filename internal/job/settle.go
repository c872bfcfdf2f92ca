package job

import (
	"context"
	"errors"
	"slices"

	"github.com/lifebatch/lifebatch/internal/rundir"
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
	case j.from == j.origin.Generation || cycle.Period > 0 && cycle.SettledAt > j.from:
		j.conclude(cycle, j.from)
		return nil, nil
	case cycle.Period > 0:
		return j.findEntry(ctx, cycle)
	}
	return nil, j.ruleOutLongCycle(ctx)
}

// conclude takes the verdict of a pool that started at a generation.
func (j *job) conclude(cycle worker.Cycle, start int64) {
	j.verdict = &rundir.Verdict{Generation: j.torus.Generation(), Period: cycle.Period}
	j.bound = cycle.Period > 0 && cycle.SettledAt == start && start > 0
}

// findEntry looks for where the cycle began, when the run was resumed inside it.
func (j *job) findEntry(ctx context.Context, cycle worker.Cycle) (reason, err error) {
	starts, err := j.earlierStarts()
	if err != nil {
		return nil, err
	}
	earliest := j.from // that is known to be in the cycle
	for _, start := range starts {
		if j.rewindTo(start)(j.torus) != nil {
			continue // an older one may do
		}
		found, err := j.replay(ctx, start)
		if isCancellation(err) {
			// The search leaves no snapshots, so a requeued job would only
			// run out of time again. It takes the bound.
			if reason := j.stopReason(ctx); !errors.Is(reason, errOutOfTime) {
				return reason, j.folder.Restore(j.saved, j.torus)
			}
			break
		}
		if err != nil {
			return nil, err
		}
		if found.SettledAt > start || start == j.origin.Generation {
			j.conclude(found, start)
			return nil, nil
		}
		earliest = start
	}
	if err := j.folder.Restore(earliest, j.torus); err != nil {
		return nil, err
	}
	j.conclude(worker.Cycle{Period: cycle.Period, SettledAt: earliest}, earliest)
	return nil, nil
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

// ruleOutLongCycle handles a resumed run that has reached its limit without a
// repeat: the torus could still have repeated a generation from before.
func (j *job) ruleOutLongCycle(ctx context.Context) (err error) {
	const leastCells = 1 << 16 // a generation of a tiny torus is no cheaper than this
	start := j.origin.Generation
	canReplay := j.hasOrigin() || j.oldestSnapshot() == start
	if canReplay && max(j.cells(), leastCells)*float64(j.target()-start) <= affordableReplay {
		if err := j.save(); err != nil {
			return nil // finish tries again, and reports it
		}
		var cycle worker.Cycle
		if err = j.rewindTo(start)(j.torus); err == nil {
			cycle, err = j.replay(ctx, start)
		}
		if err == nil {
			j.conclude(cycle, start)
			return nil
		}
		if err := j.folder.Restore(j.saved, j.torus); err != nil {
			return err
		}
	}
	j.Line.Notef("no generation since %d, where the run was resumed, has recurred; a cycle of more than %d generations that began earlier would not show",
		j.from, j.target()-j.from)
	return nil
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
