package bench

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/comm/commtest"
	"github.com/lifebatch/lifebatch/internal/reference/naive"
	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
	"github.com/lifebatch/lifebatch/tile"
	"github.com/lifebatch/lifebatch/worker"
)

func TestTilesAreReportedAsUsed(t *testing.T) {
	options := Options{Sizes: []Size{{1100, 50}}, Workers: []int{3}, Halos: []int{4}, Repeats: 1, Generations: 9}
	digest := naiveDigest(t, 1100, 50, 1, 9)
	for asked, used := range map[Size]Size{
		{320, 7}:     {384, 7}, // 320 would leave a last column of three words
		{256, 1}:     {384, 1},
		{600, 20}:    {640, 20},
		{9999, 9999}: {1100, 50},
	} {
		options.Tiles = []Size{asked}
		r := mustRun(t, options).Results[0]
		if (Size{r.TileWidth, r.TileHeight}) != used || r.TileAsked != fmt.Sprintf("%dx%d", asked.Width, asked.Height) || r.HaloAsked != "4" || r.Digest != digest {
			t.Errorf("%v: got %+v, want the tile %v", asked, r, used)
		}
	}
}

func TestAnyTileMatchesNaive(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	side := func(most int) int { return 1 + random.IntN(1+random.IntN(most)) }
	for range 40 {
		size, generations := Size{side(1500), side(120)}, side(70)
		edges := tiletest.RandomEdges(random, size.Width, size.Height)
		want := tiletest.WithEdges(tiletest.Soup(size.Width, size.Height, soupDensity, soupSeed), edges)
		board := naive.From(want)
		board.Step(generations)
		board.CopyTo(want)
		options := Options{
			Sizes: []Size{size}, Workers: []int{side(5)}, Halos: []int{0, side(100)}, Tiles: []Size{{side(1500), side(120)}, size},
			Repeats: 1, Generations: int64(generations),
			NewTorus: func(width, height int) (*tile.Torus, error) {
				torus, err := tile.New(width, height)
				return tiletest.WithEdges(torus, edges), err
			},
		}
		for _, r := range mustRun(t, options).Results {
			if r.Digest != want.Digest() {
				t.Fatalf("wrong cells: %+v", r)
			}
		}
	}
}

// Run fails unless they give the cells that the tuned tile does.
func TestTilesAreCutToTheBoard(t *testing.T) {
	for _, size := range []Size{{8192, 2048}, {1 << 20, 24}, {64, 1 << 18}} {
		options := Options{Sizes: []Size{size}, Workers: []int{1}, Halos: []int{0, 1, 64}, Tiles: []Size{size}, Repeats: 1, Generations: 3}
		for _, r := range mustRun(t, options).Results {
			if r.TileWidth*r.TileHeight >= size.Width*size.Height {
				t.Errorf("got %+v", r)
			}
		}
	}
}

func TestRanksShareATile(t *testing.T) {
	digest := naiveDigest(t, 512, 50, 1, 20)
	commtest.Run(3, func(ranks comm.Comm) {
		options := small()
		options.Sizes, options.Tiles = []Size{{512, 50}}, []Size{{256, 3}, {512, 50}}
		report, err := Run(t.Context(), onRing(ranks, options))
		if err != nil {
			t.Error(err)
			return
		}
		for _, r := range report.Results {
			if want := []int{3, 17}[r.Series-1]; r.TileHeight != want || r.Digest != digest {
				t.Errorf("got %+v, want tiles of %d rows", r, want)
			}
		}
	})
}

func TestTooManyTilesAreRefused(t *testing.T) {
	s := &session{ranks: comm.Solo{}}
	c := &timedCase{size: Size{1, 1<<31 - 2}, copies: 1}
	c.engine.Tile.X, c.engine.Tile.Y = 1, 1
	if err := s.checkTile(c); !errors.Is(err, worker.ErrOption) {
		t.Errorf("got %v", err)
	}
}
