package tiles

import (
	"unsafe"

	"github.com/lifebatch/lifebatch/internal/base/integer"
	"github.com/lifebatch/lifebatch/internal/engine/blockstep"
	"github.com/lifebatch/lifebatch/internal/kernel"
)

// If much of a tile is awake, it is cheaper to step it densely: every cell of it. Its
// blocks and those of its halo then go by way of plain rows to the board's dense
// layout, and back. That does not tell which are awake, so now and then the last
// step of the pass is taken by blocks; in between, all count as awake.

// A denseSpace is the part of a workspace that is for dense stepping.
type denseSpace struct {
	threshold int                // the awake blocks above which a tile is stepped densely
	plain     []kernel.PlainRows // the tile and its halo; nil until it is needed
}

const (
	plainStride     = len(kernel.PlainRows{}[0])
	firstOfHalo     = ring - haloBlocks // the board's column, and row, at which plain rows start
	leastDense      = 6 * step          // generations, which repay the change of layout
	mostDensePasses = 7                 // passes in a row that do not ask what is awake
)

// denseThreshold rests on measured costs, in units of a dense cell. Scalar work
// weighs more beside wider vectors, and less beside a slower rule.
func (w *workspace) denseThreshold() int {
	scalar := float64(w.board.Lanes()) / 8 / w.board.Slowdown()
	awake, dense := 2.3+1.4*scalar, 1.1+0.2*scalar
	return int(float64(w.within(LongestPass).Size()) * dense / awake)
}

// shouldGoDense is asked after so many generations of the pass. The first step sorts
// out what a fresh pass or a dense neighbour only guessed to be awake.
func (w *workspace) shouldGoDense(done int) bool {
	switch {
	case done > step || w.pass.generations-done < leastDense:
		return false
	case done == 0 && w.pass.fresh:
		return w.tile.now.densePasses > 0
	}
	return w.Awake.Count(w.own) > w.threshold
}

// finishDensely takes the tile through the rest of the pass.
func (w *workspace) finishDensely(done int) {
	end, densePasses := w.pass.generations, w.tile.now.densePasses
	if densePasses == 0 {
		end -= step
	}
	w.blocksToDense()
	w.stepDensely(done, end)
	w.Begin()
	w.Altered.AddFrame(w.own)
	w.blocks += w.threshold * (end - done) / step
	if densePasses > 0 {
		w.denseToBlocks(w.own)
		w.Awake.AddFrame(w.own)
		w.tile.next.densePasses = densePasses - 1
		return
	}
	w.denseToBlocks(w.within(side + step))
	w.Awake.AddFrame(w.within(step))
	w.stepBlocks(end)
	// The further a tile is above the threshold, the longer it will take to fall to it.
	w.tile.next.densePasses = min(max(mostDensePasses*(w.Awake.Count(w.own)-w.threshold)/w.threshold, 0), mostDensePasses)
}

func (w *workspace) stepDensely(done, end int) {
	own := kernel.Region{Left: haloBlocks * side, Top: haloBlocks * side, Width: w.width * side, Height: w.height * side}
	for generation := done + 1; generation <= end; generation++ {
		w.board.Step()
		wanted := w.pass.wanted[w.reported:]
		if w.pass.counting && (generation == end || len(wanted) > 0 && wanted[0] == generation) {
			w.change = w.board.Count(own) - w.tile.population
			w.report(generation, w.change)
		}
	}
}

func (w *workspace) blocksToDense() {
	if w.plain == nil {
		w.plain = make([]kernel.PlainRows, w.height+2*haloBlocks+1) // the last rounds the board up
	}
	all := w.within(LongestPass)
	for rows := all.Rows; rows != 0; rows &= rows - 1 {
		y := blockstep.Lowest(rows)
		w.load(y, all.Columns&^w.Loaded.Words[y])
		for x := 0; x < w.width+2*haloBlocks; x += kernel.ChunkBlocks {
			w.board.StoreChunk(w.Current, kernel.PlaceOf(firstOfHalo+x, y), &w.plain[y-firstOfHalo], x)
		}
	}
	strip := w.strip()
	w.board.Shape(strip.Size, integer.RoundUp((w.height+2*haloBlocks)*side, kernel.RowMultiple))
	w.board.Load(strip)
}

// denseToBlocks loads the blocks of a frame, and perhaps some to the east of it.
func (w *workspace) denseToBlocks(f blockstep.Frame) {
	w.board.Store(w.strip())
	for rows := f.Rows; rows != 0; rows &= rows - 1 {
		y := blockstep.Lowest(rows)
		for x := blockstep.Lowest(f.Columns); f.Columns>>x != 0; x += kernel.ChunkBlocks {
			w.board.LoadChunk(x, y, w.plainFrom((y - firstOfHalo) * side)[(x-firstOfHalo)*side/8:], plainStride)
		}
	}
	w.Loaded.AddFrame(f)
}

func (w *workspace) strip() kernel.Strip {
	return kernel.Strip{Size: integer.RoundUp((w.width+2*haloBlocks)*side/8, 8), RunAt: func(y int) kernel.Run {
		return kernel.RunOf(w.plainFrom(y), plainStride, len(w.plain)*side-y)
	}}
}

// plainFrom returns the plain rows from one of them on.
func (w *workspace) plainFrom(y int) []byte {
	return unsafe.Slice(&w.plain[0][0][0], len(w.plain)*side*plainStride)[y*plainStride:]
}
