package sparse

import (
	"image"
	"math/bits"

	"github.com/lifebatch/lifebatch/internal/engine/dense"
	"github.com/lifebatch/lifebatch/internal/grid/edge"
	"github.com/lifebatch/lifebatch/internal/kernel"
)

// A workspace is what one worker needs to step a tile.
type workspace struct {
	*Stepper
	dense.Workspace
	tally tally

	area    image.Rectangle // of the tile on the board
	own     frame           // its blocks
	current int             // the board's copy that has the present generation

	fenced   bool  // the edges are dead
	dead     frame // the rows of blocks beyond them, and the columns
	unfenced frame // the blocks whose windows do not cross them

	// A block that is loaded and not awake is the same in both copies.
	loaded, awake     bitmap
	altered           bitmap // includes every block that has changed in the pass
	listed            bitmap // those of the step under way
	occupied, unknown bitmap // for guessing what is awake

	chunk [side * kernel.ChunkReads]byte // on its way to the board
	rows  kernel.PlainRows               // on their way back to the grid

	// The blocks of a step, with room to fill up the last batch.
	places  [kernel.BlocksAcross*kernel.BlocksAcross + kernel.MostLanes]kernel.Place
	reaches [kernel.BlocksAcross*kernel.BlocksAcross + kernel.MostLanes]kernel.Reach
	fences  [kernel.MostLanes]kernel.Fence // of a batch
}

// stepTile takes a tile through the pass, by whichever way is cheaper.
func (w *workspace) stepTile(t *tile) {
	w.begin(t.area)
	guessed := w.findAwake()
	w.withdrawCounts(t)
	generations := w.pass.generations
	blocks, denseCost := w.awake.count(w.within(w.halo/2)), w.costOfDense(t.area, generations)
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
	w.area, w.current = area, 0
	w.findDeadEdges()
	w.own = w.within(0)
	w.loaded.clear()
	w.awake.clear()
	w.altered.clear()
}

// within returns the blocks that have cells in the tile, or no further from it than depth.
// Those beyond a dead edge are left out.
func (w *workspace) within(depth int) frame {
	f := frameOf(image.Rectangle{Max: w.area.Size()}.Inset(-depth))
	return frame{f.rows &^ w.dead.rows, f.columns &^ w.dead.columns}
}

// findAwake gathers what the tiles know of the blocks on the board. Where one
// does not know, it guesses all that are near live cells, and says so.
func (w *workspace) findAwake() (guessed bool) {
	w.unknown.clear()
	if w.pass.fresh {
		w.unknown.addFrame(w.within(w.halo))
	} else {
		w.eachNear(w.area, func(i int, seen edge.Piece) {
			if t := &w.tiles[i]; t.now.unknown {
				w.unknown.addFrame(w.frameOf(seen.Place(t.area)))
			} else if !t.now.awake.box.Empty() {
				w.addSeen(&w.awake, t, &t.now.awake, seen)
			}
		})
	}
	switch {
	case w.unknown.rows == 0:
		return false
	case w.grid.Rule().HasB0():
		w.awake.addNear(&w.unknown, &w.unknown)
	default:
		w.occupied.clear()
		w.eachNear(w.area, func(i int, seen edge.Piece) { w.addSeen(&w.occupied, &w.tiles[i], &w.tiles[i].now.occupied, seen) })
		w.awake.addNear(&w.occupied, &w.unknown)
	}
	return w.unknown.count(w.own) > w.own.size()/2
}

func (w *workspace) stepSparsely(t *tile) {
	total, wanted, blocks := w.pass.generations, w.pass.wanted, 0
	for done := 0; done < total && (w.awake.rows != 0 || len(wanted) > 0); done += Step {
		generations := min(total-done, Step)
		counted := len(wanted) > 0 && wanted[0] <= done+generations
		var counts *blockCounts
		if counted {
			counts = w.recount(t)
		} else if w.counting {
			t.counts.markStale(t.area, &w.awake, w.own)
		}
		// Cells further out than this can no longer reach the tile, or the edge of its next halo.
		blocks += w.stepBlocks(w.within(total-done), generations, counts)
		for ; len(wanted) > 0 && wanted[0] <= done+generations; wanted = wanted[1:] {
			w.tally.wanted[len(w.pass.wanted)-len(wanted)] += t.counts.totals[phaseOf(wanted[0])]
		}
	}
	t.next.awake.addBitmap(&w.awake, w.own)
	w.store(t)
	blocks = ceilDiv(blocks, ceilDiv(total, Step))
	w.tally.charge(min(blocks*side*side, t.area.Dx()*t.area.Dy()), w.costOfPass(blocks, total))
}

