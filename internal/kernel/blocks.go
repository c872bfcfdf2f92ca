package kernel

import (
	"math/bits"
	"unsafe"

	"golang.org/x/sys/cpu"

	"github.com/lifebatch/lifebatch/internal/kernel/codegen"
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
	// half a page off the first, for the reason given at planeStride in codegen.
	blocksAt   = workSize + (BlockMargin+1)*windowsSize + ChunkBlocks/2*stripStride + 4*BlockMargin
	copyStride = ((BlocksAcross+ChunkBlocks)*stripStride+4095)&^4095 + 2048
)

// A Block has two rows in each word, the upper one in the low half.
type Block [BlockSide / 2]uint64

// IsEmpty reports whether all cells are dead.
func (b *Block) IsEmpty() bool {
	return b[0]|b[1]|b[2]|b[3]|b[4]|b[5]|b[6]|b[7]|b[8]|b[9]|b[10]|b[11] == 0
}

// A Place is where a block lies in either copy.
type Place uint32

// PlaceOf returns the place of the block in column x and row y.
func PlaceOf(x, y int) Place { return Place(x*stripStride + y*4*BlockSide) }

// XY is the reverse of PlaceOf.
func (p Place) XY() (x, y int) { return int(p / stripStride), int(p % stripStride / (4 * BlockSide)) }

// Block returns a block of copy 0 or 1. Any other use of the board spoils it.
func (b *Board) Block(copy int, place Place) *Block {
	return (*Block)(unsafe.Pointer(&b.memory[blocksAt+copy&1*copyStride+int(place)]))
}

// Lanes returns how many blocks are stepped at once.
func (b *Board) Lanes() int { return b.vectorSize / 4 }

// StepBlocks reads as many blocks as there are lanes from one copy, advances
// them by 1 to BlockMargin generations, and writes them to the other copy. None
// may be in the outermost ring. Nothing is born outside a fence.
func (b *Board) StepBlocks(from int, places *[MostLanes]Place, generations int, fences []Fence, reaches *[MostLanes]Reach) {
	b.stepBlocks(&b.memory[blocksAt+from&1*copyStride], &b.memory[blocksAt+^from&1*copyStride], places, generations, fences, reaches)
}

func (b *Board) stepBlocks(from, to *byte, places *[MostLanes]Place, generations int, fences []Fence, reaches *[MostLanes]Reach) {
	at := &b.at
	at[atLanes] = (*byte)(unsafe.Pointer(places))
	at[atSource], at[atTarget] = from, b.windowRow(0, 0)
	b.gatherBlocks(at, 4*windowSide>>b.vectorShift(), 0, 0)
	for done := range generations {
		// Each generation has a row less at the top and the bottom.
		at[atSource], at[atTarget] = b.windowRow(done, done), b.windowRow(done+1, done)
		b.program.steps[codegen.Windows](at, windowSide/2-1-done, 0, 0)
		for _, fence := range fences {
			b.clearOutside(fence, done+1)
		}
	}
	at[atSource], at[atAbove] = b.windowRow(generations, 0), b.windowRow(0, 0)
	at[atTarget], at[atBelow] = to, (*byte)(unsafe.Pointer(reaches))
	b.scatterBlocks(at, 1, 0, 0)
	if cpu.IsBigEndian { // which has only the portable kernel's two lanes
		reaches[0], reaches[1] = reaches[1], reaches[0]
	}
}

func (b *Board) windowRow(generation, row int) *byte {
	return &b.memory[workSize+generation*windowsSize+row*b.vectorSize]
}

// A Reach tells which of the nine blocks round a stepped one, itself included,
// lie within BlockMargin of a cell of it that changed.
type Reach uint32

// Rows returns three bits for each row of them, the western block's lowest.
func (r Reach) Rows() (above, own, below uint64) {
	return uint64(uint8(r)), uint64(uint8(r >> 8)), uint64(r >> 16)
}

// CountBlock counts some rows of a lane's block, as it was after one of the
// generations of the last StepBlocks. Columns has a bit for each column to count.
func (b *Board) CountBlock(lane, generation int, columns uint32, rows int) (count int) {
	first, mask := b.windowRow(generation, BlockMargin), uint64(columns)<<BlockMargin<<(lane&1*32)
	for at, end := lane>>1*8, rows*b.vectorSize; at < end; at += b.vectorSize {
		count += bits.OnesCount64(*wordAt(first, at) & mask)
	}
	return count
}
