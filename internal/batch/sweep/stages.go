package sweep

import (
	"github.com/lifebatch/lifebatch/internal/base/units"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/edge"
)

const (
	// cellsPerWorker is the largest torus that gets one core. Soups side by side
	// never wait for each other, but past this size they leave the cache, and
	// take long enough to be worth finishing one by one.
	cellsPerWorker = 4096 * 4096

	// runnerBytes allows for a pool's buffers and garbage, whatever its torus.
	runnerBytes = 4 << 20
)

// A stage is the soups [first, end), which are run so many at a time.
type stage struct {
	first, end int64
	runners    int
}

// planStages joins neighbouring sizes that can run equally many at a time.
// Cores idle only at the end of a stage, and all small sizes make one.
// Each runner takes so many extra bytes of the budget, whatever the size.
func planStages(o *order, workers int, budget, extra int64) (stages []stage) {
	for i, size := range o.Sizes {
		first := int64(i) * o.perSize
		runners := runnersFor(size, o.Topology, workers, budget, extra)
		if n := len(stages); n > 0 && stages[n-1].runners == runners {
			stages[n-1].end += o.perSize
		} else {
			stages = append(stages, stage{first, first + o.perSize, runners})
		}
	}
	return stages
}

func runnersFor(size units.Size, topology edge.Topology, workers int, budget, extra int64) int {
	// To find where its torus settled, a pool keeps earlier states: several of a
	// small torus, and a few compressed ones of a large.
	torus := cells.FootprintWith(size.Width, size.Height, topology)
	byMemory := budget / (3*torus + min(6*torus, 32<<20) + runnerBytes + extra)
	byCores := int64(float64(workers) * min(cellsPerWorker/area(size), 1))
	return int(max(min(byMemory, byCores), 1))
}
