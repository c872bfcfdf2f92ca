package kernel

import (
	"encoding/binary"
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
func PlaceOf(x, y int) Place { return Place(x*stripStride + y*4*BlockSide) }

// Block returns a block of copy 0 or 1. Any other use of the board spoils it.
func (b *Board) Block(copy int, place Place) *Block {
	return (*Block)(unsafe.Pointer(&b.memory[blocksAt+copy&1*copyStride+int(place)]))
}

// LoadBlock sets both copies of a block from plain rows. It reads four bytes of
// each, whose first cell belongs in the given column. Cells not given are dead.
func (b *Board) LoadBlock(place Place, lines []byte, stride, column int) {
	shift := column + BlockMargin
	given := uint64(^uint32(0) << uint(max(shift, 0)) >> uint(max(-shift, 0)))
	mask := (given<<32 | given) & BlockCells
	first, second := b.Block(0, place), b.Block(1, place)
	upper := unsafe.Pointer(&lines[:(BlockSide-1)*stride+4][0]) // one check for all rows
	lower := unsafe.Add(upper, stride)
	for i, at := 0, 0; i < len(first); i, at = i+1, at+2*stride {
		pair := bits.RotateLeft64(uint64(fourBytes(lower, at))<<32|uint64(fourBytes(upper, at)), shift) & mask
		first[i], second[i] = pair, pair
	}
}

func fourBytes(base unsafe.Pointer, at int) uint32 {
	return binary.LittleEndian.Uint32((*[4]byte)(unsafe.Add(base, at))[:])
}

// PlainRows has the cells of a row of blocks, three bytes for each.
type PlainRows [BlockSide][BlocksAcross*BlockSide/8 + 8]byte

// StoreBlock writes a block to plain rows, as the x-th of them. It spoils the
// first byte of the next, and reports whether the block has live cells.
func (b *Board) StoreBlock(copy int, place Place, to *PlainRows, x int) bool {
	at, live := x&(BlocksAcross-1)*(BlockSide/8), uint64(0)
	for i, pair := range b.Block(copy, place) {
		live |= pair
		binary.LittleEndian.PutUint32(to[2*i][at:], uint32(pair>>BlockMargin))
		binary.LittleEndian.PutUint32(to[2*i+1][at:], uint32(pair>>(32+BlockMargin)))
	}
	return live != 0
}

// Compare finds the cells under a mask in which one word of each row differs from
// the first word of other rows. It returns a bit for each row that has any.
func (r *PlainRows) Compare(word int, mask uint64, others Run, flips *[BlockSide]uint64) (changed uint64) {
	own, other := unsafe.Pointer(&r[0][8*word:][:8][0]), unsafe.Pointer(&others.Bytes[:(others.Rows()-1)*others.Stride()+8][0])
	for y := min(others.Rows(), BlockSide) - 1; y >= 0; y-- {
		differing := (eightBytes(own, y*len(r[0])) ^ eightBytes(other, y*others.Stride())) & mask
		flips[y], changed = differing, 2*changed+(differing|-differing)>>63
	}
	return changed
}

func eightBytes(base unsafe.Pointer, at int) uint64 {
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(base, at))[:])
}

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

// Wake marks the blocks that lie within BlockMargin of a cell that the last
// StepBlocks changed. It is given the number 64y+x of each lane's block, and
// sets bit x of word y.
func (b *Board) Wake(numbers []uint16, awake *[BlocksAcross]uint64) {
	reaches := (*[MostLanes / 2]uint64)(unsafe.Pointer(&b.memory[slotReach*slotSize]))
	for lane, number := range numbers {
		// A byte for the row above, the block's own and the one below; a bit for each block.
		reach := reaches[lane>>1&7] >> (lane & 1 * 32)
		west, y := uint64(1)<<((number-1)&63), number>>6
		awake[(y-1)&63] |= reach & 7 * west
		awake[y&63] |= reach >> 8 & 7 * west
		awake[(y+1)&63] |= reach >> 16 & 7 * west
	}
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
