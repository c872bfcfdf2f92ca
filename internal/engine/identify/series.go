package identify

import "github.com/lifebatch/lifebatch/internal/grid/plane"

const (
	// longestSeries bounds the populations that are recorded before a look.
	longestSeries = 1 << 14
	// leastPeriods must fit in a series for it to have a trend.
	leastPeriods = 4
	// leastGrowthSteps is how long a pattern is watched before it is said to grow.
	leastGrowthSteps = 1 << 13
)

// A series takes the population of each generation of a stretch.
type series struct {
	after, last int64
	populations []int64
}

func (s *series) want(after, last int64) { *s = series{after, last, s.populations[:0]} }

func (s *series) Next(after int64) int64 {
	if after >= s.last {
		return -1
	}
	return max(after, s.after) + 1
}

func (s *series) Record(_ int64, population plane.Count) error {
	count, _ := population.Int64()
	s.populations = append(s.populations, count)
	return nil
}

// A trend is a population that changes by the same amount in every period. The
// zero trend is none.
type trend struct {
	period      int
	growth      int64
	last        int64   // generation
	populations []int64 // of the period that ends there
}

// trend finds the least period of the changes in population.
func (s *series) trend() trend {
	p := s.populations
	if len(p) < firstLook/2 {
		return trend{}
	}
periods:
	for period := 1; leastPeriods*period <= len(p); period++ {
		growth := p[period] - p[0]
		for i := period; i < len(p); i++ {
			if p[i]-p[i-period] != growth {
				continue periods
			}
		}
		return trend{period, growth, s.last, append([]int64(nil), p[len(p)-period:]...)}
	}
	return trend{}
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
