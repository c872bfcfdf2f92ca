package dense

import (
	"encoding/binary"
	"image"

	"github.com/lifebatch/lifebatch/internal/grid/edge"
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
	lineSize, stride := t.grid.LineSize(), t.grid.Stride()
	left, right := max(t.left-8, 0), min(t.left+t.size+8, lineSize)
	if end-y == kernel.LinesAtOnce && y%kernel.LinesAtOnce == 1 {
		lines := t.grid.Lines(t.top+y, t.top+end)
		board.CopyLines(y, left-t.left, right-left, lines[left:], stride)
		t.readSides(board, y, end, lines)
		return
	}
	for ; y < end; y++ {
		if t.deadEdges && !image.Pt(0, t.top+y).In(t.grid.Paving().Whole()) {
			clear(board.Line(y, t.size))
			continue
		}
		line := t.grid.HaloLine(t.top + y)
		copy(board.Line(y, t.size)[8+left-t.left:], line[left:right])
		t.readSides(board, y, y+1, line)
	}
}

// readSides adds what lies beyond the grid's edges.
func (t *Tile) readSides(board *kernel.Board, y, end int, lines []byte) {
	if west, east := t.left == 0, t.isLast(); west || east {
		var sides [kernel.LinesAtOnce]edge.Sides
		if t.deadEdges {
			for i := range sides[:end-y] {
				sides[i].Last = binary.LittleEndian.Uint64(lines[i*t.grid.Stride()+t.grid.LineSize()-8:])
			}
		} else {
			t.grid.Boundary().ReadSides(sides[:end-y], lines, t.grid.Stride())
		}
		board.SetSides(y, t.size, sides[:end-y], west, east)
	}
}
