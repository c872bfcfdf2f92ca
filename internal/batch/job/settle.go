package job

import (
	"context"
	"errors"
	"fmt"

	"github.com/lifebatch/lifebatch/internal/engine/cycle"
	"github.com/lifebatch/lifebatch/internal/store/rundir"
)

// settle reaches the verdict of --until-stable, once the stepper has arrived.
func (s *stepper) settle(ctx context.Context, runner *cycle.Runner, store *store, history history) (ending, error) {
	origin := history.origin.Generation
	if s.from > origin && !s.status().Repeats {
		// The search may run all of the earlier commands' generations again.
		if err := store.save(); err != nil {
			return ending{stopped: fmt.Errorf("an error (%v)", err)}, nil
		}
	}
	hide := s.follow(rundir.Settling, "finding where it settled: ")
	verdict, err := runner.Settle(ctx)
	hide()
	if isCancellation(err) {
		// The search leaves no snapshots, so a requeued job would only run out of
		// time again. It makes do with what is known.
		if reason := s.stopReason(ctx); !verdict.Searched || !errors.Is(reason, errOutOfTime) {
			return ending{stopped: reason}, nil
		}
		if err = nil; verdict.Period > 0 {
			err = history.load(verdict.SettledAt)
		}
	}
	switch {
	case err != nil:
		return ending{}, err
	case verdict.Period == 0 && verdict.Since > origin:
		s.env.Line.Notef("no generation since %d has recurred, and earlier ones were not examined; a cycle of more than %d generations would show only with a later --to",
			verdict.Since, s.plan.Target()-verdict.Since)
		return ending{}, nil
	}
	return ending{
		verdict: &rundir.Verdict{Generation: s.world.Generation(), Period: verdict.Period},
		bound:   verdict.Period > 0 && !verdict.Exact() && verdict.Since > 0,
	}, nil
}
