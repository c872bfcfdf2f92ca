package sweep

import (
	"maps"
	"math"
	"slices"

	"github.com/lifebatch/lifebatch/internal/grid/census"
)

// A Summary holds the statistics of each class. Its memory grows with the
// classes and one class's distinct settling times, not with the soups. The zero
// Summary is empty.
type Summary struct {
	Groups []*Group // in the order of their first soups
	listed []string // the plan's listed columns
}

// A Group is the statistics of one class.
type Group struct {
	Class
	FinalDensity Sample         // of every soup, settled or not
	SettledAt    Sample         // of the soups that settled
	Census       *census.Census // only the counts; nil unless asked for

	settledCount map[int64]int64 // until the next group begins,
	median       *float64        // and then this, if it is known
}

// Add counts one soup. Those of a class must come together.
func (s *Summary) Add(class Class, outcome Outcome) {
	if n := len(s.Groups); n == 0 || s.Groups[n-1].Class != class {
		if n > 0 {
			last := s.Groups[n-1]
			if median := last.MedianSettledAt(); !math.IsNaN(median) {
				last.median = &median
			}
			last.settledCount = nil
		}
		s.Groups = append(s.Groups, &Group{Class: class, settledCount: map[int64]int64{}})
	}
	g := s.Groups[len(s.Groups)-1]
	g.FinalDensity.add(float64(outcome.Population) / area(class.Size))
	if outcome.Period > 0 {
		g.SettledAt.add(float64(outcome.Generation))
		g.settledCount[outcome.Generation]++
	}
}

// Soups returns how many soups were counted.
func (g *Group) Soups() int64 { return g.FinalDensity.Count }

// MedianSettledAt is the median over all soups. Those that did not settle count
// as later than any that did, so a limit on the generations does not bias it as
// it does the mean. It is NaN unless more than half settled.
func (g *Group) MedianSettledAt() float64 {
	if g.median != nil {
		return *g.median
	}
	lower, seen := math.NaN(), int64(0)
	for _, generation := range slices.Sorted(maps.Keys(g.settledCount)) {
		seen += g.settledCount[generation]
		if math.IsNaN(lower) && seen > (g.Soups()-1)/2 {
			lower = float64(generation)
		}
		if seen > g.Soups()/2 {
			return (lower + float64(generation)) / 2
		}
	}
	return math.NaN()
}

// A Sample follows the mean and variance of some values, by Welford's method.
type Sample struct {
	Count         int64
	mean, squares float64
}

func (s *Sample) add(value float64) {
	s.Count++
	step := value - s.mean
	s.mean += step / float64(s.Count)
	s.squares += float64(step * (value - s.mean)) // rounded here, or some CPUs would fuse it with the sum
}

// Mean is NaN if there are no values.
func (s Sample) Mean() float64 {
	if s.Count == 0 {
		return math.NaN()
	}
	return s.mean
}

// StandardError is that of the mean. It is NaN for fewer than two values.
func (s Sample) StandardError() float64 {
	if s.Count < 2 {
		return math.NaN()
	}
	return math.Sqrt(s.squares / float64(s.Count-1) / float64(s.Count))
}
