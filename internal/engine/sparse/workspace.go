package sparse

import (
	"image"

	"github.com/lifebatch/lifebatch/internal/base/integer"
	"github.com/lifebatch/lifebatch/internal/engine/blockstep"
	"github.com/lifebatch/lifebatch/internal/engine/dense"
	"github.com/lifebatch/lifebatch/internal/grid/edge"
	"github.com/lifebatch/lifebatch/internal/kernel"
)

// A workspace is what one worker needs to step a tile.
type workspace struct {
	*Stepper
	dense.Workspace
	blockstep.Patch
	tally tally

	area image.Rectangle // of the tile on the board
	own  blockstep.Frame // its blocks

	dead     blockstep.Frame // the rows of blocks beyond dead edges, and the columns
	unfenced blockstep.Frame // the blocks whose windows do not cross them

	occupied, unknown blockstep.Bitmap // for guessing what is awake

	chunk [side * kernel.ChunkReads]byte // on its way to the board
	rows  kernel.PlainRows               // on their way back to the grid

	fences [kernel.MostLanes]kernel.Fence // of a batch
}

// stepTile takes a tile through the pass, by whichever way is cheaper.
func (w *workspace) stepTile(t *tile) {
	w.begin(t.area)
	guessed := w.findAwake()
	w.withdrawCounts(t)
	generations := w.pass.generations
	blocks, denseCost := w.Awake.Count(w.within(w.halo/2)), w.costOfDense(t.area, generations)
	if guessed && !w.pass.liveIsAwake && w.costOfPass(blocks, generations) > denseCost {
		blocks = w.sampleAwake(false)
		w.begin(t.area)
		w.findAwake()
	}

	t.next.awake.clear()
	if t.next.unknown = w.costOfPass(blocks, generations) > denseCost; t.next.unknown {
		t.denseTile(&w.layout).Step(&w.Workspace, generations, w.pass.wanted, w.tally.wanted[:])
		t.changed = t.area
		t.counts.forget()
		w.tally.charge(t.area.Dx()*t.area.Dy(), denseCost)
	} else {
		w.stepSparsely(t)
	}
	w.depositCounts(t)
	w.tally.changed = w.tally.changed || !t.changed.Empty()
}

// begin gives the board to an area, none of whose blocks is loaded or awake.
func (w *workspace) begin(area image.Rectangle) {
	w.area = area
	w.findDeadEdges()
	w.own = w.within(0)
	w.Begin()
}

// within returns the blocks that have cells in the tile, or no further from it than depth.
// Those beyond a dead edge are left out.
func (w *workspace) within(depth int) blockstep.Frame {
	f := blockstep.FrameOf(image.Rectangle{Max: w.area.Size()}.Inset(-depth))
	return blockstep.Frame{Rows: f.Rows &^ w.dead.Rows, Columns: f.Columns &^ w.dead.Columns}
}

// findAwake gathers what the tiles know of the blocks on the board. Where one
// does not know, it guesses all that are near live cells, and says so.
func (w *workspace) findAwake() (guessed bool) {
	w.unknown.Clear()
	if w.pass.fresh {
		w.unknown.AddFrame(w.within(w.halo))
	} else {
		w.eachNear(w.area, func(i int, seen edge.Piece) {
			if t := &w.tiles[i]; t.now.unknown {
				w.unknown.AddFrame(w.frameOf(seen.Place(t.area)))
			} else if !t.now.awake.box.Empty() {
				w.addSeen(&w.Awake, t, &t.now.awake, seen)
			}
		})
	}
	switch {
	case w.unknown.Rows == 0:
		return false
	case w.grid.Rule().HasB0():
		w.Awake.AddNear(&w.unknown, &w.unknown)
	default:
		w.occupied.Clear()
		w.eachNear(w.area, func(i int, seen edge.Piece) { w.addSeen(&w.occupied, &w.tiles[i], &w.tiles[i].now.occupied, seen) })
		w.Awake.AddNear(&w.occupied, &w.unknown)
	}
	return w.unknown.Count(w.own) > w.own.Size()/2
}

func (w *workspace) stepSparsely(t *tile) {
	total, wanted, blocks := w.pass.generations, w.pass.wanted, 0
	for done := 0; done < total && (w.Awake.Rows != 0 || len(wanted) > 0); done += Step {
		generations := min(total-done, Step)
		counted := len(wanted) > 0 && wanted[0] <= done+generations
		var counts *blockCounts
		if counted {
			counts = w.recount(t)
		} else if w.counting {
			t.counts.markStale(t.area, &w.Awake, w.own)
		}
		// Cells further out than this can no longer reach the tile, or the edge of its next halo.
		blocks += len(w.stepBlocks(w.within(total-done), generations, counts))
		for ; len(wanted) > 0 && wanted[0] <= done+generations; wanted = wanted[1:] {
			w.tally.wanted[len(w.pass.wanted)-len(wanted)] += t.counts.totals[phaseOf(wanted[0])]
		}
	}
	t.next.awake.addBitmap(&w.Awake, w.own)
	w.store(t)
	blocks = integer.CeilDiv(blocks, integer.CeilDiv(total, Step))
	w.tally.charge(min(blocks*side*side, t.area.Dx()*t.area.Dy()), w.costOfPass(blocks, total))
}

// stepBlocks steps the blocks of a frame that are awake, and returns them. If counts
// is not nil, the tile's own blocks are counted in it.
func (w *workspace) stepBlocks(within blockstep.Frame, generations int, counts *blockCounts) []kernel.Place {
	if counts == nil {
		return w.StepAwake(within, generations, nil)
	}
	return w.StepAwake(within, generations, func(batch []kernel.Place) { w.countBatch(counts, batch, generations) })
}
