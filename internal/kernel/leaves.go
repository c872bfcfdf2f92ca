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

// A Leaf has two rows in each word, the upper one in the low half.
type Leaf [LeafSide / 2]uint64

// Row has the cell (x, y) in bit x.
func (l *Leaf) Row(y int) uint32 { return uint32(l[y>>1] >> (y & 1 * LeafSide)) }

// AddToRow makes some cells of a row alive.
func (l *Leaf) AddToRow(y int, cells uint32) { l[y>>1] |= uint64(cells) << (y & 1 * LeafSide) }

// LeafLanes returns how many squares of leaves are stepped at once.
func (b *Board) LeafLanes() int { return b.vectorSize / 8 }

// StepLeaves advances squares of four leaves, given in reading order, by 1 to
// LeafGenerations generations, and writes the centre of each. There may be up to
// [Board.LeafLanes] of them.
func (b *Board) StepLeaves(squares [][4]*Leaf, generations int, centres []Leaf) {
	size, from, to := b.vectorSize, workSize, workSize+leafSquareSize
	together := min(b.LeafLanes(), Layers/2) // squares that one call gathers or scatters
	turns, leaves, spare := LeafSide/(2*together), b.at[atFirstLayer:], &b.memory[workSize+2*leafSquareSize]
	for first := 0; first < len(squares); first += together {
		for half := range 2 {
			for i := range together {
				square := &squares[min(first+i, len(squares)-1)]
				leaves[2*i], leaves[2*i+1] = square[2*half].start(), square[2*half+1].start()
			}
			b.at[atTarget] = &b.memory[from+half*LeafSide*size+8*first]
			b.gatherLeaves(&b.at, turns, 0, 0)
		}
	}
	// Each generation needs a row less at the top and the bottom.
	for top := LeafGenerations - generations; top < LeafGenerations; top++ {
		b.at[atSource], b.at[atTarget] = &b.memory[from+top*size], &b.memory[to+top*size]
		b.program.steps[codegen.Windows](&b.at, LeafSide-1-top, 0, 0)
		from, to = to, from
	}
	for first := 0; first < len(squares); first += together {
		for i := range together {
			if leaves[i] = spare; first+i < len(squares) {
				leaves[i] = centres[first+i].start()
			}
		}
		b.at[atSource] = &b.memory[from+LeafSide/2*size+8*first]
		b.scatterLeaves(&b.at, turns, 0, 0)
	}
}

func (l *Leaf) start() *byte { return (*byte)(unsafe.Pointer(l)) }
