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
	// checkEvery is the most generations between two checks of [Options.MostCells].
	checkEvery = 256
)

// A series takes the population of each generation of a stretch. That is slow under
// Hashlife, so it stops as soon as the stretch can have no trend. If the population has
// a limit, it also takes some generations on the whole way, so that none goes far past that.
type series struct {
	mostCells   int64 // if not 0, the most that may be seen
	after, last int64
	populations []int64
	borders     []int // for each change in population, the longest proper prefix of the changes that ends there too
	period      int   // the least period of the changes so far; it never falls
}

func (s *series) want(after, last int64) {
	*s = series{mostCells: s.mostCells, after: after, last: last, populations: s.populations[:0], borders: s.borders[:0]}
}

func (s *series) Next(after int64) int64 {
	if after >= s.last {
		return -1
	}
	next := int64(-1)
	if !s.hasNoTrend() {
		next = max(after, s.after) + 1
	}
	if steps := checkEvery - after%checkEvery; s.mostCells > 0 && steps <= s.last-after && (next < 0 || after+steps < next) {
		next = after + steps
	}
	return next
}

func (s *series) Record(generation int64, population plane.Count) error {
	if generation > s.after && !s.hasNoTrend() {
		count, _ := population.Int64()
		if s.populations = append(s.populations, count); len(s.populations) > 1 {
			s.addChange()
		}
	} else if generation%checkEvery != 0 {
		return nil // some engines ask ahead, and that must not change the answer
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

// trend returns that of the whole stretch.
func (s *series) trend() trend {
	p, period := s.populations, s.period
	if len(p) < firstLook/2 || s.hasNoTrend() {
		return trend{}
	}
	return trend{period, p[period] - p[0], s.last, slices.Clone(p[len(p)-period:])}
}
