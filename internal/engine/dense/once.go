package dense

import (
	"encoding/binary"

	"github.com/lifebatch/lifebatch/internal/kernel"
)

// leastOnceSize is the bytes of a row at which stepOnce starts to pay. It is a
// variable so that tests reach it with small tori.
var leastOnceSize = 256

// stepOnce advances the tile by one generation, a few plain rows at a time.
func (t *Tile) stepOnce(board *kernel.Board, rowBelow []byte) {
	// If the tile spans the height, the row below it is its own first, which is
	// about to be overwritten.
	t.readLines(board, t.height, t.height+1)
	rowBelow = append(rowBelow[:0], board.Line(t.height, t.size)...)

	for y, read := 0, -1; y < t.height; y += kernel.LinesAtOnce {
		needed := y + kernel.LinesAtOnce + 1
		t.readLines(board, read, min(needed, t.height))
		read = needed
		if needed > t.height {
			copy(board.Line(t.height, t.size), rowBelow)
		}
		for i := range t.strips {
			s := &t.strips[i]
			board.StepLines(y, kernel.Strip{Left: s.left, Size: s.size, RunAt: func(y int) kernel.Run { return t.destination(s, y) }})
		}
	}
	t.clearPadding()
}

// readLines copies some rows of the tile to the board, each with the cell on
// either side of it.
func (t *Tile) readLines(board *kernel.Board, y, end int) {
	lineSize, stride, size := t.grid.LineSize(), t.grid.Stride(), t.size
	boundary, isLast := t.grid.Boundary(), t.isLast()
	for y < end {
		lines, rows := t.grid.HaloLines(t.top + y)
		for row := range min(rows, end-y) {
			line, to := lines[row*stride:][:lineSize], board.Line(y, size)
			if t.left == 0 {
				binary.LittleEndian.PutUint64(to, boundary.West(line))
				copy(to[8:], line)
			} else {
				copy(to, line[t.left-8:])
			}
			if isLast {
				putEast(to[size:], line, boundary)
			}
			y++
		}
	}
}
