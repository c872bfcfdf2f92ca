package job

import (
	"cmp"
	"context"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
)

// Births and deaths come from comparing two generations, so they are exact whatever the
// engine skips or jumps on the way. It halts a generation before each row.

// changes describe a generation, and the step to it.
type changes struct{ population, births, deaths plane.Count }

// A comparer returns the changes in its world since it was last called. It is collective.
type comparer func() (changes, error)

func (w torusWorld) newComparer() (comparer, error) {
	memo := w.grid().NewMemo()
	if comm.Any(w.grid().Comm(), memo == nil) {
		return nil, exit.Inputf("--stats-columns needs a copy of the grid, and there is no memory for one; leave it out, or choose a smaller grid")
	}
	return func() (changes, error) {
		population, births, deaths := memo.Update()
		return changes{plane.CountOf(population), plane.CountOf(births), plane.CountOf(deaths)}, nil
	}, nil
}

func (w *planeWorld) newComparer() (comparer, error) {
	var before plane.Plane
	return func() (changes, error) {
		now, err := w.now()
		if err != nil {
			return changes{}, err
		}
		born, errBorn := now.Without(before)
		died, errDied := before.Without(now)
		before = now
		return changes{now.Population(), born.Population(), died.Population()}, cmp.Or(errBorn, errDied)
	}, nil
}

// run is the engine's Run, with the rows of --stats-columns. Even if it is stopped it
// ends with a counted step, since that may be the command's last row.
func (s *stepper) run(ctx context.Context, to int64) error {
	if s.compare == nil {
		return s.engine.Run(ctx, to)
	}
	for s.world.Generation() < to && !s.arrived() {
		next := to
		if due := s.statistics.Next(s.world.Generation()); due >= 0 {
			next = min(next, due)
		}
		if s.world.Generation() < next-1 {
			if err := s.engine.Run(ctx, next-1); err != nil && !isCancellation(err) || s.arrived() {
				return err
			}
		}
		if err := s.countStep(context.WithoutCancel(ctx)); err != nil {
			return err
		}
		if comm.Any(s.env.Comm, ctx.Err() != nil) {
			return context.Canceled
		}
	}
	return nil
}

func (s *stepper) countStep(ctx context.Context) error {
	from := s.world.Generation()
	if from != s.compared {
		if _, err := s.compare(); err != nil {
			return err
		}
	}
	if err := s.engine.Run(ctx, from+1); err != nil {
		return err
	}
	found, err := s.compare()
	if s.compared = from + 1; err == nil {
		s.statistics.recordChanges(from+1, found)
	}
	return err
}
