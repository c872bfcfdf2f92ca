package chart

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/base/units"
	"github.com/lifebatch/lifebatch/internal/batch/sweep"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
)

// readSweep works densities out from populations, which a spreadsheet does not round.
func readSweep(t *table, options Options) (*Chart, error) {
	var summary sweep.Summary
	for range t.rows("width", "height", "soup", "population") {
		width, height, soup, population := t.whole("width"), t.whole("height"), t.real("soup"), t.whole("population")
		switch {
		case min(width, height) < 1 || max(width, height) > cells.MaxSide:
			t.fail("no torus is %.0fx%.0f", width, height)
		case soup > 1:
			t.fail("soup is %v, not a density from 0 to 1", soup)
		case population > width*height:
			t.fail("population %.0f does not fit on %.0fx%.0f", population, width, height)
		case t.has("period") && t.filled("settled_at") != t.filled("period"):
			t.fail("only one of settled_at and period is given; the row may be cut short")
		}
		outcome := sweep.Outcome{Population: int64(population)}
		if t.filled("settled_at") {
			// Which period it was does not matter here.
			outcome.Generation, outcome.Period = int64(min(t.whole("settled_at"), 1<<62)), 1
		}
		summary.Add(sweep.Class{Size: units.Size{Width: int(width), Height: int(height)}, Density: soup}, outcome)
	}
	if t.err != nil {
		return nil, t.err
	}
	return sweepChart(summary.Groups, options.Against)
}

// A view draws groups against one variable, with a line for each value of the other.
type view struct {
	x     axis
	place func(*sweep.Group) float64
	name  func(*sweep.Group) string
}

func chooseView(groups []*sweep.Group, against Variable) view {
	sizes, soups, square := map[units.Size]bool{}, map[float64]bool{}, true
	for _, g := range groups {
		sizes[g.Size], soups[g.Density] = true, true
		square = square && g.Size.Width == g.Size.Height
	}
	if against == Soup || against == "" && len(soups) >= len(sizes) {
		return view{
			x:     axis{label: "Starting density"},
			place: func(g *sweep.Group) float64 { return g.Density },
			name:  func(g *sweep.Group) string { return fmt.Sprintf("%d×%d", g.Size.Width, g.Size.Height) },
		}
	}
	v := view{
		x:     axis{label: "Side of the torus (cells)", whole: true, atPoints: true},
		place: side,
		name:  func(g *sweep.Group) string { return fmt.Sprintf("starting density %v", g.Density) },
	}
	if !square {
		v.x = axis{label: "Square root of the torus's area (cells)"}
	}
	return v
}

func side(g *sweep.Group) float64 { return math.Sqrt(float64(g.Size.Width) * float64(g.Size.Height)) }

func sweepChart(groups []*sweep.Group, against Variable) (*Chart, error) {
	slices.SortFunc(groups, func(a, b *sweep.Group) int {
		return cmp.Or(cmp.Compare(side(a), side(b)), cmp.Compare(a.Size.Width, b.Size.Width), cmp.Compare(a.Density, b.Density))
	})
	v := chooseView(groups, against)
	var names []string
	members := map[string][]*sweep.Group{}
	for _, g := range groups {
		name := v.name(g)
		if members[name] == nil {
			names = append(names, name)
		}
		members[name] = append(members[name], g)
	}
	if len(names) > mostLines {
		return nil, exit.Inputf("it would take %d lines, and a chart has room for %d; change --against, or keep fewer rows", len(names), mostLines)
	}

	densities := panel{x: v.x, y: axis{label: "Final density"}}
	times := panel{x: v.x, y: axis{label: "Settling time (generations)", fromZero: true}}
	for look, name := range names {
		density, time := line{name: name, look: look}, line{name: name, look: look}
		median := line{name: "median", kind: dotted, look: look}
		for _, g := range members[name] {
			x := v.place(g)
			density.points = append(density.points, meanPoint(x, g.FinalDensity))
			if g.SettledAt.Count > 0 {
				at := meanPoint(x, g.SettledAt)
				at.hollow = g.SettledAt.Count < g.Soups()
				time.points = append(time.points, at)
			}
			if y := g.MedianSettledAt(); !math.IsNaN(y) {
				median.points = append(median.points, point{x: x, y: y})
			}
		}
		densities.lines = append(densities.lines, density)
		if time.points != nil {
			times.lines = append(times.lines, time, median)
		}
	}

	c := &Chart{title: "Soups: means with standard errors", panels: []panel{densities}, hollow: "too low: leaves out soups\nthat had not settled"}
	if times.lines != nil {
		c.panels = append(c.panels, times)
	} else {
		c.Notes = append(c.Notes, "no soup has a settled_at, so settling time is not drawn; sweep gives it with --until-stable")
	}
	return c, nil
}

func meanPoint(x float64, sample sweep.Sample) point {
	at := point{x: x, y: sample.Mean()}
	if bar := sample.StandardError(); !math.IsNaN(bar) {
		at.below, at.above = bar, bar
	}
	return at
}
