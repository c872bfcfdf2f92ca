package chart

import (
	"cmp"
	"math"
	"slices"

	"github.com/lifebatch/lifebatch/internal/base/exit"
)

// fewPoints is the most of a curve that get markers.
const fewPoints = 40

// countColumns each get a line. All but the first are optional.
var countColumns = [...]string{"population", "births", "deaths"}

func readPopulation(t *table, options Options) (*Chart, error) {
	x := axis{label: "Generation", whole: true, log: options.LogX}
	y := axis{label: "Population (live cells)", whole: true, fromZero: true, log: options.LogY}
	var rows sorter
	defer rows.close()
	var curves [len(countColumns)]downsampler
	for i := range curves {
		curves[i] = downsampler{x: x, from: math.Inf(1)}
	}
	dropped, rowCount := 0, 0
	add := func(curve int, at point) {
		rows.add(record{uint64(curve), uint64(at.x), uint64(at.y)})
		if x.shows(at.x) && y.shows(at.y) {
			curves[curve].expect(at)
		} else {
			dropped++
		}
	}
	for range t.rows("generation", "population") {
		rowCount++
		generation := t.whole("generation")
		add(0, point{x: generation, y: t.whole("population")})
		for i, column := range countColumns[1:] {
			if !t.has(column) {
				continue
			}
			if cells, known := t.exact(column); known {
				add(1+i, point{x: generation, y: float64(cells)})
			}
		}
	}
	if t.err != nil {
		return nil, t.err
	}

	before := point{x: -1}
	for r := range rows.sorted() {
		at := point{x: float64(r[1]), y: float64(r[2])}
		// Past 2^53, neighbouring generations round to one float.
		if r[0] == 0 && at.x == before.x && at.y != before.y && at.x < 1<<53 {
			return nil, exit.Inputf("generation %.0f has two populations; plot one run at a time", at.x)
		}
		if before = at; x.shows(at.x) && y.shows(at.y) {
			curves[r[0]].add(at)
		}
	}
	if err := rows.close(); err != nil {
		return nil, err
	}

	p := panel{x: x, y: y}
	for i := range curves {
		l := line{name: countColumns[i], kind: curve, appearance: i, points: curves[i].points()}
		if rowCount <= fewPoints {
			l.kind = marked
		}
		if i == 0 || l.points != nil {
			p.lines = append(p.lines, l)
		}
	}
	if len(p.lines) == 1 {
		p.lines[0].name = "" // it needs no legend
	} else {
		p.y.label = "Cells"
	}
	return &Chart{title: "Population", panels: []panel{p}, dropped: dropped}, nil
}

// A downsampler keeps the ends of a long curve, and the lowest and highest point in
// each of more columns than a picture has pixels. It looks the same, peaks
// included. It is told to expect every point, and is then given them from the left.
type downsampler struct {
	x        axis
	from, to float64
	expected int

	kept            []point
	column          int
	low, high, last point
}

const sampledColumns = 2000

func (t *downsampler) expect(at point) {
	t.from, t.to = min(t.from, at.x), max(t.to, at.x)
	t.expected++
}

func (t *downsampler) keepsAll() bool { return t.expected <= 2*sampledColumns }

func (t *downsampler) add(at point) {
	t.last = at
	if t.keepsAll() || t.kept == nil {
		t.kept, t.low, t.high = append(t.kept, at), at, at
		return
	}
	column, left := 0, t.x.place(t.from)
	if width := t.x.place(t.to) - left; width > 0 {
		column = int(sampledColumns * (t.x.place(at.x) - left) / width)
	}
	switch {
	case column != t.column:
		t.endColumn()
		t.column, t.low, t.high = column, at, at
	case at.y < t.low.y:
		t.low = at
	case at.y > t.high.y:
		t.high = at
	}
}

func (t *downsampler) endColumn() {
	t.kept = append(t.kept, t.low, t.high)
	sortByX(t.kept[len(t.kept)-2:])
}

func (t *downsampler) points() []point {
	if t.keepsAll() {
		return t.kept
	}
	t.endColumn()
	return slices.Compact(append(t.kept, t.last))
}

func sortByX(points []point) {
	slices.SortStableFunc(points, func(a, b point) int { return cmp.Compare(a.x, b.x) })
}
