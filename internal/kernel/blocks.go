package kernel

import (
	"math/bits"
	"unsafe"
)

// Stepping only some of the cells needs a layout in which small squares are
// cheap to pick out. For that a board's memory holds 64 by 64 blocks, twice: a
// step reads one copy and writes the other.
//
// A block is 24 cells square. Each of its rows is a 32-bit word, and the rows of
// a column of blocks lie one after another, as a strip:
//
//	bit  31  28 27                        4 3    0
//	    +------+---------------------------+------+
//	    | zero | cells 23 down to 0        | zero |
//	    +------+---------------------------+------+
//
// Shifting the rows of the next strips by 24 fills the zeros with the four cells
// on either side. With four rows more above and below, that makes a window of 32
// by 32, which decides the block for four generations. Windows are transposed so
// that each has one lane of the vectors, and any blocks can be stepped together.

const (
	// BlockSide is the width and the height of a block, in cells.
	BlockSide = blockSide
	// BlockMargin is the most generations in a step of blocks.
	BlockMargin = blockMargin
	// BlocksAcross is the number of columns of blocks, and of rows.
	BlocksAcross = 64
	// MostLanes bounds [Board.Lanes].
	MostLanes = widest / 4

	windowsSize = windowSide * widest
	// The first strip starts so that windows are aligned. The second copy is
	// half a page off the first, for the reason given in gen/layout.go.
	blocksAt   = workSize + (BlockMargin+1)*windowsSize + 4*BlockMargin
	copyStride = (BlocksAcross*stripStride+4095)&^4095 + 2048
)

// A Block has two rows in each word, the upper one in the low half.
type Block [BlockSide / 2]uint64

// BlockCells marks the cells in a word of a block.
const BlockCells = (1<<BlockSide - 1) << BlockMargin * (1<<32 + 1)

// A Place is where a block lies in either copy.
type Place uint32

// PlaceOf returns the place of the block in column x and row y.
func PlaceOf(x, y int) Place {
	return Place(x&(BlocksAcross-1)*stripStride + y&(BlocksAcross-1)*4*BlockSide)
}

// Block returns a block of copy 0 or 1. Any other use of the board spoils it.
func (b *Board) Block(copy int, place Place) *Block {
	return (*Block)(unsafe.Pointer(&b.memory[blocksAt+copy&1*copyStride+int(place)]))
}

// Lanes returns how many blocks are stepped at once.
func (k *Kernel) Lanes() int { return k.vectorSize / 4 }

// Lanes returns how many blocks are stepped at once.
func (b *Board) Lanes() int { return b.vectorSize / 4 }

// StepBlocks reads as many blocks as there are lanes from one copy, advances
// them by 1 to BlockMargin generations, and writes them to the other copy. None
// may be in the outermost ring.
func (b *Board) StepBlocks(from int, places *[MostLanes]Place, generations int) {
	at := &b.at
	at[atLanes] = (*byte)(unsafe.Pointer(places))
	at[atSource], at[atTarget] = &b.memory[blocksAt+from&1*copyStride], b.windowRow(0, 0)
	b.gatherBlocks(at, 4*windowSide>>b.vectorShift(), 0, 0)
	for done := range generations {
		// Each generation has a row less at the top and the bottom.
		at[atSource], at[atTarget] = b.windowRow(done, done), b.windowRow(done+1, done)
		b.stepWindows(at, windowSide/2-1-done, 0, 0)
	}
	at[atSource], at[atAbove] = b.windowRow(generations, 0), b.windowRow(0, 0)
	at[atTarget] = &b.memory[blocksAt+^from&1*copyStride]
	b.scatterBlocks(at, 1, 0, 0)
}

func (b *Board) windowRow(generation, row int) *byte {
	return &b.memory[workSize+generation*windowsSize+row*b.vectorSize]
}

// A Reach tells which of the nine blocks round a stepped one, itself included,
// lie within BlockMargin of a cell of it that changed.
type Reach uint32

// Row returns three bits, the western block's lowest, for the row above (-1),
// the block's own (0) or the one below (1).
func (r Reach) Row(dy int) uint64 { return uint64(r >> (8 * (dy + 1)) & 7) }

// Reach returns the reach of a lane's block in the last StepBlocks.
func (b *Board) Reach(lane int) Reach { return Reach(laneOf(&b.memory[slotReach*slotSize], lane)) }

// CountBlock counts some rows of a lane's block, as it was after one of the
// generations of the last StepBlocks. Columns has a bit for each column to count.
func (b *Board) CountBlock(lane, generation int, columns uint32, rows int) (count int) {
	first, mask := b.windowRow(generation, BlockMargin), uint64(columns)<<BlockMargin<<(lane&1*32)
	for at, end := lane>>1*8, rows*b.vectorSize; at < end; at += b.vectorSize {
		count += bits.OnesCount64(*wordAt(first, at) & mask)
	}
	return count
}

func laneOf(vector *byte, lane int) uint32 {
	return uint32(*wordAt(vector, lane>>1*8) >> (lane & 1 * 32))
}