// stepBlocks steps the blocks of a frame that are awake, and returns how many
// they were. Those that their changes reach are awake after it. If counts
// is not nil, the tile's own blocks are counted in it.
func (w *workspace) stepBlocks(within frame, generations int, counts *blockCounts) int {
	count, lanes := w.listAwake(within), w.Board.Lanes()
	for first := 0; first < count; first += lanes {
		places, reaches := (*[kernel.MostLanes]kernel.Place)(w.places[first:]), (*[kernel.MostLanes]kernel.Reach)(w.reaches[first:])
		var fences []kernel.Fence
		if w.fenced {
			fences = w.fencesOf(places[:lanes])
		}
		w.Board.StepBlocks(w.current, places, generations, fences, reaches)
		if counts != nil {
			w.countBatch(counts, places[:min(lanes, count-first)], generations)
		}
	}
	w.wake()
	w.current ^= 1
	return count
}

// listAwake moves the blocks of a frame that are awake to the list, and loads
// what their windows need. It returns how many they are.
func (w *workspace) listAwake(within frame) (count int) {
	w.listed.rows = w.awake.rows & within.rows
	for rows := w.listed.rows; rows != 0; rows &= rows - 1 {
		y := lowest(rows)
		blocks := w.awake.words[y] & within.columns
		w.listed.words[y] = blocks
		needed, loaded := widen(blocks), &w.loaded.words
		if needed&^(loaded[(y-1)&63]&loaded[y]&loaded[(y+1)&63]) != 0 {
			for row := y - 1; row <= y+1; row++ {
				w.load(row, needed&^loaded[row&63])
			}
		}
		count = w.listRow(count, y, blocks)
	}
	w.awake.clear()
	for spare := count; count > 0 && spare&(w.Board.Lanes()-1) != 0; spare++ {
		w.places[spare] = w.places[count-1]
	}
	return count
}

// listRow writes four places at a time, whether or not there are so many: the
// end of a loop over them would be mispredicted in every row. It is not inlined,
// so that it has the registers to itself.
//
//go:noinline
func (w *workspace) listRow(count, y int, blocks uint64) int {
	row, end := kernel.PlaceOf(0, y), count+bits.OnesCount64(blocks)
	next := func() kernel.Place {
		x := bits.TrailingZeros64(blocks)
		blocks &= blocks - 1
		return row + kernel.PlaceOf(x, 0)
	}
	for ; count < end; count += 4 {
		to := (*[4]kernel.Place)(w.places[count&4095:])
		to[0], to[1], to[2], to[3] = next(), next(), next(), next()
	}
	return end
}

// wake marks the blocks that the changes of the listed ones reach.
func (w *workspace) wake() {
	awake, i := &w.awake.words, 0
	w.altered.rows |= w.listed.rows
	for rows := w.listed.rows; rows != 0; rows &= rows - 1 {
		y := lowest(rows)
		var above, own, below uint64
		for blocks := w.listed.words[y] >> 1; blocks != 0; blocks, i = blocks&(blocks-1), i+1 {
			west := blocks & -blocks // multiplying by it is a shift
			north, middle, south := w.reaches[i&4095].Rows()
			above, own, below = above|north*west, own|middle*west, below|south*west
		}
		awake[(y-1)&63] |= above
		awake[y] |= own
		w.altered.words[y] |= own & w.listed.words[y]
		awake[(y+1)&63] |= below
		w.awake.rows |= (min(above, 1) | min(own, 1)<<1 | min(below, 1)<<2) << ((y - 1) & 63)
	}
}
