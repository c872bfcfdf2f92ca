// Package kernel steps a rectangle of cells that fits in one core's cache.
//
// Stepping bit-packed rows spends much of its time shifting neighbours into
// line. A [Board] needs no shifts. Its rectangle is cut across into eight
// layers, and each 8x8 block of bits is transposed, so that a byte holds the same
// place in all eight layers. A row then falls into eight planes: plane j has the
// cells whose column is j modulo 8. A cell's neighbours are the same bit of a
// byte in the next plane or the next row, and a step is nothing but gates.
//
//	the rectangle                          byte i of row y of plane j
//
//	         x = 8i+j
//	        +----|-------+                 bit   7 6 5 4 3 2 1 0
//	layer 0 |    a       | row y                +-+-+-+-+-+-+-+-+
//	        +------------+                      |h|g|f|e|d|c|b|a|
//	layer 1 |    b       | row y                +-+-+-+-+-+-+-+-+
//	        +------------+
//	        :            :                 west:  plane j-1, or byte i-1 of plane 7
//	        +------------+                 east:  plane j+1, or byte i+1 of plane 0
//	layer 7 |    h       | row y           above: row y-1, or the last row << 1
//	        +------------+                 below: row y+1, or the first row >> 1
//
// Each plane is two flat arrays, its even rows and its odd rows, with rows
// back to back. A loop runs along the arrays without regard to where rows end,
// so rows of any length fill whole vectors. The cost is that a row's ends see
// the rows beside it. That garbage creeps inward a cell each generation, and
// callers keep it in a halo or overwrite it with [Board.FillSides].
//
// A board is stepped in place. Each generation is written a little over a row
// away from the last, ahead of which nothing is overwritten, and the direction
// alternates.
package kernel

import (
	"encoding/binary"
	"math/bits"
	"sync"

	"github.com/lifebatch/lifebatch/internal/base/memory"
	"github.com/lifebatch/lifebatch/internal/grid/chance"
	"github.com/lifebatch/lifebatch/internal/grid/edge"
	"github.com/lifebatch/lifebatch/internal/grid/rule"
	"github.com/lifebatch/lifebatch/internal/kernel/codegen"
)

const (
	// Layers is the number of layers on a board.
	Layers = 8
	// RowMultiple divides a board's height: each layer has whole pairs of rows.
	RowMultiple = 2 * Layers

	// After the sixteen arrays of cells come two for the mask that Count uses,
	// and one for rows that do not matter.
	maskArray  = 2 * Layers
	spareArray = maskArray + 2

	widest    = 64 // bytes in the widest vector
	workSize  = slotCount * slotSize
	boardSize = workSize + (spareArray+1)*planeStride
)

// MostRows returns the greatest height of a board whose rows have that many bytes.
func MostRows(rowSize int) int {
	return max(0, (planeStride-3*clearance(rowSize)-widest)/rowSize*RowMultiple)
}

// clearance is the whole vectors that cover one row, a byte, and one vector more.
func clearance(rowSize int) int { return (rowSize/widest + 2) * widest }

// A Board is one worker's scratch space.
type Board struct {
	loops
	kernel     *Kernel
	program    *program
	memory     []byte
	at         cursors
	rowSize    int
	pairs      int  // of rows, in a layer
	raised     bool // whether the cells are in the upper of their two places
	rise       int  // from the lower place to the upper
	origin     int  // of the first array's first row, in memory
	counted    Region
	keyed      *chance.Field      // whose subkeys are in the work area
	rowOffsets [chunkLanes]uint32 // for loadChunk
	_          [128]byte          // keeps the next worker's board off these cache lines
}

// Sweeps make a pool for each small soup, and clearing a new board would cost
// as much as stepping it.
var spareMemory = sync.Pool{New: func() any { return (*[boardSize]byte)(memory.Allocate(boardSize)) }}

// NewBoard returns a board that steps by the given rule.
func (k *Kernel) NewBoard(r rule.Rule) *Board {
	return k.boardOn(takeMemory(), k.programFor(r.Table()))
}

func takeMemory() []byte { return spareMemory.Get().(*[boardSize]byte)[:] }

