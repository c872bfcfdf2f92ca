package job

import (
	"context"
	"errors"
	"time"

	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/store/rundir"
)

const (
	// retryInterval is the longest wait after a snapshot has failed.
	retryInterval = time.Minute

	// A run with no end would jump to the last generation there is, once its
	// torus repeats. It idles along at this pace instead.
	idleStride = 1000
	idlePause  = 100 * time.Millisecond
)

// advance steps the torus in legs, with a snapshot between them where one is
// due. It returns the reason if it was stopped short of its goal.
func (j *job) advance(ctx context.Context) (reason, err error) {
	defer j.showProgress("")()
	wait := j.plan.SnapshotInterval
	if j.folder != nil && j.saved == noSnapshot && j.origin.Soup == nil && j.from < j.target() {
		wait = j.checkpoint() // so that resume does not need the input
	}
	due, idling := time.Now().Add(wait), false
	for !j.arrived() {
		if reason := j.stopReason(ctx); reason != nil {
			return reason, nil
		}
		before := j.torus.Generation()
		if err := j.runLeg(ctx, due, idling); err != nil {
			return nil, err
		}
		if !idling && j.endless() && j.jumps() {
			idling = true
			j.Line.Notef("the torus now repeats, so the run idles until it is stopped; --to jumps to any generation, and --until-stable finds the period")
		}

		now, every := j.torus.Generation(), j.plan.SnapshotEvery
		atMultiple, late := every > 0 && now%every == 0, comm.Any(j.Comm, !time.Now().Before(due))
		switch {
		case j.arrived() || j.stopReason(ctx) != nil:
		case now == before:
			wait = 2*wait + time.Millisecond // too short for a single generation
			due = time.Now().Add(wait)
		case atMultiple || late:
			wait = j.checkpoint()
			due = time.Now().Add(wait)
		}
	}
	return nil, nil
}

func (j *job) arrived() bool {
	return j.torus.Generation() >= j.target() || j.plan.UntilStable && j.pool.Status().Repeats
}

// jumps reports whether the pool now goes to any generation at once.
func (j *job) jumps() bool { return !j.plan.Dense && j.pool.Status().Repeats }

// stopReason tells why any rank wants to stop, if one does.
func (j *job) stopReason(ctx context.Context) error {
	return comm.FirstError(j.Comm, context.Cause(ctx), errOutOfTime)
}

// runLeg steps until the leg's end, the time of the next snapshot, or a stop.
func (j *job) runLeg(ctx context.Context, due time.Time, idling bool) error {
	ctx, cancel := context.WithDeadline(ctx, due)
	defer cancel()
	if err := j.pool.Run(ctx, j.legEnd()); err != nil && !isCancellation(err) {
		return err
	}
	if idling {
		select {
		case <-ctx.Done():
		case <-time.After(idlePause):
		}
	}
	return nil
}

func isCancellation(err error) bool {
	return errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
}

// legEnd returns the next generation at which the pool has to pause.
func (j *job) legEnd() int64 {
	now, end := j.torus.Generation(), j.target()
	if j.endless() && !j.plan.Dense {
		// Legs that double cost next to nothing, and bound the first jump.
		stride := max(now-j.from, idleStride)
		if j.jumps() {
			stride = idleStride
		}
		end = now + min(stride, end-now)
	}
	every := j.plan.SnapshotEvery
	if every == 0 {
		return end
	}
	next, last := now/every+1, end/every // counted in multiples
	if keep := j.plan.Keep; j.jumps() && keep != rundir.KeepAll {
		if end == j.target() && end%every != 0 {
			keep-- // the last snapshot takes one place
		}
		next = max(next, last-keep+1) // earlier ones would only be pruned
	}
	if next > last {
		return end
	}
	return next * every
}

// checkpoint saves a run that goes on, and returns the wait until the next.
func (j *job) checkpoint() time.Duration {
	if err := j.save(); err != nil {
		j.Line.Notef("warning: no snapshot of generation %d: %v; the run goes on, and will try again", j.torus.Generation(), err)
		return min(j.plan.SnapshotInterval, retryInterval)
	}
	if j.plan.UntilStable && (j.from != j.origin.Generation || j.origin.Soup == nil) {
		j.prune(j.from, j.oldestSnapshot()) // the search for the cycle's start may go back to them
	} else {
		j.prune()
	}
	return j.plan.SnapshotInterval
}

// save makes a snapshot of the present generation, and a folder if need be.
func (j *job) save() error {
	if j.saved == j.torus.Generation() {
		return nil
	}
	began := time.Now()
	if err := j.syncStats(); err != nil {
		return err
	}
	if err := j.ensureFolder(); err != nil {
		return err
	}
	if err := j.folder.Save(j.torus); err != nil {
		return err
	}
	j.saved = j.torus.Generation()
	j.clock.observe(time.Since(began))
	return nil
}

func (j *job) ensureFolder() (err error) {
	if j.folder != nil {
		return nil
	}
	if j.folder, err = rundir.OpenNew(j.FS, j.Comm, j.Line.Notef); err != nil {
		return err
	}
	if err := j.store(); err != nil {
		j.folder.Close()
		j.folder = nil
		return err
	}
	j.Line.Notef("saving the run in the new folder %s", j.folder.Dir())
	return nil
}

func (j *job) oldestSnapshot() int64 {
	if snapshots, err := j.folder.Snapshots(); err == nil && len(snapshots) > 0 {
		return snapshots[0].Generation
	}
	return noSnapshot
}

func (j *job) prune(spared ...int64) {
	if err := j.folder.Prune(spared...); err != nil {
		j.Line.Notef("warning: old snapshots were not removed: %v", err)
	}
}
