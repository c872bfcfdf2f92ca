package kernel

import (
	"unsafe"

	"github.com/lifebatch/lifebatch/internal/kernel/codegen"
)

// Hashlife's smallest problem is a square of four leaves, which decides the leaf at
// its centre for 16 generations. Each row of the square is one 64-bit lane, so a
// vector steps as many squares as it has such lanes, by the loop that steps windows.

const (
	// LeafSide is the width and the height of a leaf, in cells.
	LeafSide = 32
	// LeafGenerations is the most generations in a step of leaves.
	LeafGenerations = LeafSide / 2
	// MostLeafLanes bounds [Board.LeafLanes].
	MostLeafLanes = widest / 8

	// The half page is for the reason given at planeStride.
	leafSquareSize = 2*LeafSide*widest + 2048
)

// A Leaf has the cell (x, y) in bit x of word y.
type Leaf [LeafSide]uint32

// LeafLanes returns how many squares of leaves are stepped at once.
func (b *Board) LeafLanes() int { return b.vectorSize / 8 }

// StepLeaves advances squares of four leaves, given in reading order, by 1 to
// LeafGenerations generations, and writes the centre of each. There may be up to
// [Board.LeafLanes] of them.
func (b *Board) StepLeaves(squares [][4]*Leaf, generations int, centres []Leaf) {
	size := b.vectorSize
	from, to := &b.memory[workSize], &b.memory[workSize+leafSquareSize]
	for lane, square := range squares {
		joinLeaves(from, 8*lane, size, square[0], square[1])
		joinLeaves(from, 8*lane+LeafSide*size, size, square[2], square[3])
	}
	// Each generation needs a row less at the top and the bottom.
	for top := LeafGenerations - generations; top < LeafGenerations; top++ {
		b.at[atSource], b.at[atTarget] = (*byte)(unsafe.Pointer(wordAt(from, top*size))), (*byte)(unsafe.Pointer(wordAt(to, top*size)))
		b.steps[codegen.Windows](&b.at, LeafSide-1-top, 0, 0)
		from, to = to, from
	}
	for lane := range squares {
		centre, at := &centres[lane], 8*lane+LeafSide/2*size
		for y := range centre {
			centre[y] = uint32(*wordAt(from, at+y*size) >> (LeafSide / 2))
		}
	}
}

func joinLeaves(rows *byte, at, stride int, west, east *Leaf) {
	for y := range west {
		*wordAt(rows, at+y*stride) = uint64(west[y]) | uint64(east[y])<<LeafSide
	}
}
