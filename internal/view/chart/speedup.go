package chart

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lifebatch/lifebatch/internal/base/exit"
)

// A benchView draws a benchmark against one variable.
type benchView struct {
	against     Variable
	efficiency  bool
	x           axis
	place       func(timing) float64
	left, right float64 // the places of the outermost rows
}

func readSpeedup(t *table, options Options) (*Chart, error) {
	rows, err := readTimings(t)
	if err != nil {
		return nil, err
	}
	v := benchView{against: options.Against, efficiency: options.Efficiency}
	if v.against == "" {
		// If a CSV lacks what another axis needs, it is still drawn against workers.
		if v.against = mostVaried(rows); v.setAxis(rows) != nil {
			v.against = Workers
		}
	}
	if err := v.setAxis(rows); err != nil {
		return nil, err
	}
	all := groupTimings(rows, v.against)
	if len(all) > mostLines {
		return nil, exit.Inputf("it would take %d lines, and a chart has room for %d series; change --against, or keep fewer rows", len(all), mostLines)
	}
	return v.chart(all), nil
}

func (v *benchView) setAxis(rows []timing) error {
	rows = slices.DeleteFunc(slices.Clone(rows), func(m timing) bool { return m.baseline != "" })
	lacks := func(lack func(timing) bool) bool { return len(rows) == 0 || slices.ContainsFunc(rows, lack) }
	switch v.against {
	case Workers:
		v.x, v.place = axis{label: "Workers", whole: true, atPoints: true}, func(m timing) float64 { return m.workers }
	case Halo:
		if lacks(func(m timing) bool { return m.halo == 0 || !m.hasRate }) {
			return exit.Inputf("--against halo needs a halo and cells_per_second in each row")
		}
		v.x = axis{label: "Halo depth", whole: true, atPoints: true, log: true}
		v.place = func(m timing) float64 { return m.halo }
	case Tile:
		if lacks(func(m timing) bool { return min(m.tile.width, m.tile.height) == 0 || !m.hasRate }) {
			return exit.Inputf("--against tile needs a tile_width, tile_height and cells_per_second in each row; measure them with bench --tile")
		}
		v.setTileAxis(rows)
	}
	v.left, v.right = 1, 1
	for i, m := range rows {
		if x := v.place(m); i == 0 && v.against != Workers {
			v.left, v.right = x, x
		} else {
			v.left, v.right = min(v.left, x), max(v.right, x)
		}
	}
	return nil
}

// setTileAxis lines the tiles up by width, and then by height.
func (v *benchView) setTileAxis(rows []timing) {
	slices.SortFunc(rows, func(a, b timing) int {
		return cmp.Or(cmp.Compare(a.tile.width, b.tile.width), cmp.Compare(a.tile.height, b.tile.height))
	})
	places := map[tileShape]float64{}
	v.x, v.place = axis{label: "Tile (cells)"}, func(m timing) float64 { return places[m.tile] }
	for _, m := range rows {
		if places[m.tile] == 0 {
			v.x.names = append(v.x.names, m.tile.String())
			places[m.tile] = float64(len(v.x.names))
		}
	}
}

func (v *benchView) chart(all []*series) *Chart {
	engine := slices.DeleteFunc(slices.Clone(all), func(s *series) bool { return s.baseline != "" })
	title, scaling := "Speedup", panel{x: v.x, y: axis{label: "Speedup over one worker", fromZero: true}}
	if v.efficiency {
		title, scaling.y.label = "Efficiency", "Efficiency (speedup ÷ workers)"
	}
	rates := panel{x: v.x, y: axis{label: "Billion cell updates a second", fromZero: true}}
	several := false // workers, in some row
	for appearance, s := range all {
		name := strings.TrimSpace(s.baseline + " baseline " + s.traits[sizeTrait])
		if s.baseline == "" {
			name = cmp.Or(describe(s, engine, false), fmt.Sprint("series ", appearance+1))
			if len(engine) == 1 {
				name = "measured"
			}
			scaling.lines = append(scaling.lines, line{name: name, appearance: appearance, points: v.scalingPoints(s)})
			several = several || s.rows[0].workers > 1
		}
		if l := v.rateLine(s); l.points != nil {
			l.name, l.appearance = name, appearance
			rates.lines = append(rates.lines, l)
		}
	}
	if v.efficiency {
		scaling.lines = append(scaling.lines, line{name: "ideal", kind: guide, points: []point{{x: v.left, y: 1}, {x: v.right, y: 1}}})
	} else if v.against == Workers {
		scaling.lines = append(scaling.lines, line{name: "ideal", kind: guide, points: []point{{x: 1, y: 1}, {x: v.right, y: v.right}}})
	}

	// Each speedup is relative to its own halo and tile, so only rates compare those.
	c := &Chart{hollow: "more workers than CPUs,\nor than the torus feeds"}
	switch {
	case v.against == Workers && len(rates.lines) > 1:
		c.panels = []panel{scaling, rates}
	case v.against == Workers:
		c.panels = []panel{scaling}
	case several || v.efficiency:
		title, c.panels = fmt.Sprintf("Rate and %s against %s", strings.ToLower(title), v.against), []panel{rates, scaling}
	default:
		title, c.panels = fmt.Sprint("Rate against ", v.against), []panel{rates}
	}
	if c.title = title; len(engine) > 0 {
		c.title = strings.TrimSuffix(title+": "+describe(engine[0], engine, true), ": ")
	}
	return c
}

func (v *benchView) scalingPoints(s *series) (points []point) {
	for _, m := range s.rows {
		y := m.speedup
		if v.efficiency {
			y /= m.workers
		}
		points = append(points, m.at(v.place(m), y))
	}
	sortByX(points)
	return points
}

func (v *benchView) rateLine(s *series) (l line) {
	for _, m := range s.rows {
		switch y := m.rate / 1e9; {
		case !m.hasRate:
		case s.baseline != "" && v.against != Workers: // it has no place on the axis, and so is a horizontal line
			l.kind, l.points = curve, []point{{x: v.left, y: y}, {x: v.right, y: y}}
		default:
			l.points = append(l.points, m.at(v.place(m), y))
		}
	}
	sortByX(l.points)
	return l
}
