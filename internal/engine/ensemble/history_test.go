package ensemble

import (
	"slices"
	"testing"

	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/kernel"
	"github.com/lifebatch/lifebatch/internal/reference/naive"
	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
	"github.com/lifebatch/lifebatch/tile"
)

func TestHistoriesAreNaives(t *testing.T) {
	for _, c := range []struct {
		width, height int
		edges         string
		goal          Goal
		every         int64
	}{
		{8, 8, "wrap", Goal{To: 40, UntilStable: true}, 1},
		{7, 5, "wrap", Goal{To: 41}, 1},
		{5, 6, "dead", Goal{To: 60}, 7},
		{9, 3, "K9*,3", Goal{To: 30, UntilStable: true}, 3},
		{35, 17, "wrap", Goal{To: 2}, 1},
		{1, 1, "wrap", Goal{To: 0}, 1},
	} {
		const soups = 600 // more than any kernel has slots
		soup := func(seed int64) *tile.Torus {
			return tiletest.WithEdges(tiletest.Soup(c.width, c.height, []float64{0.4, 0.2, 1}[seed%3], uint64(seed)), c.edges)
		}
		populations := make([][]uint64, soups)
		for seed := range populations {
			torus := soup(int64(seed))
			for board := naive.From(torus); int64(len(populations[seed])) <= c.goal.To; board.Step(1) {
				board.CopyTo(torus)
				populations[seed] = append(populations[seed], uint64(torus.Population()))
			}
		}
		for _, name := range kernel.Names() {
			e, known := New(tiletest.Must(kernel.Choose(name)), (*cells.Grid)(soup(0)), c.goal), 0
			e.Record(func(after int64) int64 { return after + c.every })
			for added := int64(0); added < soups || e.Len() > 0; {
				for ; added < soups && !e.IsFull(); added++ {
					e.Add(added, (*cells.Grid)(soup(added)))
				}
				for _, result := range slices.DeleteFunc(e.Run(nil), func(r Result) bool { return !r.Known }) {
					var want []uint64
					for generation := range result.Generation + max(result.Period, 1) {
						if generation%c.every == 0 || generation >= result.Generation {
							want = append(want, populations[result.ID][generation])
						}
					}
					if known++; !slices.Equal(e.AppendHistory(nil, result), want) {
						t.Fatalf("%s, %+v: %+v has %v, want %v", name, c, result, e.AppendHistory(nil, result), want)
					}
				}
			}
			if e.Close(); known < soups/2 {
				t.Errorf("%s, %+v: only %d results were known", name, c, known)
			}
		}
	}
}
