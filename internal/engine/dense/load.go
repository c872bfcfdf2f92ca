package dense

import (
	"encoding/binary"

	"github.com/lifebatch/lifebatch/internal/grid/edge"
	"github.com/lifebatch/lifebatch/internal/kernel"
)

// load copies the tile and its halo onto a board. What lies beyond a dead edge
// does not matter, since [Tile.Step] clears it.
func (t *Tile) load(w *Workspace) {
	board := w.Board
	switch {
	case !t.grid.Topology().IsStraight():
		t.loadGathering(w)
	case t.spansWidth:
		t.loadStrip(board, 1, 0, t.size)
	case t.left == 0:
		t.loadSides(w, 0, 0, 8)
		t.loadStrip(board, 8, 0, t.size+8)
	case t.isLast():
		t.loadStrip(board, 0, t.left-8, t.size)
		t.loadSides(w, t.size, 8, 16)
	default:
		t.loadStrip(board, 0, t.left-8, t.size+16)
	}
}

func (t *Tile) loadedRows() int { return t.region.Top + t.height + t.below }

func (t *Tile) loadStrip(board *kernel.Board, to, from, size int) {
	board.Load(kernel.Strip{Left: to, Size: size, RunAt: func(y int) kernel.Run {
		if y >= t.loadedRows() {
			return kernel.RunOf(nil, 0, t.boardRows) // only there to round the board up
		}
		lines, rows := t.grid.HaloLines(t.top + y - t.region.Top)
		return kernel.RunOf(lines[from:], t.grid.Stride(), min(rows, t.loadedRows()-y))
	}})
}

// loadSides loads size bytes of each row's [edge.Sides], by way of a buffer.
func (t *Tile) loadSides(w *Workspace, to, from, size int) {
	const sidesSize = 24
	buffer := w.room(sidesSize * (t.boardRows + 1))
	var batch [32]edge.Sides
	for y := 0; y < t.loadedRows(); {
		lines, rows := t.grid.HaloLines(t.top + y - t.region.Top)
		sides := batch[:min(rows, len(batch), t.loadedRows()-y)]
		t.grid.Boundary().ReadSides(sides, lines, t.grid.Stride())
		for _, row := range sides {
			words := (*[sidesSize]byte)(buffer[sidesSize*y:])
			binary.LittleEndian.PutUint64(words[:], row.West)
			binary.LittleEndian.PutUint64(words[8:], row.Last)
			binary.LittleEndian.PutUint64(words[16:], row.East)
			y++
		}
	}
	w.Board.Load(kernel.Strip{Left: to, Size: size, RunAt: func(y int) kernel.Run {
		return kernel.RunOf(buffer[sidesSize*y+from:], sidesSize, t.boardRows-y)
	}})
}
