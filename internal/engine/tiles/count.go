package tiles

import (
	"github.com/lifebatch/lifebatch/internal/engine/blockstep"
	"github.com/lifebatch/lifebatch/internal/kernel"
)

// A counter follows a tile's population through a pass, from the blocks that are
// stepped. That is right if the sleeping ones keep theirs all through a step, so a
// block that does not, such as one with half a blinker, is kept awake.
type counter struct {
	change   int64 // since the pass began
	reported int   // of the wanted generations
}

// report gives a change to the wanted generations that have none yet, up to some one.
func (w *workspace) report(generation int, change int64) {
	for wanted := w.pass.wanted; w.reported < len(wanted) && wanted[w.reported] <= generation; w.reported++ {
		w.changes[w.reported] += change
	}
}

// stepCounting is StepAwake for a pass that counts. It returns how many blocks it stepped.
func (w *workspace) stepCounting(within blockstep.Frame, done, generations int) int {
	const columns = 1<<side - 1
	var changes [step]int
	stepped := w.StepAwake(within, generations, func(batch []kernel.Place) {
		for lane, place := range batch {
			x, y := place.XY()
			if w.own.Columns>>x&(w.own.Rows>>y)&1 == 0 {
				continue
			}
			before, varies := w.board.CountBlock(lane, 0, columns, side), 0
			for i := range generations {
				change := w.board.CountBlock(lane, i+1, columns, side) - before
				changes[i], varies = changes[i]+change, varies|change
			}
			if varies != 0 {
				w.Awake.AddRow(y, 1<<x)
			}
		}
	})
	for i, change := range changes[:generations] {
		w.report(done+i+1, w.change+int64(change))
	}
	w.change += int64(changes[generations-1])
	return len(stepped)
}
