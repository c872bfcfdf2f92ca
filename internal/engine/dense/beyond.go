package dense

import (
	"image"

	"github.com/lifebatch/lifebatch/internal/kernel"
)

// loadGathering is [Tile.load] for edges that are shifted or twisted. What lies
// beyond them is gathered in a buffer on its way to the board.
func (t *Tile) loadGathering(w *Workspace) {
	if t.spansWidth {
		t.loadColumns(w, 0, t.size)
		return
	}
	left, right := t.left-8, t.left+t.size+8
	if t.left == 0 {
		t.gatherColumns(w, left, 8)
		left = 0
	}
	if t.isLast() {
		right -= 16 // the last word is filled up from beyond the edge
		t.gatherColumns(w, right, 16)
	}
	if left < right {
		t.loadColumns(w, left, right-left)
	}
}

// loadColumns loads some bytes of each line, which lie within the grid's width.
func (t *Tile) loadColumns(w *Workspace, left, size int) {
	top, end, rows := t.top-t.region.Top, t.top+t.height+t.below, t.grid.Rows()
	above, below := max(-top, 0), max(end-rows, 0)
	buffer := w.room((above + below) * size)
	t.gather(buffer, left, size, top, above)
	t.gather(buffer[above*size:], left, size, rows, below)
	w.Board.Load(kernel.Strip{Left: t.onBoard(left), Size: size, RunAt: func(y int) kernel.Run {
		switch y += top; {
		case y >= end:
			return kernel.RunOf(nil, 0, t.boardRows)
		case y < 0:
			return kernel.RunOf(buffer[(y-top)*size:], size, -y)
		case y >= rows:
			return kernel.RunOf(buffer[(above+y-rows)*size:], size, end-y)
		}
		return kernel.RunOf(t.grid.Lines(y, rows)[left:], t.grid.Stride(), min(rows, end)-y)
	}})
}

// gatherColumns loads some bytes of each line, which may lie anywhere.
func (t *Tile) gatherColumns(w *Workspace, left, size int) {
	buffer := w.room(t.boardRows * size)
	t.gather(buffer, left, size, t.top-t.region.Top, t.boardRows)
	w.Board.Load(kernel.Strip{Left: t.onBoard(left), Size: size, RunAt: func(y int) kernel.Run {
		return kernel.RunOf(buffer[y*size:], size, t.boardRows-y)
	}})
}

// gather fills a buffer with size bytes of some lines. It leaves the cells beyond
// the halo dead: they do not matter, and other workers may be writing them.
func (t *Tile) gather(buffer []byte, left, size, top, rows int) {
	clear(buffer[:rows*size])
	area := image.Rect(8*left, top, 8*(left+size), top+rows)
	t.grid.Gather(buffer, size, area.Min, area.Intersect(t.area().Inset(-t.halo)))
}

// onBoard returns where a byte of the grid's lines lies in the board's rows.
func (t *Tile) onBoard(left int) int { return t.region.Left/8 + left - t.left }

// wholeOnBoard returns where the whole grid lies, as seen from the board's corner.
func (t *Tile) wholeOnBoard() image.Rectangle {
	return t.grid.Paving().Whole().Add(image.Pt(t.region.Left-8*t.left, t.region.Top-t.top))
}
