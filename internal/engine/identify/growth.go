package identify

import (
	"context"
	"errors"
	"math/big"

	"github.com/lifebatch/lifebatch/internal/grid/plane"
)

const (
	// leastGrowthSteps is how long a pattern is watched before its trend is put to the test.
	leastGrowthSteps = 1 << 13
	// With no limit given, the test ends once the cells times the period are so many,
	// since Hashlife has to learn each phase.
	usualGrowthWork = 1 << 25
)

// A trend is a population that changes by the same amount in every period. The
// zero trend is none.
type trend struct {
	period      int
	growth      int64
	last        int64   // generation
	populations []int64 // of the period that ends there
}

// isLevel reports whether the population only goes round a cycle.
func (t trend) isLevel() bool { return t.period > 0 && t.growth == 0 }

// predicts reports whether the trend leads to that population at a later generation.
func (t trend) predicts(generation int64, population plane.Count) bool {
	period, steps := int64(t.period), generation-t.last-1
	predicted := big.NewInt(steps/period + 1)
	predicted.Mul(predicted, big.NewInt(t.growth)).Add(predicted, big.NewInt(t.populations[steps%period]))
	return predicted.Cmp(population.Big()) == 0
}

// continues reports whether an earlier trend has led to this one, which must not be zero.
func (t trend) continues(earlier trend) bool {
	return t.period == earlier.period && t.growth == earlier.growth &&
		earlier.predicts(t.last, plane.Count{Low: uint64(t.populations[t.period-1])})
}

// testGrowth compares a trend with the population at ever later generations, up to the
// limit, since a gun's stream may yet run into something. Hashlife makes that quick.
// It returns the fate as of the last generation that agreed, and the one that did not,
// or 0. The universe must be at the last look.
func (q *inquiry) testGrowth(ctx context.Context, now plane.Plane, seen trend) (fate Fate, endsBy int64, err error) {
	fate = Fate{Kind: Grows, Period: seen.period, Growth: seen.growth, Generation: now.Generation, Population: now.Population()}
	for fate.Generation < q.limit {
		if q.options.To == nil && fate.Population.Float64()*float64(seen.period) >= usualGrowthWork {
			break
		}
		generation := fate.Generation + min(fate.Generation-q.looks[0].Generation, q.limit-fate.Generation)
		if err := q.universe.Run(ctx, generation); errors.Is(err, plane.ErrRange) || errors.Is(err, plane.ErrMemory) && !q.options.Hasty {
			break // a soup's fate must not depend on the memory, but a user is told how far it was seen
		} else if err != nil {
			return fate, 0, err
		}
		population := q.universe.Population()
		if !seen.predicts(generation, population) {
			return fate, generation, nil
		}
		fate.Generation, fate.Population = generation, population
		q.report(generation)
	}
	return fate, 0, nil
}
