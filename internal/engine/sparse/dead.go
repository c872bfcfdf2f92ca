package sparse

import (
	"image"

	"github.com/lifebatch/lifebatch/internal/engine/blockstep"
	"github.com/lifebatch/lifebatch/internal/grid/edge"
	"github.com/lifebatch/lifebatch/internal/kernel"
)

// Blocks beyond a dead edge are loaded empty and never stepped. Those whose windows
// cross it are stepped with a [kernel.Fence], which kills what is born beyond it.

// findDeadEdges notes which of the board's blocks are dead for ever, and which need a fence.
func (w *workspace) findDeadEdges() {
	if w.grid.Topology() != edge.Dead {
		return
	}
	const depth = side - 1 + kernel.BlockMargin // the furthest that a window reaches from a cell of its block
	whole := w.grid.Paving().Whole()
	inside := w.frameOf(whole)
	w.dead, w.unfenced = blockstep.Frame{Rows: ^inside.Rows, Columns: ^inside.Columns}, blockstep.Frame{}
	if whole.Dx() > 2*depth && whole.Dy() > 2*depth {
		w.unfenced = w.frameOf(whole.Inset(depth))
	}
}

// fencesOf returns the fences for a batch of blocks.
func (w *workspace) fencesOf(batch []kernel.Place) []kernel.Fence {
	fences, whole := w.fences[:0], w.grid.Paving().Whole().Sub(w.area.Min)
	for lane, place := range batch {
		if x, y := place.XY(); w.unfenced.Columns>>x&(w.unfenced.Rows>>y)&1 == 0 {
			fences = append(fences, kernel.FenceOf(lane, whole.Sub(image.Pt(x-ring, y-ring).Mul(side))))
		}
	}
	return fences
}
