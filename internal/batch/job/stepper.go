package job

import (
	"cmp"
	"context"
	"errors"
	"math"
	"time"

	"github.com/lifebatch/lifebatch/internal/batch/stats"
	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/store/rundir"
	"github.com/lifebatch/lifebatch/worker"
)

// idlePause follows each stride of a run that idles; see [worldEngine].
const idlePause = 100 * time.Millisecond

// fewSnapshots may be written one by one. Of more, those that would be pruned at once
// are passed over: on a torus when it repeats, and on the plane when it proves quick.
const fewSnapshots = 1000

// A stepper runs the engine.
type stepper struct {
	env    Env
	plan   rundir.Plan
	world  world
	from   int64 // the generation at which this command took over
	engine worldEngine

	hasChance bool

	recorder *frameRecorder

	// These serve --stats-columns.
	statistics *statistics
	compare    comparer
	compared   int64 // the generation at which compare was last called

	schedule    stats.Schedule // of --snapshot-every
	hasSchedule bool
	skippable   int64 // how many of the snapshots that would only be pruned may be passed over at once
}

func newStepper(env Env, tuning worker.Options, plan rundir.Plan, start start, statistics *statistics, recorder *frameRecorder, history history, clock *clock) (*stepper, error) {
	var compare comparer
	counted := statistics
	if plan.StatsColumns != "" {
		var err error
		if compare, err = start.world.newComparer(); err != nil {
			return nil, err
		}
		counted = nil
	}
	built, err := start.world.newEngine(engineOptions{tuning, plan, counted, archive{history, start, plan.Target()}, clock, env.Line.Notef})
	if err != nil {
		return nil, err
	}
	s := &stepper{env: env, plan: plan, world: start.world, from: start.generation, engine: built, hasChance: start.origin.Chance != nil, recorder: recorder}
	s.statistics, s.compare, s.compared = statistics, compare, noGeneration
	s.schedule, s.hasSchedule = snapshotSchedule(plan)
	return s, nil
}

func (s *stepper) close() { s.engine.Close() }

func (s *stepper) status() worker.Status {
	status, _ := s.engine.status()
	return status
}

// advance steps the world to its target, or until it is known to repeat if the
// plan asks for that. It pauses the engine wherever a snapshot is due.
func (s *stepper) advance(ctx context.Context, store *store) (ending, error) {
	defer s.follow(rundir.Stepping, "")()
	if err := s.recorder.record(); err != nil {
		return ending{}, err
	}
	wait := s.plan.SnapshotInterval
	if store.needsInput() && s.from < s.plan.Target() {
		wait = store.saveOnTheWay()
	}
	due, idling := time.Now().Add(wait), false
	for !s.arrived() {
		if reason := s.stopReason(ctx); reason != nil {
			return ending{stopped: reason}, nil
		}
		before, began := s.world.Generation(), time.Now()
		if err := s.runToPause(ctx, due, idling); err != nil {
			return ending{}, err
		}
		s.adjustSkippable(time.Since(began))
		now := s.world.Generation()
		if _, reason := s.engine.endlessStride(now - s.from); reason != "" && !idling && s.plan.Endless() {
			idling = true
			s.env.Line.Remarkf("%s", reason)
		}

		if next, asked := store.saveIfAsked(); asked {
			wait, due = next, time.Now().Add(next)
			continue
		}
		scheduled, late := s.hasSchedule && now > 0 && s.schedule.Next(now-1) == now, comm.Any(s.env.Comm, !time.Now().Before(due))
		switch {
		case s.arrived() || s.stopReason(ctx) != nil:
		case now == before:
			wait = 2*wait + time.Millisecond // too short for a single generation
			due = time.Now().Add(wait)
		case scheduled || late:
			wait = store.saveOnTheWay()
			due = time.Now().Add(wait)
		}
	}
	return ending{}, nil
}

func (s *stepper) arrived() bool {
	return s.world.Generation() >= s.plan.Target() || s.plan.UntilStable && s.status().Repeats
}

// jumps reports whether the engine now goes to any generation at once.
func (s *stepper) jumps() bool { return !s.plan.Dense && s.status().Repeats }

// adjustSkippable keeps a pattern that Hashlife takes any distance at once from spending
// for ever on snapshots. A crash still loses only a moment's work.
func (s *stepper) adjustSkippable(took time.Duration) {
	const quick = 50 * time.Millisecond
	if _, onPlane := s.world.(*planeWorld); onPlane && took < quick {
		s.skippable = min(s.skippable, math.MaxInt64/2)*2 + 1
	} else {
		s.skippable /= 2
	}
}

// stopReason tells why any rank wants to stop, if one does.
func (s *stepper) stopReason(ctx context.Context) error {
	return comm.FirstError(s.env.Comm, context.Cause(ctx), errOutOfTime)
}

// runToPause steps until the next pause, the time of the next snapshot, a request for one, or a stop.
func (s *stepper) runToPause(ctx context.Context, due time.Time, idling bool) error {
	ctx, cancel := context.WithDeadline(ctx, due)
	defer cancel()
	s.env.heartbeat.OnRequest(cancel)
	if err := s.runThroughFrames(ctx, s.nextPause()); err != nil && !isCancellation(err) {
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

// runThroughFrames is the engine's Run, with a halt at each frame.
func (s *stepper) runThroughFrames(ctx context.Context, to int64) error {
	for {
		next, isDue := s.recorder.next(to)
		if !isDue {
			return s.run(ctx, to)
		}
		// Even a run that fails may have reached the frame, and be saved there.
		err := s.run(ctx, next)
		if err := cmp.Or(s.recorder.record(), err, ctx.Err()); err != nil || next == to || s.arrived() {
			return err
		}
	}
}

func isCancellation(err error) bool {
	return errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
}

// nextPause returns the next generation at which the engine has to pause.
func (s *stepper) nextPause() int64 {
	now, end := s.world.Generation(), s.plan.Target()
	if s.plan.Endless() {
		stride, _ := s.engine.endlessStride(now - s.from)
		end = now + min(stride, end-now)
	}
	every := s.plan.SnapshotEvery
	if every == 0 {
		if next := s.schedule.Next(now); s.hasSchedule && next >= 0 {
			return min(next, end)
		}
		return end
	}
	next, last := now/every+1, end/every // counted in multiples
	if keep := s.plan.Keep; keep != rundir.KeepAll {
		if end == s.plan.Target() && end%every != 0 {
			keep-- // the last snapshot takes one place
		}
		pruned := max(last-keep+1-next, 0)
		if s.jumps() {
			next += pruned
		} else if pruned > fewSnapshots {
			next += min(pruned, s.skippable)
		}
	}
	if next > last {
		return end
	}
	return next * every
}
