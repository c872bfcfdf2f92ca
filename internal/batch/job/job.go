// Package job is the batch run: it takes a torus from a file, a soup or a
// run's folder to its target, and keeps the work safe on the way.
//
// [Run] builds these parts in turn, each from the ones before it:
//
//	outputs     where the results go, checked before any work is done
//	start       the torus to step: the newest snapshot, or else the origin
//	statistics  the file of populations
//	stepper     the pool, which it runs from one checkpoint to the next
//	store       what a later command resumes from: settings and snapshots
//	ending      why stepping ended, from which finish delivers the results
//
// On several ranks every rank runs the same job. Each decision that could
// differ between them, because it rests on a clock, a signal or a file, is
// agreed before anyone acts on it.
package job

import (
	"context"
	"io"

	"github.com/lifebatch/lifebatch/internal/base/progress"
	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
)

// An Env is the world that a job works in.
type Env struct {
	FS     vfs.FS
	Comm   comm.Comm
	Stdout io.Writer
	Line   *progress.Line

	// Loaded, if set, is told the size of this rank's cells before the first step.
	Loaded func(gridBytes int64)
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
	clock := newClock(request.MaxTime, stop)
	defer clock.release()

	folder, err := openFolder(env, request)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	plan, err := request.plan(folder.Settings())
	if err != nil {
		return nil, err
	}
	plan = relocateOutputs(env, request, plan, folder)
	outputs, err := newOutputs(env, request, plan, folder)
	if err != nil {
		return nil, err
	}

	start, err := loadStart(env, request.Start, plan, folder)
	if err != nil {
		return nil, err
	}
	defer start.origin.close()
	if err := checkStart(start, plan, outputs, folder); err != nil {
		return nil, err
	}
	if env.Loaded != nil {
		env.Loaded(start.gridBytes())
	}
	clock.expect(start.gridBytes(), plan.Out != "")

	statistics, err := openStatistics(env, plan, start, stop)
	if err != nil {
		return nil, err
	}
	defer statistics.close()
	history := history{start.origin, folder}
	stepper, err := newStepper(env, request.Engine, plan, start, statistics, history)
	if err != nil {
		return nil, err
	}
	defer stepper.close()
	start.announce(env.Line, plan, folder)
	store, err := newStore(env, plan, start, folder, statistics, clock)
	if err != nil {
		return nil, err
	}
	defer store.close()

	end := ending{verdict: start.verdict}
	if end.verdict == nil {
		end, err = stepper.advance(ctx, store)
		if err == nil && end.stopped == nil && plan.UntilStable {
			end, err = settle(ctx, stepper, store, history, start)
		}
	}
	if err != nil {
		return nil, err
	}
	return end.finish(stepper, store, outputs)
}
