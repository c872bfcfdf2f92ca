package kernel

import "golang.org/x/sys/cpu"

// A single generation does not repay the change to planes and back. For that
// the board has a second way of working: it holds a few plain rows at a time,
// and steps them with shifts.

// LinesAtOnce is how many rows [Board.StepLines] writes.
const LinesAtOnce = Layers

// WidestLine is the most bytes in a [Board.Line].
const WidestLine = lineStride - 2*widest

// StepsLines reports whether StepLines can be used under the board's rule. Its
// shifts carry cells from byte to byte, so they depend on the byte order.
func (b *Board) StepsLines() bool { return b.isLife && !cpu.IsBigEndian }

// Line returns room for plain row y, from -1 up, with a word before and after
// it. It lasts until row y+16 is asked for.
func (b *Board) Line(y, size int) []byte { return b.memory[lineStart(y)-8:][:size+16] }

func lineStart(y int) int { return workSize + widest + (y+1)&15*lineStride }

// StepLines writes the next generation of some rows from y on, which must be a
// multiple of LinesAtOnce. Lines y-1 to y+LinesAtOnce must have been filled.
func (b *Board) StepLines(y int, to Strip) {
	rows, lead := b.clearCursors(), 0
	for i := 0; i < LinesAtOnce; {
		run := b.runOf(to, y+i)
		for row := 0; row < run.Rows && i < LinesAtOnce; row, i = row+1, i+1 {
			rows[i] = &run.Bytes[row*run.Stride:][:to.Size][0]
		}
		lead = max(lead, 2*LinesAtOnce*run.Stride)
	}
	b.at[atSource], b.at[atBelow] = &b.memory[lineStart(y-1)+to.Left], &b.memory[lineStart(y+7)+to.Left]
	b.runAlong(to.Size, lead, b.stepLines, loopsPortable.stepLines)
}
