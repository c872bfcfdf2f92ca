package kernel

import (
	"unsafe"

	"golang.org/x/sys/cpu"

	"github.com/lifebatch/lifebatch/internal/base/memory"
)

// One small pattern has too few blocks awake to fill the lanes. So several lie
// side by side, each in an arena with a board's layout of blocks, and a step
// takes blocks from all of them.

// arenaStride puts the middles of the arenas in different sets of the cache.
const arenaStride = BlocksAcross*stripStride + 7*memory.CacheLine

// Arenas is the memory of some arenas, in two copies. Pages that no pattern reaches stay untouched.
type Arenas struct{ copies [2][]byte }

// An Arena is one copy of one arena: its columns of blocks.
type Arena [BlocksAcross]Column

// A Column is a strip of blocks.
type Column struct {
	Blocks [BlocksAcross]Block
	_      [stripStride - BlocksAcross*unsafe.Sizeof(Block{})]byte
}

// Row returns a row of the column, with its first cell in bit BlockMargin.
func (c *Column) Row(y int) *uint32 {
	if cpu.IsBigEndian {
		y ^= 1
	}
	return &(*[BlocksAcross * BlockSide]uint32)(unsafe.Pointer(c))[y]
}

// NewArenas returns so many empty arenas.
func NewArenas(count int) *Arenas {
	const first = 4 * BlockMargin // which aligns the windows
	size := (first+count*arenaStride+4095)&^4095 + 2048
	both := memory.Allocate(2 * size)
	return &Arenas{[2][]byte{both[first:size], both[size+first:]}}
}

// At returns both copies of an arena, and what to add to the place of each of its blocks.
func (a *Arenas) At(index int) (copies [2]*Arena, offset Place) {
	for i, bytes := range a.copies {
		copies[i] = (*Arena)(unsafe.Pointer(&bytes[index*arenaStride:][:arenaStride][0]))
	}
	return copies, Place(index * arenaStride)
}

// StepArenas is [Board.StepBlocks] for blocks of arenas, and BlockMargin generations.
func (b *Board) StepArenas(a *Arenas, from int, places *[MostLanes]Place, reaches *[MostLanes]Reach) {
	b.stepBlocks(&a.copies[from&1][0], &a.copies[^from&1][0], places, BlockMargin, nil, reaches)
}
