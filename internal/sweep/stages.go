package sweep

import (
	"bytes"
	"os"

	"github.com/lifebatch/lifebatch/internal/cells"
	"github.com/lifebatch/lifebatch/internal/memory"
	"github.com/lifebatch/lifebatch/internal/ring"
	"github.com/lifebatch/lifebatch/internal/units"
)

const (
	// cellsPerWorker is the largest torus that gets one core. Soups side by side
	// never wait for each other, but past this size they leave the cache, and
	// take long enough to be worth finishing one by one.
	cellsPerWorker = 4096 * 4096

	// poolBytes allows for the buffers that a pool has whatever its torus.
	poolBytes = 2 << 20
)

// A stage is the soups [first, end), which are run so many at a time.
type stage struct {
	first, end int64
	lanes      int
}

// planStages joins neighbouring sizes that can run equally many at a time.
// Cores idle only at the end of a stage, and all small sizes make one.
func planStages(o *order, workers int, budget int64) (stages []stage) {
	for i, size := range o.Sizes {
		first := int64(i) * o.perSize
		lanes := lanesFor(size, workers, budget)
		if n := len(stages); n > 0 && stages[n-1].lanes == lanes {
			stages[n-1].end += o.perSize
		} else {
			stages = append(stages, stage{first, first + o.perSize, lanes})
		}
	}
	return stages
}

func lanesFor(size units.Size, workers int, budget int64) int {
	// A pool keeps earlier states in order to find where its torus settled.
	const copies = 3
	byMemory := budget / (copies*cells.Footprint(size.Width, size.Height) + poolBytes)
	byCores := int64(float64(workers) * min(cellsPerWorker/area(size), 1))
	return int(max(min(byMemory, byCores), 1))
}

// memoryBudget returns the bytes that this rank's soups may hold: its share of
// the machine, less the half that garbage may take. It is collective.
func memoryBudget(r ring.Ring) int64 {
	host, _ := os.Hostname() // nameless machines count as one, which errs on the safe side
	var neighbours int64
	for _, other := range r.Gather([]byte(host)) {
		if bytes.Equal(other, []byte(host)) {
			neighbours++
		}
	}
	return memory.Limit() / neighbours / 2
}
