package chart

import (
	"math"
	"slices"

	"github.com/lifebatch/lifebatch/internal/base/exit"
)

// readDecay draws the CSV of sweep --stats, with a line for each group.
func readDecay(t *table, options Options) (*Chart, error) {
	if options.Against != "" {
		return nil, exit.Inputf("statistics are drawn against the generation; --against is for the CSV of sweep -o")
	}
	x := axis{label: "Generation", whole: true, log: options.LogX}
	y := axis{label: "Mean density", fromZero: true, log: options.LogY}
	var rows sorter
	defer rows.close()
	var classes numbering[class]
	var curves []downsampler
	dropped := 0
	for range t.rows("generation", "density_mean") {
		at, spread := point{x: t.whole("generation"), y: t.real("density_mean")}, 0.0
		if t.filled("density_stderr") {
			spread = t.real("density_stderr")
		}
		i, ok := classes.number(readClass(t), mostLines)
		if !ok {
			return nil, exit.Inputf("it has more groups than the %d lines that a chart has room for; keep fewer rows", mostLines)
		} else if i == len(curves) {
			curves = append(curves, downsampler{x: x, from: math.Inf(1)})
		}
		if !x.shows(at.x) || !y.shows(at.y) {
			dropped++
			continue
		}
		curves[i].expect(at)
		rows.add(record{uint64(i), uint64(at.x), math.Float64bits(at.y), math.Float64bits(spread)})
	}
	if t.err != nil {
		return nil, t.err
	}

	before := record{math.MaxUint64}
	for r := range rows.sorted() {
		if r[0] == before[0] && r[1] == before[1] && r[2] != before[2] && r[1] < 1<<53 {
			return nil, exit.Inputf("generation %d has two densities for one group; plot one sweep at a time", r[1])
		}
		spread := math.Float64frombits(r[3])
		curves[r[0]].add(point{x: float64(r[1]), y: math.Float64frombits(r[2]), below: spread, above: spread})
		before = r
	}
	if err := rows.close(); err != nil {
		return nil, err
	}

	p, variables := panel{x: x, y: y}, varying(countValues(slices.Values(classes.values)))
	for i, c := range classes.values {
		l := line{name: c.name(variables), kind: curve, appearance: i, banded: true, points: curves[i].points()}
		// Where colours repeat, only markers tell the lines apart.
		if len(l.points) <= fewPoints || len(curves) > len(colours) {
			l.kind = marked
		}
		p.lines = append(p.lines, l)
	}
	return &Chart{title: "Density over time: means with standard errors", panels: []panel{p}, dropped: dropped}, nil
}