func (k *Kernel) boardOn(memory []byte, p *program) *Board {
	b := &Board{loops: k.loops, kernel: k, memory: memory}
	b.at[atWork] = &b.memory[0]
	for i, pattern := range patterns {
		for slot := b.slot(slotPatterns + i); len(slot) > 0; slot = slot[4:] {
			binary.NativeEndian.PutUint32(slot, pattern)
		}
	}
	fill(b.slot(slotDead), 0)
	fill(b.slot(slotAlive), 0xff)
	b.prepareCounting()
	b.use(p)
	return b
}

// Release gives the board up for reuse.
func (b *Board) Release() { spareMemory.Put((*[boardSize]byte)(b.memory)) }

// Shape makes the board rowSize bytes wide and rows high, with unknown cells.
// The height must be a multiple of [RowMultiple], and at most [MostRows].
func (b *Board) Shape(rowSize, rows int) {
	if rows%RowMultiple != 0 || rows < 1 || rows > MostRows(rowSize) {
		panic("kernel: no such board")
	}
	b.rowSize, b.pairs, b.rise = rowSize, rows/RowMultiple, clearance(rowSize)
	b.place(true)
}

// Step advances every cell by a generation. The bottom row neighbours the top.
func (b *Board) Step() {
	b.joinEdgesOfLayers()
	vectors, from, step, lead := b.vectorsIn(b.length()), b.origin, b.vectorSize, clearance(b.rowSize)
	b.place(!b.raised)
	to := b.origin
	if b.raised {
		last := (vectors - 1) * step
		from, to, step, lead = from+last, to+last, -step, -lead
	}
	b.at[atSource], b.at[atTarget] = &b.memory[from], &b.memory[to]
	b.at[atAbove], b.at[atBelow] = &b.memory[from-b.rowSize], &b.memory[from+b.rowSize]
	b.program.steps[codegen.Planes](&b.at, vectors, step, lead)
}

func (b *Board) joinEdgesOfLayers() {
	// The row above is aligned to its end, so that the overrun misses row 0.
	vectors, end := b.vectorsIn(b.rowSize), b.origin+b.length()
	span := vectors * b.vectorSize
	b.at[atSource], b.at[atBelow] = &b.memory[b.origin], &b.memory[end]
	b.at[atTarget], b.at[atAbove] = &b.memory[end-span], &b.memory[b.origin-span]
	b.joinLayers(&b.at, vectors, b.vectorSize, 0)
}

// FillSides puts the cell that lies beyond each end of every row beside it, for
// the next step. The board must hold whole rows of the grid, from each row's
// second byte on, and have room for one more cell.
func (b *Board) FillSides(boundary edge.Boundary) {
	const odd = Layers * planeStride
	length, rowSize := uint(b.length()), uint(b.rowSize)
	column := func(x int) int { return b.origin + x&7*planeStride + x>>3 + 1 }
	for _, x := range [...]int{-1, boundary.Width()} {
		to, from := column(x), column(boundary.Column(x))
		toEven, toOdd := b.memory[to:][:length], b.memory[to+odd:][:length]
		fromEven, fromOdd := b.memory[from:][:length], b.memory[from+odd:][:length]
		for i := uint(0); i < length; i += rowSize {
			toEven[i], toOdd[i] = fromEven[i], fromOdd[i]
		}
	}
}

func (b *Board) place(raised bool) { b.raised, b.origin = raised, b.originWhen(raised) }

func (b *Board) originWhen(raised bool) int {
	if raised {
		return workSize + clearance(b.rowSize) + b.rise
	}
	return workSize + clearance(b.rowSize)
}

// length returns the bytes of cells in each array.
func (b *Board) length() int { return b.pairs * b.rowSize }

func (b *Board) vectorsIn(bytes int) int { return (bytes + b.vectorSize - 1) >> b.vectorShift() }

func (b *Board) vectorShift() int { return bits.TrailingZeros(uint(b.vectorSize)) & 63 }

func (b *Board) slot(index int) []byte { return b.memory[index*slotSize:][:slotSize] }

func fill(bytes []byte, pattern byte) {
	for ; len(bytes) >= 8; bytes = bytes[8:] {
		binary.NativeEndian.PutUint64(bytes, uint64(pattern)*0x0101010101010101)
	}
	for i := range bytes {
		bytes[i] = pattern
	}
}
