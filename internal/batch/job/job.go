// Package job is the batch run: it takes a torus or a plane from a file, a soup
// or a run's folder to its target, and keeps the work safe on the way.
//
// [Run] builds these parts in turn, each from the ones before it:
//
//	outputs     where the results go, checked before any work is done
//	start       the world to step: the newest snapshot, or else the origin
//	statistics  the file of populations
//	recorder    the frames
//	stepper     the engine, which it runs from one snapshot to the next
//	store       what a later command resumes from: settings and snapshots
//	ending      why stepping ended, from which finish delivers the results
//
// On several ranks every rank runs the same job. Each decision that could
// differ between them, because it rests on a clock, a signal or a file, is
// agreed before anyone acts on it.
package job

import (
	"context"
	"errors"
	"io"

	"github.com/lifebatch/lifebatch/internal/base/progress"
	"github.com/lifebatch/lifebatch/internal/batch/frames"
	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/engine/checkpoint"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/store/rundir"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
)

// An Env is what a job needs from the process.
type Env struct {
	FS     vfs.FS
	Comm   comm.Comm
	Stdout io.Writer
	Line   *progress.Line

	// Loaded, if set, is told the size of this rank's cells before the first step.
	Loaded func(gridBytes int64)
	// OutOfTime, if set, is called when --max-time stops the run, or would if it
	// had not ended, so that the caller's own writes can give up too.
	OutOfTime func(cause error)
	// FreeSpace, if set, returns the bytes that are left on a folder's disk.
	FreeSpace func(dir string) (int64, error)
	// Observable keeps a status in the run's folder, for the commands info and save.
	Observable bool

	heartbeat *rundir.Heartbeat
}

// Run does what a request asks, until ctx ends. A run that was stopped early
// and saved gives both a summary and an error that matches [exit.ErrStopped].
// It is collective.
//
// Whatever can refuse the request comes before anything is stored, and the
// quick checks come before the slow ones.
func Run(ctx context.Context, env Env, request Request) (*Summary, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	clock := newClock(request.MaxTime, func(cause error) {
		stop(cause)
		if env.OutOfTime != nil {
			env.OutOfTime(cause)
		}
	})

	folder, err := openFolder(env, request)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	env.heartbeat = rundir.NewHeartbeat()
	env.publish(folder)
	plan, err := request.plan(folder.Settings())
	if err != nil {
		return nil, err
	}
	plan = relocateOutputs(env, request, plan, folder)
	recorder, err := newFrameRecorder(stop, env, &plan, request.use(folder), folder)
	if err != nil {
		return nil, err
	}
	outputs, err := newOutputs(env, request, plan, folder)
	if err != nil {
		return nil, err
	}

	input, err := openInput(ctx, env, request.Start)
	if err != nil {
		return nil, err
	} else if input != nil {
		defer input.Close()
	}
	if request.Steps != nil {
		if plan.To, err = targetAfter(*request.Steps, input); err != nil {
			return nil, err
		}
	}
	start, err := loadStart(env, request, input, plan, folder)
	if err != nil {
		return nil, err
	}
	outputs.nameMatrix(&plan, input)
	if err := checkStart(start, plan, outputs, folder); err != nil {
		return nil, err
	}
	if err := recorder.check(env, &plan, start, request.MaxTime > 0); err != nil {
		return nil, err
	}
	if env.Loaded != nil {
		env.Loaded(start.world.bytes())
	}
	clock.expect(start.world.bytes(), plan.Out != "")

	statistics := newStatistics(stop, env, plan)
	history := history{start.world, start.origin, folder}
	stepper, err := newStepper(env, request.Engine, plan, start, statistics, recorder, history, clock)
	if err != nil {
		return nil, err
	}
	defer stepper.close()
	if err := statistics.open(ctx, env, start, folder); err != nil {
		return nil, err
	}
	defer statistics.close()
	defer recorder.close()
	if err := recorder.open(ctx); err != nil {
		return nil, err
	}
	start.announce(env.Line, plan, folder)
	warnOfDiskSpace(env, plan, start, folder, request.MaxTime)
	store, err := newStore(env, plan, start, folder, statistics, recorder, clock)
	if err != nil {
		return nil, err
	}
	defer store.close()

	end := ending{verdict: start.verdict}
	if end.verdict == nil {
		if end, err = step(ctx, stepper, store, history); err != nil {
			return nil, err
		}
	}
	return end.finish(ctx, stepper, store, outputs)
}

// These are the ways out of the failures that leave the world whole. The resume command follows each.
var (
	withoutSearch  = wayOut{forCommand: "to do without the search, run this with --until-stable=false"}
	withMoreFrames = wayOut{forCommand: "to go on, run this with --force or --frames off"}
	withMoreMemory = wayOut{
		forCommand: "to go on, run this with a larger --memory, or under a higher memory limit",
		forGo:      "to go on, call again with a larger Worker.Memory, or under a higher memory limit",
	}
	atTheLimit = wayOut{
		forCommand: "it can go no further, and to write it there, run this with that --to and -o",
		forGo:      "it can go no further, and package snapshot loads it",
	}
)

// step takes the world as far as the plan asks. A failure that leaves it whole
// is an ending too, so that the work is saved; any other is an error.
func step(ctx context.Context, stepper *stepper, store *store, history history) (ending, error) {
	end, err := stepper.advance(ctx, store)
	switch {
	case errors.Is(err, checkpoint.ErrNoRoom):
		return ending{stopped: err, wayOut: withoutSearch}, nil
	case errors.Is(err, plane.ErrMemory):
		return ending{stopped: err, wayOut: withMoreMemory}, nil
	case errors.Is(err, plane.ErrRange):
		return ending{stopped: err, wayOut: atTheLimit}, nil
	case errors.Is(err, frames.ErrLimit):
		return ending{stopped: err, wayOut: withMoreFrames}, nil
	case err != nil || end.stopped != nil || !stepper.plan.UntilStable:
		return end, err
	}
	// The search steps over earlier generations again, and may fail at any of them.
	searcher := stepper.engine.(torusEngine) // see needsTorus
	t := searcher.torus
	generation, digest := t.Generation(), t.Digest()
	end, err = stepper.settle(ctx, searcher.Runner, store, history)
	if err != nil && !comm.Any(stepper.env.Comm, t.Generation() != generation) && t.Digest() == digest {
		return ending{stopped: err, wayOut: withoutSearch}, nil
	}
	return end, err
}
