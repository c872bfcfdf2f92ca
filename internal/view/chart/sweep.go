package chart

import (
	"cmp"
	"math"
	"slices"

	"github.com/lifebatch/lifebatch/internal/base/exit"
)

func sweepChart(groups []*group, against Variable) (*Chart, error) {
	slices.SortStableFunc(groups, func(a, b *group) int {
		return cmp.Or(cmp.Compare(a.side(), b.side()), cmp.Compare(a.size.Width, b.size.Width), cmp.Compare(a.density, b.density))
	})
	v := chooseView(groups, against)
	var names []string
	members := map[string][]*group{}
	for _, g := range groups {
		name := g.name(v.others)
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
		density, time := line{name: name, kind: v.kind, banded: v.banded, appearance: appearance}, line{name: name, kind: v.kind, appearance: appearance}
		if v.ranked {
			density.kind, density.banded, time.kind = curve, true, scattered
		}
		median := line{name: "median", kind: dotted, appearance: appearance}
		for x, g := range v.arrange(members[name]) {
			density.points = append(density.points, g.finalDensity.at(x))
			if g.settledAt.count > 0 {
				at := g.settledAt.at(x)
				at.hollow = g.settledAt.count < g.finalDensity.count
				time.points = append(time.points, at)
			}
			if !math.IsNaN(g.medianSettledAt) && time.kind != scattered {
				median.points = append(median.points, point{x: x, y: g.medianSettledAt})
			}
		}
		densities.lines = append(densities.lines, density)
		if time.points != nil {
			times.lines = append(times.lines, time)
		}
		if time.points != nil && time.kind != scattered {
			times.lines = append(times.lines, median)
		}
	}

	c := &Chart{title: "Soups: means with standard errors", panels: []panel{densities}, hollow: "too low: leaves out soups\nthat had not settled"}
	if times.lines != nil {
		c.panels = append(c.panels, times)
	} else if !slices.ContainsFunc(groups, func(g *group) bool { return g.updateRate < 1 || g.noise > 0 }) {
		c.Notes = append(c.Notes, "no soup has a settled_at, so settling time is not drawn; sweep gives it with --until-stable")
	}
	return c, nil
}
