package hashlife

import (
	"context"
	"time"

	"github.com/lifebatch/lifebatch/internal/grid/plane"
)

// A Census takes populations as steps go by. It is universe.Census.
type Census interface {
	Next(after int64) int64
	Record(generation int64, population plane.Count) error
}

// AdvanceCounting is [Engine.Advance], but stops to count at each generation that a
// census wants. The census may be nil.
func (e *Engine) AdvanceCounting(ctx context.Context, to int64, slice time.Duration, census Census) error {
	for began := time.Now(); e.generation < to; {
		stop, wanted := to, int64(-1)
		if census != nil {
			wanted = census.Next(e.generation)
		}
		if wanted > e.generation {
			stop = min(stop, wanted)
		}
		if err := e.Advance(ctx, stop, slice); err != nil || e.generation < stop {
			return err
		}
		if stop == wanted {
			if err := census.Record(stop, e.Population()); err != nil {
				return err
			}
		}
		if time.Since(began) > slice/2 {
			break
		}
	}
	return nil
}
