package chart

import (
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/lifebatch/lifebatch/internal/base/exit"
)

const mostBins = 60

// readHistogram counts the values of one column. A few groups of a sweep are kept apart.
func readHistogram(t *table, column string, options Options) (*Chart, error) {
	if err := t.checkHas(column); err != nil {
		return nil, err
	}
	x := axis{label: column, log: options.LogX, whole: true}
	var values sorter // the bits of a float that is not negative sort as it does
	defer values.close()
	var classes numbering[class]
	count, empty, dropped, pooled := 0, 0, 0, !t.has("soup")
	for range t.rows(column) {
		if !t.filled(column) {
			empty++
			continue
		}
		value, i := t.real(column), 0
		if !pooled {
			var ok bool
			i, ok = classes.number(readClass(t), len(colours))
			pooled = !ok
		}
		if !x.shows(value) {
			dropped++
			continue
		}
		count, x.whole = count+1, x.whole && value == math.Trunc(value)
		values.add(record{math.Float64bits(value), uint64(i)})
	}
	if t.err != nil {
		return nil, t.err
	} else if count+dropped == 0 {
		return nil, exit.Inputf("its column %s is empty", column)
	}

	c := &Chart{title: "Histogram of " + column, dropped: dropped}
	if empty > 0 {
		c.Notes = append(c.Notes, fmt.Sprintf("rows with no %s left out: %d", column, empty))
	}
	if pooled && classes.values != nil {
		c.Notes = append(c.Notes, fmt.Sprintf("there are over %d groups, so all are counted together", len(colours)))
	}
	if pooled {
		classes.values = []class{{}}
	}
	sorted := values.sorted()
	bins := chooseBins(x, sorted, count/len(classes.values))
	counts := make([][mostBins + 1]float64, len(classes.values))
	for r := range sorted {
		counts[int(r[1])%len(counts)][bins.of(x.place(math.Float64frombits(r[0])))]++ // all in one, if pooled
	}

	p, variables := panel{x: x, y: axis{label: "Count", whole: true, fromZero: true}}, varying(countValues(slices.Values(classes.values)))
	for i, group := range classes.values {
		l := line{name: group.name(variables), kind: binned, appearance: i, binWidth: bins.width}
		for bin, height := range counts[i] {
			if height > 0 {
				l.points = append(l.points, point{x: x.valueAt(bins.left + (float64(bin)+0.5)*bins.width), y: height})
			}
		}
		p.lines = append(p.lines, l)
	}
	c.panels = []panel{p}
	return c, values.close()
}

// bins are of equal width along an axis.
type bins struct{ left, width float64 }

func (b bins) of(place float64) int { return min(max(int((place-b.left)/b.width), 0), mostBins) }

// chooseBins takes their number from Rice's rule. The width is a multiple of the least
// gap between values: otherwise counts, and densities that are counts over an area,
// would fall unevenly into the bins and show a ripple that is not there.
func chooseBins(x axis, sorted iter.Seq[record], count int) bins {
	low, high, gap := math.Inf(1), math.Inf(-1), math.Inf(1)
	for r := range sorted {
		place := x.place(math.Float64frombits(r[0]))
		if place > high {
			gap = min(gap, place-high)
		}
		low, high = min(low, place), place
	}
	switch {
	case x.whole && !x.log:
		gap = 1
	case low >= high:
		gap = max(math.Abs(low)/10, 0.01)
	}
	wanted := min(max(2*math.Cbrt(float64(count)), 10), mostBins)
	return bins{left: low - gap/2, width: gap * math.Ceil(((high-low)/gap+1)/wanted)}
}
