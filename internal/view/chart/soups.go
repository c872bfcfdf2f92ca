package chart

import (
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/base/units"
)

// The fields of a sweep's record. Sorting brings together the rows of one size
// and density, and among them the rows of one soup.
const (
	sizeField    = iota // the width, and then 32 bits of height
	densityField        // the bits of the float, reversed by bytes to make a short varint
	rowField            // the row's number if its seed is not known, and else 0
	seedField
	generationField
	populationField
	settledField // one more than settled_at, or 0
)

// readSweep works densities out from populations, which a spreadsheet does not round.
func readSweep(t *table, options Options) (*Chart, error) {
	var rows sorter
	defer rows.close()
	for row := range t.rows("width", "height", "soup", "population") {
		rows.add(readSoup(t, row))
	}
	if t.err != nil {
		return nil, t.err
	}
	groups, repeated, err := groupSoups(&rows)
	if err != nil {
		return nil, err
	}
	c, err := sweepChart(groups, options.Against)
	if err == nil && repeated > 0 {
		c.Notes = append(c.Notes, fmt.Sprintf("each soup counts once; repeated rows left out: %d", repeated))
	}
	return c, err
}

func readSoup(t *table, row int) record {
	width, height, density, population := t.whole("width"), t.whole("height"), t.real("soup"), t.whole("population")
	switch {
	case min(width, height) < 1 || max(width, height) > units.MaxSide:
		t.fail("no torus is %.0fx%.0f", width, height)
	case density > 1:
		t.fail("soup is %v, not a density from 0 to 1", density)
	case population > width*height:
		t.fail("population %.0f does not fit on %.0fx%.0f", population, width, height)
	case t.has("period") && t.filled("settled_at") != t.filled("period"):
		t.fail("only one of settled_at and period is given; the row may be cut short")
	}
	r := record{
		sizeField:       uint64(width)<<32 | uint64(height),
		densityField:    bits.ReverseBytes64(math.Float64bits(density)),
		populationField: uint64(population),
	}
	var known bool
	if r[seedField], known = t.exact("seed"); !known {
		r[rowField] = uint64(row) + 1
	}
	r[generationField], _ = t.exact("generation")
	if t.filled("settled_at") {
		r[settledField] = uint64(t.whole("settled_at")) + 1
	}
	return r
}

// groupSoups returns the statistics of each size and density, and how many rows
// only repeat another.
func groupSoups(rows *sorter) (groups []*group, repeated int, err error) {
	var times sorter // of the group under way
	defer times.close()
	var g *group
	var before record
	for r := range rows.sorted() {
		switch {
		case r == before:
			repeated++
			continue
		case slices.Equal(r[:generationField], before[:generationField]):
			return nil, 0, exit.Inputf("the soup of size %v, density %v and seed %d has two results, as when sweeps of different rules or --to are joined; plot one sweep at a time",
				g.size, g.density, r[seedField])
		case !slices.Equal(r[:rowField], before[:rowField]):
			if g != nil {
				if err := g.findMedian(&times); err != nil {
					return nil, 0, err
				}
			}
			if len(groups) == mostGroups {
				return nil, 0, exit.Inputf("a chart has room for %d pairs of size and density; keep fewer rows", mostGroups)
			}
			g = &group{
				size:    units.Size{Width: int(r[sizeField] >> 32), Height: int(uint32(r[sizeField]))},
				density: math.Float64frombits(bits.ReverseBytes64(r[densityField])),
			}
			groups = append(groups, g)
		}
		g.finalDensity.add(float64(r[populationField]) / g.area())
		if r[settledField] > 0 {
			g.settledAt.add(float64(r[settledField] - 1))
			times.add(record{r[settledField] - 1})
		}
		before = r
	}
	if err := rows.close(); err != nil {
		return nil, 0, err
	}
	return groups, repeated, g.findMedian(&times)
}

// A group is the soups of one size and starting density. Unlike the summary that
// a sweep prints, its memory does not grow with the settling times.
type group struct {
	size                    units.Size
	density                 float64
	finalDensity, settledAt sample
	medianSettledAt         float64 // NaN unless more than half settled
}

func (g *group) area() float64 { return float64(g.size.Width) * float64(g.size.Height) }

// findMedian empties times. A soup that did not settle counts as later than any that did.
func (g *group) findMedian(times *sorter) error {
	g.medianSettledAt = math.NaN()
	soups, rank, lower := g.finalDensity.count, 0, 0.0
	for r := range times.sorted() {
		if rank == (soups-1)/2 {
			lower = float64(r[0])
		}
		if rank == soups/2 {
			g.medianSettledAt = (lower + float64(r[0])) / 2
			break
		}
		rank++
	}
	return times.close()
}

// A sample follows the mean of some values and their squared deviations from
// it, by Welford's method.
type sample struct {
	count            int
	mean, deviations float64
}

func (s *sample) add(value float64) {
	before := s.mean
	s.count++
	s.mean += (value - before) / float64(s.count)
	s.deviations += (value - before) * (value - s.mean)
}

// at returns the mean as a point, with its standard error for a bar.
func (s sample) at(x float64) point {
	bar := math.Sqrt(s.deviations / float64(max(s.count-1, 1)) / float64(s.count))
	return point{x: x, y: s.mean, below: bar, above: bar}
}
