package object_test

import (
	"slices"
	"testing"

	"github.com/lifebatch/lifebatch/internal/grid/object"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/grid/rule"
	"github.com/lifebatch/lifebatch/internal/reference/naive"
	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
	"github.com/lifebatch/lifebatch/tile"
)

func TestBothSteppersAgreeWithNaive(t *testing.T) {
	const width, height = 100, 70
	for seed, name := range []string{"B3/S23", "B36/S0235678", "B2n3-q/S2-a3i4", "B1e2-a8/S1c4", "B3678/S34678"} {
		torus := tiletest.WithEdges(tiletest.Soup(width, height, 0.1+0.15*float64(seed), uint64(seed)), "dead")
		torus.SetRule(tiletest.Must(tile.ParseRule(name)))
		listed := func() (cells object.Shape) {
			for i := range width * height {
				if torus.Alive(i%width, i/width) {
					cells = append(cells, plane.Point{X: int64(i % width), Y: int64(i / width)})
				}
			}
			return cells
		}
		list, squares := object.StepBothWays(tiletest.Must(rule.Parse(name)), listed(), plane.Rect{Width: width, Height: height})
		board := naive.From(torus)
		board.Step(1)
		board.CopyTo(torus)
		if want := listed(); !slices.Equal(list, want) || !slices.Equal(squares, want) {
			t.Errorf("%s: a list of %d cells and squares of %d, want %d", name, len(list), len(squares), len(want))
		}
	}
}
