package tile_test

import (
	"errors"
	"image"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
	"github.com/lifebatch/lifebatch/tile"
)

func TestClonePasteAndCellsAgreeWithSingleCells(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for trial := range uint64(200) {
		side := func() int { return 1 + random.IntN([]int{4, 70, 200}[random.IntN(3)]) }
		torus, pattern := tiletest.Soup(side(), side(), 0.2, trial), tiletest.Soup(side(), side(), 0.05, trial)
		tiletest.WithEdges(torus, "dead").SetGeneration(7)
		torus.SetRule(tiletest.Must(tile.ParseRule("B36/S23")))
		if trial%10 == 0 {
			pattern = torus
		}
		x, y := random.IntN(600)-300, random.IntN(600)-300

		want, digest := torus.Clone(), torus.Digest()
		if want.Digest() != digest || want.Rule() != torus.Rule() || want.Edges() != torus.Edges() || want.Generation() != 7 {
			t.Fatalf("trial %d: the clone differs", trial)
		}
		for dy := range pattern.Height() {
			for dx := range pattern.Width() {
				want.Set(x+dx, y+dy, want.Alive(x+dx, y+dy) || pattern.Alive(dx, dy))
			}
		}
		if torus.Digest() != digest || torus.Equal(want) != (want.Digest() == digest) {
			t.Fatalf("trial %d: the clone shares its cells, or Equal is wrong", trial)
		}
		if torus.Paste(pattern, x, y); !torus.Equal(want) || torus.Digest() != want.Digest() {
			t.Fatalf("trial %d: Paste differs from Set", trial)
		}

		var got, alive []image.Point
		width, height := side(), side()
		for x, y := range torus.Cells(x, y, width, height) {
			got = append(got, image.Pt(x, y))
		}
		for dy := range min(height, torus.Height()) {
			for dx := range min(width, torus.Width()) {
				if torus.Alive(x+dx, y+dy) {
					alive = append(alive, image.Pt(x+dx, y+dy))
				}
			}
		}
		if !slices.Equal(got, alive) {
			t.Fatalf("trial %d: Cells yields %v, want %v", trial, got, alive)
		}
	}
}

func TestEmptyToriOfTwoSizesDiffer(t *testing.T) {
	if tiletest.Soup(3, 4, 0, 0).Equal(tiletest.Soup(4, 4, 0, 0)) {
		t.Error("they are equal")
	}
}

func TestPastePastThePlanesLimitChangesNothing(t *testing.T) {
	p := tile.NewPlane()
	p.Set(0, 0, true)
	p.Set(1, 0, true)
	before := p.Clone()
	if err := p.Paste(p, 1<<60, 0); !errors.Is(err, tile.ErrRange) || !p.Equal(before) {
		t.Errorf("got %v and %v cells", err, p.Population())
	}
}
