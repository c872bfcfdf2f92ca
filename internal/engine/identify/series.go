package identify

import (
	"slices"

	"github.com/lifebatch/lifebatch/internal/grid/plane"
)

const (
	// longestSeries bounds the populations that are recorded before a look.
	longestSeries, hastySeries = 1 << 16, 1 << 14
	// leastPeriods must fit in a series for it to have a trend.
	leastPeriods = 4
	// leastGrowthSteps is how long a pattern is watched before it is said to grow.
	leastGrowthSteps = 1 << 13
)

// A series takes the population of each generation of a stretch. That is dear under
// Hashlife, so it stops as soon as the stretch can have no trend.
type series struct {
	mostCells   int64 // if not 0, the most that may be seen
	after, last int64
	populations []int64
	borders     []int // for each change in population, how many up to it are the same as the first ones
	period      int   // the least of the changes so far; it never falls
}

func (s *series) want(after, last int64) {
	*s = series{mostCells: s.mostCells, after: after, last: last, populations: s.populations[:0], borders: s.borders[:0]}
}

func (s *series) Next(after int64) int64 {
	if after >= s.last || s.hasNoTrend() {
		return -1
	}
	return max(after, s.after) + 1
}

func (s *series) Record(_ int64, population plane.Count) error {
	if s.hasNoTrend() {
		return nil // some engines ask ahead, and that must not change the answer
	}
	count, _ := population.Int64()
	s.populations = append(s.populations, count)
	if len(s.populations) > 1 {
		s.addChange()
	}
	return s.check(population)
}

func (s *series) check(population plane.Count) error {
	if s.mostCells > 0 && population.Float64() > float64(s.mostCells) {
		return ErrTooManyCells
	}
	return nil
}

// addChange finds the border of one more change, as Knuth, Morris and Pratt do.
func (s *series) addChange() {
	change := func(i int) int64 { return s.populations[i+1] - s.populations[i] }
	border, latest := 0, len(s.borders)
	if latest > 0 {
		border = s.borders[latest-1]
		for border > 0 && change(border) != change(latest) {
			border = s.borders[border-1]
		}
		if change(border) == change(latest) {
			border++
		}
	}
	s.borders = append(s.borders, border)
	s.period = len(s.borders) - border
}

func (s *series) hasNoTrend() bool { return int64(s.period)*leastPeriods > s.last-s.after }

// A trend is a population that changes by the same amount in every period. The
// zero trend is none.
type trend struct {
	period      int
	growth      int64
	last        int64   // generation
	populations []int64 // of the period that ends there
}

// trend returns that of the whole stretch.
func (s *series) trend() trend {
	p, period := s.populations, s.period
	if len(p) < firstLook/2 || s.hasNoTrend() {
		return trend{}
	}
	return trend{period, p[period] - p[0], s.last, slices.Clone(p[len(p)-period:])}
}

// isLevel reports whether the population only goes round a cycle.
func (t trend) isLevel() bool { return t.period > 0 && t.growth == 0 }

// continues reports whether an earlier trend foretold this one.
func (t trend) continues(earlier trend) bool {
	if t.period != earlier.period || t.growth != earlier.growth {
		return false
	}
	period, steps := int64(t.period), t.last-earlier.last
	return t.populations[period-1-steps%period] == earlier.populations[period-1]+steps/period*t.growth
}
