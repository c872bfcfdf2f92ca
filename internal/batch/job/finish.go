package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/store/rundir"
)

// An ending is why stepping ended. The zero value says that the target was reached.
type ending struct {
	stopped error           // what stopped the run short of its goal
	wayOut  wayOut          // set if that was a failure, and not a request to stop: how to go on
	verdict *rundir.Verdict // of --until-stable, if it came to one
	bound   bool            // the verdict's generation is only an upper bound
}

func (e ending) isFailure() bool { return e.wayOut != wayOut{} }

func (e ending) status() Status {
	switch {
	case e.stopped != nil:
		return Stopped
	case e.verdict != nil && e.verdict.Period > 0:
		return Stable
	}
	return Done
}

// isFinal reports whether the world is the one that was asked for.
func (e ending) isFinal(plan rundir.Plan) bool { return e.stopped == nil || plan.Endless() }

// exactVerdict returns the verdict, unless a later command could improve on it.
func (e ending) exactVerdict() *rundir.Verdict {
	if e.bound {
		return nil
	}
	return e.verdict
}

// finish delivers the world as it stands: to the folder, the statistics, the
// frames and -o. A failure of one does not keep the others from being tried.
func (e ending) finish(ctx context.Context, stepper *stepper, store *store, outputs outputs) (*Summary, error) {
	w, plan := stepper.world, stepper.plan
	var saveErr, statsErr, outErr error
	saving := store.folder != nil || e.stopped != nil
	if saving {
		saveErr = store.saveLast(e)
	}
	// Rows may be taken back only once no snapshot relies on them.
	if saveErr == nil || e.status() != Stable {
		statsErr = store.endStatistics(e)
	}
	// The last frame waits for the settings, which tell a later command to remove it.
	framesErr := store.recorder.end(e.isFinal(plan) && saveErr == nil, saving)
	// A stopped run's grid is not the one that was asked for. It is written
	// only if no other will come, or if it would otherwise be lost.
	written := false
	if outputs.grid != nil && (e.isFinal(plan) || saveErr != nil) {
		outErr = w.write(ctx, outputs.grid)
		written = outErr == nil
	}

	// An output that was given up, since no one read it, is part of the stop.
	stalled := errors.Is(statsErr, exit.ErrStopped) || errors.Is(framesErr, exit.ErrStopped) || errors.Is(outErr, exit.ErrStopped)
	// A reader that closes its pipe has had all that it wants, but a file's loss is real.
	fileLost := outErr != nil && !outputs.grid.IsStream() || statsErr != nil && store.statistics.isFile() && !written
	if !saving && (stalled || fileLost) {
		saveErr = store.saveLast(e)
	}
	if stalled {
		e.stopped = cmp.Or(e.stopped, comm.FirstError(store.env.Comm, context.Cause(ctx)))
		statsErr, framesErr, outErr = warnIfStalled(store.env, statsErr), warnIfStalled(store.env, framesErr), warnIfStalled(store.env, outErr)
	}

	if saveErr != nil && written {
		saveErr = fmt.Errorf("%w; but it was written to %s", saveErr, plan.Out)
	}
	if saveErr == nil && (fileLost || store.goneErr != nil) {
		saveErr = fmt.Errorf("the result is safe in %s, at generation %d", store.folder.Dir(), w.Generation())
	}
	if saveErr != nil && statsErr != nil && strings.Contains(saveErr.Error(), statsErr.Error()) {
		statsErr = nil
	}
	if framesErr != nil && errors.Is(saveErr, framesErr) {
		framesErr = nil
	}
	if err := errors.Join(store.goneErr, statsErr, framesErr, outErr, saveErr); err != nil {
		if e.isFailure() {
			err = errors.Join(e.stopped, err)
		}
		// The request was accepted, so whatever its kind this is a failure.
		err = errors.New(err.Error())
		if store.start.origin.IsPlane() && errors.Is(outErr, exit.ErrInput) {
			return nil, exit.Input(err) // the pattern outgrew the format, as no one could know before
		}
		return nil, err
	}
	if e.isFailure() {
		return nil, withWayOut(fmt.Errorf("%w\nthe run is saved at generation %d", e.stopped, w.Generation()),
			e.wayOut.forCommand+":\n  "+resumeCommand(store.folder.Dir()), e.wayOut.forGo)
	}

	summary, err := e.summarize(stepper, store.start.origin.Rule)
	if err != nil {
		return nil, err
	}
	if written {
		summary.Out = plan.Out
	}
	if store.folder != nil {
		summary.Dir = store.folder.Dir()
	}
	if e.stopped != nil {
		return summary, withWayOut(exit.Mark(exit.ErrStopped, fmt.Errorf("stopped by %w, and saved at generation %d", e.stopped, summary.Generation)),
			"go on with:\n  "+resumeCommand(summary.Dir), "call again to go on")
	}
	return summary, nil
}

// warnIfStalled turns the error of an output that no one read into a warning.
func warnIfStalled(env Env, err error) error {
	if !errors.Is(err, exit.ErrStopped) {
		return err
	}
	env.Line.Notef("warning: %v", err)
	return nil
}

func (e ending) summarize(stepper *stepper, rule string) (*Summary, error) {
	w, pool := stepper.world, stepper.status()
	s := &Summary{
		Rule: rule, Generation: w.Generation(), Status: e.status(),
		StepSeconds: pool.Stepping.Seconds(),
		Workers:     pool.Workers, Kernel: pool.Kernel, Halo: pool.Halo, Ranks: stepper.env.Comm.Size(),
	}
	if err := w.describe(s); err != nil {
		return nil, err
	}
	area := float64(s.Width) * float64(s.Height)
	s.Density = s.Population.Float64() / area
	if s.StepSeconds > 0 && !pool.Repeats && s.Box == nil {
		s.Rate = float64(max(s.Generation-stepper.from, 0)) * area / s.StepSeconds
	}
	switch s.Status {
	case Stable:
		s.Period, s.SettledAt, s.Bound = e.verdict.Period, &e.verdict.Generation, e.bound
	case Done:
		s.Unsettled = stepper.plan.UntilStable
	}
	if s.Bound {
		stepper.env.Line.Notef("settled_at is only an upper bound: the grid was already in its cycle at generation %d, and no earlier one could be examined", s.Generation)
	}
	return s, nil
}
