package tiles

import (
	"github.com/lifebatch/lifebatch/internal/engine/blockstep"
	"github.com/lifebatch/lifebatch/internal/kernel"
)

// A workspace is what one worker needs to step a tile.
type workspace struct {
	*layout
	blockstep.Patch
	tally
	denseSpace
	pass  *pass
	board *kernel.Board
	own   blockstep.Frame // the tile's blocks

	tile           *tile
	occupied, halo blockstep.Bitmap // for a fresh pass: the live blocks, and all that may be stepped
	counter
}

func newWorkspace(e *Engine) *workspace {
	w := &workspace{layout: &e.layout, pass: &e.pass, board: e.options.Kernel.NewBoard(e.rule), own: e.within(0)}
	w.Init(w.board, w.load)
	w.halo.AddFrame(w.within(LongestPass))
	w.threshold = w.denseThreshold()
	return w
}

// stepTile makes a tile's next content.
func (w *workspace) stepTile(t *tile) {
	w.tile, w.counter, t.next.densePasses = t, counter{}, 0
	w.Begin()
	w.findAwake()
	for done, total := 0, w.pass.generations; done < total && w.Awake.Rows != 0; {
		if w.shouldGoDense(done) {
			w.finishDensely(done)
			break
		}
		w.stepBlocks(done)
		done += step
	}
	w.report(w.pass.generations, w.change)
	w.store(t)
}

// stepBlocks takes the step that follows so many generations of the pass.
func (w *workspace) stepBlocks(done int) {
	left := w.pass.generations - done
	// Cells further out than this can no longer reach the tile, or wake its blocks.
	within, generations := w.within(left), min(left, step)
	if w.pass.counting {
		w.blocks += w.stepCounting(within, done, generations)
	} else {
		w.blocks += len(w.StepAwake(within, generations, nil))
	}
}

// findAwake gathers what the tile and its neighbours know of the blocks on the board.
func (w *workspace) findAwake() {
	w.occupied.Clear()
	for which, t := range w.tile.near {
		if t == nil || !w.pass.fresh && t.now.reach>>(2*middle-which)&1 == 0 {
			continue
		}
		column, top := which%3-1, ring+(which/3-1)*w.height
		for y, r := range t.now.rows.all {
			if w.pass.fresh {
				w.occupied.AddRow(top+y, w.onBoard(r.present, column))
			} else {
				w.Awake.AddRow(top+y, w.onBoard(r.awake, column))
			}
		}
	}
	w.Awake.AddNear(&w.occupied, &w.halo)
}

// load copies some blocks of a row to both copies on the board.
func (w *workspace) load(y int, blocks uint64) {
	w.Loaded.AddRow(y, blocks)
	near, height := w.tile.near[3:6], y-ring
	if height < 0 {
		near, height = w.tile.near[:3], height+w.height
	} else if height >= w.height {
		near, height = w.tile.near[6:], height-w.height
	}
	for i, t := range near {
		if t == nil || !t.now.rows.has(height) {
			continue
		}
		r, left := t.now.rows.at(height), ring+(i-1)*w.width
		live := blocks & w.onBoard(r.present, i-1)
		for blocks &^= live; live != 0; live &= live - 1 {
			x := blockstep.Lowest(live)
			place, cells := kernel.PlaceOf(x, y), *r.at(x - left) // a copy needs no call to move
			*w.board.Block(0, place) = cells
			*w.board.Block(1, place) = cells
		}
	}
	for ; blocks != 0; blocks &= blocks - 1 {
		place := kernel.PlaceOf(blockstep.Lowest(blocks), y)
		*w.board.Block(0, place) = kernel.Block{}
		*w.board.Block(1, place) = kernel.Block{}
	}
}
