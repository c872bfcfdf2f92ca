package chart

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/base/units"
)

// The fields of a sweep's record. Sorting brings together the rows of one
// class, and among them the rows of one soup.
const (
	sizeField     = iota // the width, and then 32 bits of height
	densityField         // the bits of the float, reversed by bytes to make a short varint
	dynamicsField        // their number
	rowField             // the row's number if its seed is not known, and else 0
	seedField
	generationField // one more than the generation, or 0 if that is not known
	populationField
	settledField // one more than settled_at, or 0
)

// readSweep works densities out from populations, which a spreadsheet does not round.
func readSweep(t *table, options Options) (*Chart, error) {
	if options.Against != "" && options.Against != Size {
		if err := t.checkHas(strings.ReplaceAll(string(options.Against), "-", "_")); err != nil {
			return nil, err
		}
	}
	var rows sorter
	defer rows.close()
	var known numbering[dynamics]
	for row := range t.rows("width", "height", "soup", "population") {
		rows.add(readSoup(t, row, &known))
	}
	if t.err != nil {
		return nil, t.err
	}
	groups, repeated, err := groupSoups(&rows, known.values)
	if err != nil {
		return nil, err
	}
	c, err := sweepChart(groups, options.Against)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(groups, (*group).hasTwoLimits); i >= 0 {
		g := groups[i]
		c.Notes = append(c.Notes, fmt.Sprintf("warning: the soups of size %v and density %v are averaged, though one ended unsettled at generation %d and another reached %d, "+
			"as when sweeps of different --to are joined; plot one sweep at a time", g.size, g.density, g.firstCutOff-1, g.lastEnd-1))
	}
	if repeated > 0 {
		c.Notes = append(c.Notes, fmt.Sprintf("each soup counts once; repeated rows left out: %d", repeated))
	}
	return c, nil
}

var errManyGroups = exit.Inputf("a chart has room for %d groups of soups; keep fewer rows, or draw a --histogram", mostGroups)

func readSoup(t *table, row int, all *numbering[dynamics]) record {
	c, population := readClass(t), t.whole("population")
	c.rule = strings.Clone(c.rule) // or it would keep its whole row in memory
	number, hasRoom := all.number(c.dynamics, mostGroups)
	switch {
	case !hasRoom:
		t.err = errManyGroups
	case population > c.area():
		t.fail("population %.0f does not fit on %v", population, c.size)
	case t.has("period") && t.filled("settled_at") != t.filled("period"):
		t.fail("only one of settled_at and period is given; the row may be cut short")
	}
	r := record{
		sizeField:       uint64(c.size.Width)<<32 | uint64(c.size.Height),
		densityField:    bits.ReverseBytes64(math.Float64bits(c.density)),
		dynamicsField:   uint64(number),
		populationField: uint64(population),
	}
	var known bool
	if r[seedField], known = t.exact("seed"); !known {
		r[rowField] = uint64(row) + 1
	}
	if generation, known := t.exact("generation"); known {
		r[generationField] = generation + 1
	}
	if t.filled("settled_at") {
		r[settledField] = uint64(t.whole("settled_at")) + 1
	}
	return r
}

// groupSoups returns the statistics of each class, and how many rows
// only repeat another.
func groupSoups(rows *sorter, numbered []dynamics) (groups []*group, repeated int, err error) {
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
				return nil, 0, errManyGroups
			}
			g = &group{class: class{
				size:     units.Size{Width: int(r[sizeField] >> 32), Height: int(uint32(r[sizeField]))},
				density:  math.Float64frombits(bits.ReverseBytes64(r[densityField])),
				dynamics: numbered[r[dynamicsField]],
			}}
			groups = append(groups, g)
		}
		g.finalDensity.add(float64(r[populationField]) / g.area())
		g.lastEnd = max(g.lastEnd, r[generationField])
		if r[settledField] > 0 {
			g.settledAt.add(float64(r[settledField] - 1))
			times.add(record{r[settledField] - 1})
		} else if end := r[generationField]; end > 0 {
			g.firstCutOff = min(cmp.Or(g.firstCutOff, end), end)
		}
		before = r
	}
	if err := rows.close(); err != nil {
		return nil, 0, err
	}
	return groups, repeated, g.findMedian(&times)
}

// A group is the soups of one class. Unlike the summary that
// a sweep prints, its memory does not grow with the settling times.
type group struct {
	class
	finalDensity, settledAt sample
	medianSettledAt         float64 // NaN unless more than half settled

	// These are values of generationField: the least of an unsettled soup, and the greatest of any.
	firstCutOff, lastEnd uint64
}

// hasTwoLimits is false for the soups of one sweep, where all that do not settle end at --to.
func (g *group) hasTwoLimits() bool { return g.firstCutOff > 0 && g.firstCutOff < g.lastEnd }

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
