package chart

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/base/units"
)

// A view draws groups against one variable, with a line for each value of the other.
type view struct {
	x     axis
	place func(*group) float64
	name  func(*group) string
}

func chooseView(groups []*group, against Variable) view {
	sizes, soups, square := map[units.Size]bool{}, map[float64]bool{}, true
	for _, g := range groups {
		sizes[g.size], soups[g.density] = true, true
		square = square && g.size.Width == g.size.Height
	}
	if against == Soup || against == "" && len(soups) >= len(sizes) {
		return view{
			x:     axis{label: "Starting density"},
			place: func(g *group) float64 { return g.density },
			name:  func(g *group) string { return fmt.Sprintf("%d×%d", g.size.Width, g.size.Height) },
		}
	}
	v := view{
		x:     axis{label: "Side of the torus (cells)", whole: true, atPoints: true},
		place: side,
		name:  func(g *group) string { return fmt.Sprintf("starting density %v", g.density) },
	}
	if !square {
		v.x = axis{label: "Square root of the torus's area (cells)"}
	}
	return v
}

func side(g *group) float64 { return math.Sqrt(g.area()) }

func sweepChart(groups []*group, against Variable) (*Chart, error) {
	slices.SortFunc(groups, func(a, b *group) int {
		return cmp.Or(cmp.Compare(side(a), side(b)), cmp.Compare(a.size.Width, b.size.Width), cmp.Compare(a.density, b.density))
	})
	v := chooseView(groups, against)
	var names []string
	members := map[string][]*group{}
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
	for appearance, name := range names {
		density, time := line{name: name, appearance: appearance}, line{name: name, appearance: appearance}
		median := line{name: "median", kind: dotted, appearance: appearance}
		for _, g := range members[name] {
			x := v.place(g)
			density.points = append(density.points, g.finalDensity.at(x))
			if g.settledAt.count > 0 {
				at := g.settledAt.at(x)
				at.hollow = g.settledAt.count < g.finalDensity.count
				time.points = append(time.points, at)
			}
			if !math.IsNaN(g.medianSettledAt) {
				median.points = append(median.points, point{x: x, y: g.medianSettledAt})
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
