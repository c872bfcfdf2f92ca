package dense

import (
	"encoding/binary"

	"github.com/lifebatch/lifebatch/internal/grid/edge"
	"github.com/lifebatch/lifebatch/internal/kernel"
)

// seamSize is the bytes of a row that cannot be read from the grid as they are.
const seamSize = 16

// load copies the tile and its halo onto a board.
func (t *Tile) load(w *Workspace) {
	board := w.Board
	switch boundary := t.grid.Boundary(); {
	case t.spansWidth:
		t.loadStrip(board, 1, 0, t.size)
	case t.left == 0:
		t.loadSeam(w, 0, 8, func(to, line []byte) { binary.LittleEndian.PutUint64(to, boundary.West(line)) })
		t.loadStrip(board, 8, 0, t.size+8)
	case t.isLast():
		t.loadStrip(board, 0, t.left-8, t.size)
		t.loadSeam(w, t.size, 16, func(to, line []byte) { putEast(to, line, boundary) })
	default:
		t.loadStrip(board, 0, t.left-8, t.size+16)
	}
}

func (t *Tile) loadedRows() int { return t.height + 2*t.region.Top }

func (t *Tile) loadStrip(board *kernel.Board, to, from, size int) {
	board.Load(kernel.Strip{Left: to, Size: size, RunAt: func(y int) kernel.Run {
		if y >= t.loadedRows() {
			return kernel.Run{Rows: t.boardRows} // only there to round the board up
		}
		lines, rows := t.grid.HaloLines(t.top + y - t.region.Top)
		return kernel.Run{Bytes: lines[from:], Stride: t.grid.Stride(), Rows: min(rows, t.loadedRows()-y)}
	}})
}

// loadSeam loads words that lie beyond an edge of the grid, by way of a buffer.
func (t *Tile) loadSeam(w *Workspace, to, size int, read func(to, line []byte)) {
	board, seam := w.Board, w.room(seamSize*t.boardRows)
	for y := range t.loadedRows() {
		read(seam[seamSize*y:], t.grid.HaloLine(t.top+y-t.region.Top))
	}
	board.Load(kernel.Strip{Left: to, Size: size, RunAt: func(y int) kernel.Run {
		return kernel.Run{Bytes: seam[seamSize*y:], Stride: seamSize, Rows: t.boardRows - y}
	}})
}

// putEast writes a line's last word and the one beyond it.
func putEast(to, line []byte, boundary edge.Boundary) {
	last, next := boundary.East(line)
	binary.LittleEndian.PutUint64(to, last)
	binary.LittleEndian.PutUint64(to[8:], next)
}
