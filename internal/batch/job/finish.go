package job

import (
	"errors"
	"fmt"
	"strings"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/store/rundir"
)

// An ending is why stepping ended. The zero value says that the target was reached.
type ending struct {
	stopped error           // what stopped the run short of its goal
	verdict *rundir.Verdict // of --until-stable, if it came to one
	bound   bool            // the verdict's generation is only an upper bound
}

func (e ending) status() Status {
	switch {
	case e.stopped != nil:
		return Stopped
	case e.verdict != nil && e.verdict.Period > 0:
		return Stable
	}
	return Done
}

// exactVerdict returns the verdict, unless a later command could improve on it.
func (e ending) exactVerdict() *rundir.Verdict {
	if e.bound {
		return nil
	}
	return e.verdict
}

// finish delivers the torus as it stands: to the folder, to the statistics and
// to -o. A failure of one does not keep the others from being tried.
func (e ending) finish(stepper *stepper, store *store, outputs outputs) (*Summary, error) {
	t, plan, summary := stepper.torus, stepper.plan, e.summarize(stepper)
	var saveErr, statsErr, outErr error
	if store.folder != nil || e.stopped != nil {
		saveErr = store.saveLast(t, e)
	}
	// Rows may be taken back only once no snapshot relies on them.
	if saveErr == nil || store.folder == nil || summary.Status != Stable {
		statsErr = store.statistics.end(t, summary.Status)
	}
	// A stopped run's grid is not the one that was asked for. It is written
	// only if no other will come, or if it would otherwise be lost.
	if outputs.grid != nil && (e.stopped == nil || plan.Endless() || saveErr != nil) {
		if outErr = outputs.grid.Write(t); outErr == nil {
			summary.Out = plan.Out
		} else if store.folder == nil && saveErr == nil && !isStream(store.env.FS, plan.Out) && store.saveLast(t, e) == nil {
			outErr = fmt.Errorf("%w; the result is safe in %s", outErr, store.folder.Dir())
		}
	}
	if store.folder != nil {
		summary.Dir = store.folder.Dir()
	}

	if saveErr != nil {
		saveErr = fmt.Errorf("generation %d was not saved: %w", summary.Generation, saveErr)
		if summary.Out != "" {
			saveErr = fmt.Errorf("%w; but it was written to %s", saveErr, summary.Out)
		}
		if statsErr != nil && strings.Contains(saveErr.Error(), statsErr.Error()) {
			statsErr = nil
		}
	}
	if err := errors.Join(saveErr, statsErr, outErr); err != nil {
		return nil, errors.New(err.Error()) // the request was accepted, so whatever its kind this is a failure
	}
	if e.stopped != nil {
		return summary, exit.Mark(exit.ErrStopped, fmt.Errorf("stopped by %w, and saved at generation %d; go on with:\n  %s", e.stopped, summary.Generation, resumeCommand(summary.Dir)))
	}
	return summary, nil
}

func (e ending) summarize(stepper *stepper) *Summary {
	t, pool := stepper.torus, stepper.status()
	s := &Summary{
		Width: t.Width(), Height: t.Height(), Rule: t.Rule().String(),
		Generation: t.Generation(), Population: t.Population(), Digest: t.Digest(), Status: e.status(),
		StepSeconds: pool.Stepping.Seconds(),
		Workers:     pool.Workers, Kernel: pool.Kernel, Halo: pool.Halo, Ranks: stepper.env.Comm.Size(),
	}
	s.Density = float64(s.Population) / area(t)
	if s.StepSeconds > 0 && !pool.Repeats {
		s.Rate = float64(max(s.Generation-stepper.from, 0)) * area(t) / s.StepSeconds
	}
	switch s.Status {
	case Stable:
		s.Period, s.SettledAt, s.Bound = e.verdict.Period, &e.verdict.Generation, e.bound
	case Done:
		s.Unsettled = stepper.plan.UntilStable
	}
	if s.Bound {
		stepper.env.Line.Notef("settled_at is only an upper bound: the torus was already in its cycle at generation %d, and no earlier one could be examined", s.Generation)
	}
	return s
}
