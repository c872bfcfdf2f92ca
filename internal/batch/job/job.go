package job

import (
	"context"
	"math"
	"runtime/debug"
	"time"

	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/store/gridfile"
	"github.com/lifebatch/lifebatch/internal/store/rundir"
	"github.com/lifebatch/lifebatch/tile"
	"github.com/lifebatch/lifebatch/worker"
)

// noSnapshot stands where a snapshot's generation would.
const noSnapshot = -1

type job struct {
	Env
	request Request
	plan    rundir.Plan
	origin  rundir.Origin

	folder *rundir.Folder   // nil until the run needs one
	input  *gridfile.Input  // nil unless the command names a file
	output *gridfile.Output // nil without -o
	census *census          // nil without --stats
	torus  *tile.Torus
	pool   *worker.Pool

	from     int64         // the generation at which this command took over
	saved    int64         // that of the newest snapshot
	stepping time.Duration // by pools that have been closed

	unwatched bool // the command before this one did not seek stability
	verdict   *rundir.Verdict
	bound     bool // the verdict's generation is only an upper bound

	stop  context.CancelCauseFunc
	clock *clock
}

// Run does what a request asks, until ctx ends. A run that was stopped early
// and saved gives both a summary and an error that matches [exit.ErrStopped].
// It is collective.
func Run(ctx context.Context, env Env, request Request) (*Summary, error) {
	j := &job{Env: env, request: request, saved: noSnapshot}
	ctx, j.stop = context.WithCancelCause(ctx)
	j.clock = newClock(request.MaxTime, j.stop)
	defer j.close()

	if err := j.prepare(); err != nil {
		return nil, err
	}
	if j.verdict != nil {
		return j.finish(nil)
	}
	reason, err := j.advance(ctx)
	if err == nil && reason == nil && j.plan.UntilStable {
		reason, err = j.settle(ctx)
	}
	if err != nil {
		return nil, err
	}
	return j.finish(reason)
}

func (j *job) close() {
	j.clock.release()
	j.stop(nil)
	if j.pool != nil {
		j.pool.Close()
	}
	if j.census != nil {
		j.census.close()
	}
	if j.input != nil {
		j.input.Close()
	}
	if j.folder != nil {
		j.folder.Close()
	}
}

// target returns the generation at which stepping ends.
func (j *job) target() int64 {
	if j.plan.To == nil {
		return math.MaxInt64
	}
	return *j.plan.To
}

// endless reports whether only being stopped can end the run.
func (j *job) endless() bool { return j.plan.To == nil && !j.plan.UntilStable }

// startPool replaces the pool with one that starts from the torus as it is.
func (j *job) startPool(census *census, rewind func(*tile.Torus) error) error {
	if j.pool != nil {
		j.stepping += j.pool.Status().Stepping
		j.pool.Close()
		j.pool = nil
	}
	options := j.request.Engine
	options.Dense, options.UntilStable, options.Rewind = j.plan.Dense, j.plan.UntilStable, rewind
	if census != nil {
		options.Census = census
	}
	pool, err := worker.New(j.torus, options)
	if err == nil {
		j.pool = pool
	}
	return err
}

// bandBytes returns the size of this rank's cells.
func (j *job) bandBytes() int64 {
	grid := (*cells.Grid)(j.torus)
	return int64(grid.Rows()) * int64(grid.Stride())
}

// limitGarbage has the collector run after some 16 MiB of garbage. By default
// it would wait for as much again as the grid.
func limitGarbage(liveBytes int64) {
	const garbage = 16 << 20
	if liveBytes > garbage {
		debug.SetGCPercent(int(max(1, 100*garbage/liveBytes)))
	}
}
