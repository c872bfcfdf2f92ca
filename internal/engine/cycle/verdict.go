package cycle

import (
	"context"
	"errors"
	"fmt"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/engine"
)

// A Verdict says whether any generation since a given one has recurred.
type Verdict struct {
	Searched  bool  // false if there is no verdict
	Since     int64 // the earliest generation that was examined
	Period    int64 // the least; 0 if none has recurred
	SettledAt int64 // the first of those examined that has
}

// Exact reports whether no earlier generation could change the verdict.
func (v Verdict) Exact() bool { return v.Period > 0 && v.SettledAt > v.Since }

// Settle decides whether the torus has repeated by its present generation. If so,
// it takes the torus back to the first generation that recurs. If not, or if there
// is an error, the torus stays as it was. The recorder is not called.
//
// It examines the generations since the runner was made, and then, while that
// leaves doubt, those since ever earlier generations of the archive. With an error
// comes the verdict of the last search that was finished.
func (r *Runner) Settle(ctx context.Context) (verdict Verdict, err error) {
	if !r.options.UntilStable {
		return Verdict{}, fmt.Errorf("%w: Settle needs UntilStable", engine.ErrOption)
	}
	err = r.call(ctx, func() (err error) {
		if verdict = r.verdict; verdict.Period > 0 {
			return nil
		}
		s := search{Runner: r, limit: r.grid.Generation()}
		if verdict, err = s.sinceStart(ctx); err == nil {
			verdict, err = s.lookBack(ctx, verdict)
		}
		if err == nil && verdict.Period > 0 {
			r.detector.period, r.verdict = verdict.Period, verdict
		} else if s.present != nil {
			r.engine.Restore(s.present)
		}
		return err
	})
	return verdict, err
}

// lookBack improves on a verdict by running the torus again from the archive.
// Either the runner was made inside the cycle, or a generation from before it
// may have recurred.
func (s *search) lookBack(ctx context.Context, known Verdict) (Verdict, error) {
	archive := s.options.Archive
	for from := known.Since; archive != nil && !known.Exact(); {
		var err error
		if from, err = archive.Before(from, known.Period > 0); err != nil {
			return known, err
		} else if from < 0 {
			break
		}
		found, err := s.searchFrom(ctx, from)
		if err == nil {
			known = found
		} else if !errors.Is(err, exit.ErrDamaged) && !errors.Is(err, exit.ErrInput) { // an older one may do
			return known, err
		}
	}
	if known.Period > 0 && !s.atSettled {
		return known, load(s.engine, archive, known.SettledAt)
	}
	return known, nil
}

func (s *search) searchFrom(ctx context.Context, generation int64) (Verdict, error) {
	if err := s.keepPresent(ctx); err != nil {
		return Verdict{}, err
	}
	s.atSettled = false
	err := load(s.engine, s.options.Archive, generation)
	if err == nil {
		err = s.start(ctx)
	}
	if err == nil {
		err = s.detect(ctx, s.limit, nil)
	}
	if err != nil {
		s.started = false // what it knows is of a run that did not reach the present
		return Verdict{}, err
	}
	s.engine.Restore(s.present)
	return s.sinceStart(ctx)
}
