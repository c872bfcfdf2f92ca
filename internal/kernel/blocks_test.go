package kernel

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/rule"
	"github.com/lifebatch/lifebatch/internal/reference/naive"
	"github.com/lifebatch/lifebatch/tile"
)

// blockOf returns a torus's cells as a block.
func blockOf(torus *tile.Torus, column, row int) (block Block) {
	for y := range BlockSide {
		for x := range BlockSide {
			if torus.Alive(column*BlockSide+x, row*BlockSide+y) {
				block[y/2] |= 1 << (y%2*32 + BlockMargin + x)
			}
		}
	}
	return block
}

// reachOf finds the blocks near a block's changes, cell by cell.
func reachOf(before, after Block) (reach [3]uint64) {
	for y := range BlockSide {
		for x := range BlockSide {
			if (before[y/2]^after[y/2])>>(y%2*32+BlockMargin+x)&1 == 0 {
				continue
			}
			for _, dy := range []int{-BlockMargin, 0, BlockMargin} {
				for _, dx := range []int{-BlockMargin, 0, BlockMargin} {
					reach[(y+dy+BlockSide)/BlockSide] |= 1 << ((x + dx + BlockSide) / BlockSide)
				}
			}
		}
	}
	return reach
}

func TestKernelsOnBlocks(t *testing.T) {
	const across = 6 // leaves as many inner blocks as the widest kernel has lanes
	random := rand.New(rand.NewPCG(1, 1))
	for i := range 40 {
		r, generations, from := rule.Life, 1+i%BlockMargin, i/4%2
		if i >= 28 {
			r = randomRule(random, i)
		}
		before, after := newTorus(t, across*BlockSide, across*BlockSide, r), newTorus(t, across*BlockSide, across*BlockSide, r)
		(*cells.Grid)(before).FillSoup([]float64{0.4, 0.003, 0.01}[i%3], random.Uint64())
		reference := naive.From(before)
		reference.Step(generations)
		reference.CopyTo(after)

		for _, k := range everyKernel {
			board := k.NewBoard(r)
			// The far corner of the board shows a stride that is too short.
			place := func(x, y int) Place { return PlaceOf(BlocksAcross-across+x, BlocksAcross-across+y) }
			for j := range across * across {
				*board.Block(from, place(j%across, j/across)) = blockOf(before, j%across, j/across)
			}
			chosen, places := random.Perm(MostLanes)[:board.Lanes()], new([MostLanes]Place)
			for lane, j := range chosen {
				places[lane] = place(1+j%4, 1+j/4)
			}
			var reaches [MostLanes]Reach
			board.StepBlocks(from, places, generations, nil, &reaches)
			for lane, j := range chosen {
				want := blockOf(after, 1+j%4, 1+j/4)
				if *board.Block(1-from, places[lane]) != want {
					t.Fatalf("%s, %v, lane %d: wrong cells", k.name, r, lane)
				}
				above, own, below := reaches[lane].Rows()
				if got, want := [3]uint64{above, own, below}, reachOf(blockOf(before, 1+j%4, 1+j/4), want); got != want {
					t.Fatalf("%s, %v, lane %d: reach %#x, want %#x", k.name, r, lane, got, want)
				}
				population := 0
				for cell := range 7 * 5 {
					if after.Alive((1+j%4)*BlockSide+cell%7, (1+j/4)*BlockSide+cell/7) {
						population++
					}
				}
				if got := board.CountBlock(lane, generations, 1<<7-1, 5); got != population {
					t.Fatalf("%s, %v, lane %d: population %d, want %d", k.name, r, lane, got, population)
				}
			}
			board.Release()
		}
	}
}

func TestKernelsMoveChunks(t *testing.T) {
	torus := newTorus(t, 333, BlockSide, rule.Life)
	grid := (*cells.Grid)(torus)
	grid.FillSoup(0.5, 1)
	for _, k := range available {
		board, rows := k.NewBoard(rule.Life), new(PlainRows)
		board.LoadChunk(9, 5, grid.Lines(0, BlockSide)[3:], grid.Stride())
		for i := range 2 * ChunkBlocks {
			if *board.Block(i%2, PlaceOf(9+i/2, 5)) != blockOf(torus, 1+i/2, 0) {
				t.Errorf("%s: block %d of copy %d was loaded wrongly", k.name, i/2, i%2)
			}
		}
		board.StoreChunk(1, PlaceOf(9, 5), rows, 1)
		for y := range BlockSide {
			if !bytes.Equal(rows[y][3:27], grid.Line(y)[3:27]) {
				t.Errorf("%s: row %d was stored wrongly", k.name, y)
			}
		}
		board.Release()
	}
}
