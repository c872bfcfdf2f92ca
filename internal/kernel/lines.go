package kernel

import (
	"unsafe"

	"golang.org/x/sys/cpu"

	"github.com/lifebatch/lifebatch/internal/grid/edge"
	"github.com/lifebatch/lifebatch/internal/grid/rule"
)

// A single generation does not repay the change to planes and back. For that
// the board has a second way of working: it holds a few plain rows at a time,
// and steps them with shifts.

// LinesAtOnce is how many rows [Board.StepLines] writes.
const LinesAtOnce = Layers

// WidestLine is the most bytes in a [Board.Line].
const WidestLine = lineStride - 2*widest

// StepsLines reports whether StepLines can be used under the board's rule. Its
// shifts carry cells from byte to byte, so they depend on the byte order.
func (b *Board) StepsLines() bool { return b.program.table == rule.Life.Table() && !cpu.IsBigEndian }

// Line returns room for plain row y, from -1 up, with a word before and after
// it. It lasts until row y+16 is asked for.
func (b *Board) Line(y, size int) []byte { return b.memory[lineStart(y)-8:][:size+16] }

func lineStart(y int) int { return workSize + widest + (y+7)&15*lineStride }

// CopyLines fills size bytes of LinesAtOnce lines, from byte left of each on.
// The first is row y, which must be one more than a multiple of LinesAtOnce.
func (b *Board) CopyLines(y, left, size int, rows []byte, stride int) {
	first := unsafe.Pointer(&rows[:(LinesAtOnce-1)*stride+size][0])
	for row := range LinesAtOnce {
		b.at[atFirstLayer+row] = (*byte)(unsafe.Add(first, row*stride))
	}
	b.at[atSource], b.at[atAbove], b.at[atBelow] = nil, nil, nil
	b.at[atTarget] = &b.memory[lineStart(y)+left]
	fitting := b.fitting(size)
	b.runAlong(size, 0, fitting.copyLines, fitting.vectorSize)
}

// SetSides sets the word before some lines from y on, or their last and the one after.
func (b *Board) SetSides(y, size int, sides []edge.Sides, west, east bool) {
	for i := range sides {
		line := unsafe.Pointer(&b.memory[lineStart(y+i)])
		if west {
			*(*uint64)(unsafe.Add(line, -8)) = sides[i].West
		}
		if east {
			*(*uint64)(unsafe.Add(line, size-8)), *(*uint64)(unsafe.Add(line, size)) = sides[i].Last, sides[i].East
		}
	}
}

// StepLines writes the next generation of some rows from y on, which must be a
// multiple of LinesAtOnce. Lines y-1 to y+LinesAtOnce must have been filled.
func (b *Board) StepLines(y int, to Strip) {
	rows, lead := (*[Layers]*byte)(b.at[atFirstLayer:]), 0
	for i := 0; i < LinesAtOnce; {
		run := b.runOf(to, y+i)
		count := min(run.Rows(), LinesAtOnce-i)
		first := unsafe.Pointer(&run.Bytes[:(count-1)*run.Stride()+to.Size][0])
		for row := range count {
			rows[(i+row)%Layers] = (*byte)(unsafe.Add(first, row*run.Stride()))
		}
		i, lead = i+count, max(lead, 2*LinesAtOnce*run.Stride())
	}
	b.at[atTarget], b.at[atBelow] = nil, nil // runAlong would move them
	b.at[atAbove], b.at[atSource] = &b.memory[lineStart(y-1)+to.Left], &b.memory[lineStart(y+1)+to.Left]
	fitting := b.fitting(to.Size)
	b.runAlong(to.Size, lead, fitting.stepLines, fitting.vectorSize)
}
