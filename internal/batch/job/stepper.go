package job

import (
	"context"
	"errors"
	"time"

	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/engine"
	"github.com/lifebatch/lifebatch/internal/engine/cycle"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/store/rundir"
	"github.com/lifebatch/lifebatch/tile"
	"github.com/lifebatch/lifebatch/worker"
)

// A run with no end would jump to the last generation there is, once its
// torus repeats. It steps this many generations between pauses instead.
const (
	idleStride = 1000
	idlePause  = 100 * time.Millisecond
)

// fewSnapshots may be written one by one. Of more, those that would be pruned are
// passed over, which needs the engine to notice that the torus repeats.
const fewSnapshots = 1000

// A stepper runs the engine.
type stepper struct {
	env    Env
	plan   rundir.Plan
	torus  *tile.Torus
	from   int64 // the generation at which this command took over
	runner *cycle.Runner
}

func newStepper(env Env, tuning worker.Options, plan rundir.Plan, start start, statistics *statistics, history history) (*stepper, error) {
	options := cycle.Options{
		Engine:       engine.Options{Workers: tuning.Workers, Dense: plan.Dense, Kernel: tuning.Kernel, Halo: tuning.Halo},
		UntilStable:  plan.UntilStable,
		NeedsRepeats: plan.Endless() || plan.SnapshotEvery > 0 && (plan.Target()-start.generation)/plan.SnapshotEvery > fewSnapshots,
		Archive:      archive{history, start, plan.Target()},
		NoRoom: func() {
			env.Line.Notef("warning: the torus seems to repeat, but there is no memory for the copy that would prove it, so the run steps on; with more memory it would jump to the end")
		},
	}
	if statistics != nil {
		options.Census = statistics
	}
	runner, err := cycle.New((*cells.Grid)(start.torus), options)
	if err != nil {
		return nil, err
	}
	return &stepper{env: env, plan: plan, torus: start.torus, from: start.generation, runner: runner}, nil
}

func (s *stepper) close() { s.runner.Close() }

func (s *stepper) status() worker.Status { return worker.Status(s.runner.Status()) }

// advance steps the torus to its target, or until it is known to repeat if the
// plan asks for that. It pauses the engine wherever a snapshot is due.
func (s *stepper) advance(ctx context.Context, store *store) (ending, error) {
	defer s.showProgress("")()
	wait := s.plan.SnapshotInterval
	if store.needsInput() && s.from < s.plan.Target() {
		wait = store.saveOnTheWay(s.torus)
	}
	due, idling := time.Now().Add(wait), false
	for !s.arrived() {
		if reason := s.stopReason(ctx); reason != nil {
			return ending{stopped: reason}, nil
		}
		before := s.torus.Generation()
		if err := s.runToPause(ctx, due, idling); err != nil {
			return ending{}, err
		}
		if !idling && s.plan.Endless() && s.jumps() {
			idling = true
			s.env.Line.Notef("the torus now repeats, so the run idles until it is stopped; --to jumps to any generation, and --until-stable finds the period")
		}

		now, every := s.torus.Generation(), s.plan.SnapshotEvery
		atMultiple, late := every > 0 && now%every == 0, comm.Any(s.env.Comm, !time.Now().Before(due))
		switch {
		case s.arrived() || s.stopReason(ctx) != nil:
		case now == before:
			wait = 2*wait + time.Millisecond // too short for a single generation
			due = time.Now().Add(wait)
		case atMultiple || late:
			wait = store.saveOnTheWay(s.torus)
			due = time.Now().Add(wait)
		}
	}
	return ending{}, nil
}

func (s *stepper) arrived() bool {
	return s.torus.Generation() >= s.plan.Target() || s.plan.UntilStable && s.status().Repeats
}

// jumps reports whether the engine now goes to any generation at once.
func (s *stepper) jumps() bool { return !s.plan.Dense && s.status().Repeats }

// stopReason tells why any rank wants to stop, if one does.
func (s *stepper) stopReason(ctx context.Context) error {
	return comm.FirstError(s.env.Comm, context.Cause(ctx), errOutOfTime)
}

// runToPause steps until the next pause, the time of the next snapshot, or a stop.
func (s *stepper) runToPause(ctx context.Context, due time.Time, idling bool) error {
	ctx, cancel := context.WithDeadline(ctx, due)
	defer cancel()
	if err := s.runner.Run(ctx, s.nextPause()); err != nil && !isCancellation(err) {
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

// nextPause returns the next generation at which the engine has to pause.
func (s *stepper) nextPause() int64 {
	now, end := s.torus.Generation(), s.plan.Target()
	if s.plan.Endless() && !s.plan.Dense {
		// Pauses at doubling distances cost next to nothing, and bound the first jump.
		stride := max(now-s.from, idleStride)
		if s.jumps() {
			stride = idleStride
		}
		end = now + min(stride, end-now)
	}
	every := s.plan.SnapshotEvery
	if every == 0 {
		return end
	}
	next, last := now/every+1, end/every // counted in multiples
	if keep := s.plan.Keep; s.jumps() && keep != rundir.KeepAll {
		if end == s.plan.Target() && end%every != 0 {
			keep-- // the last snapshot takes one place
		}
		next = max(next, last-keep+1) // earlier ones would only be pruned
	}
	if next > last {
		return end
	}
	return next * every
}
