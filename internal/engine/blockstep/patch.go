// Package blockstep steps those blocks of a board that are awake, and wakes the
// ones that their changes reach. It knows nothing of where cells are kept, so it
// serves both the torus (package sparse, which explains why blocks may sleep) and
// the plane (package tiles).
package blockstep

import (
	"math/bits"

	"github.com/lifebatch/lifebatch/internal/kernel"
)

// A Patch is a tile and its halo, as blocks on one worker's board.
type Patch struct {
	Current int // the board's copy that has the present generation

	// A block that is loaded and not awake is the same in both copies.
	Loaded, Awake Bitmap
	Altered       Bitmap // includes every block that has changed since Begin

	// Fences, if set, returns those of a batch of blocks.
	Fences func(batch []kernel.Place) []kernel.Fence

	board  *kernel.Board
	load   func(y int, blocks uint64)
	listed Bitmap // the blocks of the step under way

	// The same as a list, with room to fill up the last batch.
	places  [kernel.BlocksAcross*kernel.BlocksAcross + kernel.MostLanes]kernel.Place
	reaches [kernel.BlocksAcross*kernel.BlocksAcross + kernel.MostLanes]kernel.Reach
}

// Init gives the patch its board. Load must put at least the given blocks of a row
// in both copies, and add what it has put there to Loaded.
func (p *Patch) Init(board *kernel.Board, load func(y int, blocks uint64)) {
	p.board, p.load = board, load
}

// Begin starts on a tile, none of whose blocks is loaded or awake.
func (p *Patch) Begin() {
	p.Current = 0
	p.Loaded.Clear()
	p.Awake.Clear()
	p.Altered.Clear()
}

// StepAwake steps the blocks of a frame that are awake, and returns them. Those that
// their changes reach are awake after it. If visit is not nil, it sees each batch
// while the board can count its lanes, and may keep more blocks awake.
func (p *Patch) StepAwake(within Frame, generations int, visit func(batch []kernel.Place)) []kernel.Place {
	count, lanes := p.listAwake(within), p.board.Lanes()
	for first := 0; first < count; first += lanes {
		places, reaches := (*[kernel.MostLanes]kernel.Place)(p.places[first:]), (*[kernel.MostLanes]kernel.Reach)(p.reaches[first:])
		var fences []kernel.Fence
		if p.Fences != nil {
			fences = p.Fences(places[:lanes])
		}
		p.board.StepBlocks(p.Current, places, generations, fences, reaches)
		if visit != nil {
			visit(places[:min(lanes, count-first)])
		}
	}
	p.wake()
	p.Current ^= 1
	return p.places[:count]
}

// listAwake moves the blocks of a frame that are awake to the list, and loads
// what their windows need. It returns how many they are.
func (p *Patch) listAwake(within Frame) (count int) {
	p.listed.Rows = p.Awake.Rows & within.Rows
	for rows := p.listed.Rows; rows != 0; rows &= rows - 1 {
		y := Lowest(rows)
		blocks := p.Awake.Words[y] & within.Columns
		p.listed.Words[y] = blocks
		needed, loaded := widen(blocks), &p.Loaded.Words
		if needed&^(loaded[(y-1)&63]&loaded[y]&loaded[(y+1)&63]) != 0 {
			for row := y - 1; row <= y+1; row++ {
				if missing := needed &^ loaded[row&63]; missing != 0 {
					p.load(row, missing)
				}
			}
		}
		count = p.listRow(count, y, blocks)
	}
	p.Awake.Clear()
	for spare := count; count > 0 && spare&(p.board.Lanes()-1) != 0; spare++ {
		p.places[spare] = p.places[count-1]
	}
	return count
}

// listRow writes four places at a time, whether or not there are so many: the
// end of a loop over them would be mispredicted in every row. It is not inlined,
// so that it has the registers to itself.
//
//go:noinline
func (p *Patch) listRow(count, y int, blocks uint64) int {
	row, end := kernel.PlaceOf(0, y), count+bits.OnesCount64(blocks)
	next := func() kernel.Place {
		x := bits.TrailingZeros64(blocks)
		blocks &= blocks - 1
		return row + kernel.PlaceOf(x, 0)
	}
	for ; count < end; count += 4 {
		to := (*[4]kernel.Place)(p.places[count&4095:])
		to[0], to[1], to[2], to[3] = next(), next(), next(), next()
	}
	return end
}

// wake marks the blocks that the changes of the listed ones reach.
func (p *Patch) wake() {
	awake, i := &p.Awake.Words, 0
	p.Altered.Rows |= p.listed.Rows
	for rows := p.listed.Rows; rows != 0; rows &= rows - 1 {
		y := Lowest(rows)
		var above, own, below uint64
		for blocks := p.listed.Words[y] >> 1; blocks != 0; blocks, i = blocks&(blocks-1), i+1 {
			west := blocks & -blocks // multiplying by it is a shift
			north, middle, south := p.reaches[i&4095].Rows()
			above, own, below = above|north*west, own|middle*west, below|south*west
		}
		awake[(y-1)&63] |= above
		awake[y] |= own
		p.Altered.Words[y] |= own & p.listed.Words[y]
		awake[(y+1)&63] |= below
		p.Awake.Rows |= (min(above, 1) | min(own, 1)<<1 | min(below, 1)<<2) << ((y - 1) & 63)
	}
}
