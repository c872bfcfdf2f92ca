package raster

import (
	"errors"
	"image"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/grid/edge"
	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
	"github.com/lifebatch/lifebatch/tile"
	"github.com/lifebatch/lifebatch/worker"
)

func TestTrackingEqualsLookingAfresh(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	for _, size := range []image.Point{{1, 1}, {5, 3000}, {70000, 2}, {2049, 129}, {3100, 333}} {
		// B1 spreads at the greatest speed, and B0 everywhere at once.
		for _, rule := range []string{"B3/S23", "B1/S", "B2/S", "B03/S23"} {
			torus := tiletest.Soup(size.X, size.Y, 0, 1)
			torus.SetRule(tiletest.Must(tile.ParseRule(rule)))
			for range 12 {
				torus.Set(-1-random.IntN(5), random.IntN(5), true)
			}
			pool, tracker := tiletest.Must(worker.New(torus, worker.Options{})), Track(torus)
			digest, start := torus.Digest(), tiletest.Must(tracker.Copy(1<<20))
			for i, steps := range []int64{1, 1, 2, 59, 1, 1, 70, 1100, 3, 1} {
				if i == 8 {
					if tracker.Restore(start); torus.Digest() != digest || torus.Generation() != 0 {
						t.Fatalf("%v under %s was not restored", size, rule)
					}
				}
				if err := pool.Run(t.Context(), torus.Generation()+steps); err != nil {
					t.Fatal(err)
				}
				region, block := Whole(torus).Sub(size.Div(3)), image.Pt(9, 5)
				if tracker.Box() != Track(torus).Box() || tracker.Population() != torus.Population() ||
					!slices.Equal(tracker.Shade(region, block).Pix, Shade(torus, region, block).Pix) {
					t.Fatalf("%v under %s: lost track at generation %d", size, rule, torus.Generation())
				}
			}
			pool.Close()
		}
	}
}

func TestTrackingSeesWhatNoiseBringsToLife(t *testing.T) {
	torus := tiletest.Soup(2100, 300, 0, 1)
	tracker := Track(tiletest.Must(torus, torus.SetChance(1, 1e-4, 1)))
	tracker.update()
	if err := worker.Run(t.Context(), torus, 1, worker.Options{}); err != nil {
		t.Fatal(err)
	}
	if got := tracker.Population(); got != torus.Population() || got == 0 {
		t.Errorf("it sees %d of %d cells", got, torus.Population())
	}
}

func TestOnlySectorsNearLifeAreRead(t *testing.T) {
	torus := tiletest.Glider(8192, 8192, 100, 20)
	torus.Set(8191, 8191, true)
	tracker := Track(torus)
	tracker.update()
	torus.SetGeneration(10)
	if got, want := tracker.withinReach(), []image.Point{{0, 0}, {7168, 0}, {0, 8128}, {7168, 8128}}; !slices.Equal(got, want) {
		t.Errorf("it would read %v, want %v", got, want)
	}
}

func TestCopyStaysWithinItsRoom(t *testing.T) {
	tracker := Track(tiletest.Soup(128, 100, 1, 1))
	if _, err := tracker.Copy(1600); err != nil {
		t.Error(err)
	}
	if _, err := tracker.Copy(1599); !errors.Is(err, exit.ErrInput) {
		t.Errorf("got %v", err)
	}
}

func TestTrackingFollowsCellsAcrossEveryEdge(t *testing.T) {
	for _, edges := range []string{"P2100,300", "T2100+1000,300", "T2100,300-150", "K2100*,300", "K2100,300*", "C2100,300", "S1100"} {
		_, width, height, _ := edge.Parse(edges)
		torus := tiletest.Soup(width, height, 0, 1)
		torus.SetRule(tiletest.Must(tile.ParseRule("B1/S")))
		if err := torus.SetEdges(edges); err != nil {
			t.Fatal(err)
		}
		torus.Set(200, 1, true)
		torus.Set(1, 20, true)
		tracker := Track(torus)
		for _, to := range []int64{0, 1, 2, 3, 9} {
			if err := worker.Run(t.Context(), torus, to, worker.Options{}); err != nil {
				t.Fatal(err)
			}
			if tracker.Box() != Track(torus).Box() || tracker.Population() != torus.Population() {
				t.Fatalf("%s: lost track at generation %d", edges, to)
			}
		}
	}
}
