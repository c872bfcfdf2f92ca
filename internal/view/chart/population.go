package chart

import (
	"cmp"
	"slices"

	"github.com/lifebatch/lifebatch/internal/base/exit"
)

func readPopulation(t *table, _ Options) (*Chart, error) {
	l := line{kind: curve}
	for range t.rows("generation", "population") {
		l.points = append(l.points, point{x: t.whole("generation"), y: t.whole("population")})
	}
	if t.err != nil {
		return nil, t.err
	}
	sortByX(l.points)
	for i, at := range l.points[1:] {
		// Past 2^53, neighbouring generations round to one float.
		if before := l.points[i]; at.x == before.x && at.y != before.y && at.x < 1<<53 {
			return nil, exit.Inputf("generation %.0f has two populations; plot one run at a time", at.x)
		}
	}
	const fewPoints = 40
	if len(l.points) <= fewPoints {
		l.kind = marked
	}
	return &Chart{title: "Population", panels: []panel{{
		x:     axis{label: "Generation", whole: true},
		y:     axis{label: "Population (live cells)", whole: true, fromZero: true},
		lines: []line{l},
	}}}, nil
}

func sortByX(points []point) {
	slices.SortStableFunc(points, func(a, b point) int { return cmp.Compare(a.x, b.x) })
}
