package kernel

import (
	"math/bits"
	"unsafe"
)

// A Run is some plain rows, a bit a cell, that lie at even steps in memory.
type Run struct {
	Bytes []byte // from the start of the first row; nil for rows that do not matter

	// Four words stay in registers. A copy of five goes through the stack, and
	// waits there for all of a loop's stores.
	stride, rows int32
}

// RunOf returns a run of so many rows, so many bytes apart.
func RunOf(bytes []byte, stride, rows int) Run { return Run{bytes, int32(stride), int32(rows)} }

func (r Run) Stride() int { return int(r.stride) }
func (r Run) Rows() int   { return int(r.rows) }

// A Strip is some columns of the board, and where their plain rows are.
type Strip struct {
	Left, Size int // in bytes; Size is a multiple of 8

	// RunAt returns the longest run that starts with row y of the board.
	RunAt func(y int) Run
}

// Load copies a strip onto the board. Up to 7 bytes may lie past the right
// edge: they spoil the start of the next row, unless that is in the strip too.
func (b *Board) Load(s Strip) {
	fitting := b.fitting(s.Size)
	b.transfer(s, atTarget, fitting.toPlanes, fitting.vectorSize)
}

// Store copies a strip off the board.
func (b *Board) Store(s Strip) {
	fitting := b.fitting(s.Size)
	b.transfer(s, atSource, fitting.toLayers, fitting.vectorSize)
}

// fitting returns the loops with the widest vector that fits in size bytes.
func (b *Board) fitting(size int) *loops {
	fitting := &b.loops
	for fitting.vectorSize > size {
		fitting = fitting.narrower
	}
	return fitting
}

// transfer moves a row of all eight layers at a time.
func (b *Board) transfer(s Strip, planes int, move loop, vectorSize int) {
	layers := b.clearCursors()
	for row, height := 0, 2*b.pairs; row < height; {
		var starts [Layers]unsafe.Pointer
		var strides [Layers]int
		rows, lead := b.findRuns(s, row, &starts, &strides)
		for i := range rows {
			for layer, start := range &starts {
				layers[layer] = (*byte)(unsafe.Add(start, i*strides[layer]))
			}
			b.at[planes] = &b.memory[b.origin+b.rowOffset(row)+s.Left]
			b.runAlong(s.Size, lead, move, vectorSize)
			row++
		}
	}
	b.clearCursors()
}

// clearCursors leaves no stale pointer for runAlong to move, or to keep a grid
// alive. It returns the cursors for plain rows.
func (b *Board) clearCursors() *[Layers]*byte {
	clear(b.at[atSource:atFirstTerm])
	return (*[Layers]*byte)(b.at[atFirstLayer:])
}

// runAlong runs a loop over exactly size bytes, ending if need be with a vector
// that overlaps the one before.
//
// Only here does assembly touch memory that workers share. The race detector
// sees the same accesses when the portable kernel makes them.
func (b *Board) runAlong(size, lead int, run loop, vectorSize int) {
	run(&b.at, size>>(bits.TrailingZeros(uint(vectorSize))&63), vectorSize, lead)
	if size&(vectorSize-1) != 0 {
		for i := atSource; i < atFirstTerm; i++ {
			if b.at[i] != nil {
				b.at[i] = (*byte)(unsafe.Add(unsafe.Pointer(b.at[i]), size-vectorSize))
			}
		}
		run(&b.at, 1, vectorSize, lead)
	}
}

// findRuns finds each layer's run from a row on. It returns how many rows all of
// them have, having checked their bounds, and how far ahead to prefetch.
func (b *Board) findRuns(s Strip, row int, starts *[Layers]unsafe.Pointer, strides *[Layers]int) (rows, lead int) {
	rows = 2*b.pairs - row
	for layer := range Layers {
		run := b.runOf(s, 2*layer*b.pairs+row)
		rows, lead = min(rows, run.Rows()), max(lead, 2*run.Stride())
		starts[layer], strides[layer] = unsafe.Pointer(&run.Bytes[:(rows-1)*run.Stride()+s.Size][0]), run.Stride()
	}
	return rows, lead
}

// runOf sends the rows that do not matter to the spare array.
func (b *Board) runOf(s Strip, y int) Run {
	run := s.RunAt(y)
	if run.Bytes == nil {
		run.Bytes, run.stride = b.memory[workSize+spareArray*planeStride:], 0
	}
	return run
}
