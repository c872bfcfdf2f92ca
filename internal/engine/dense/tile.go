package dense

import (
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/kernel"
)

// A tile is a rectangle of the band that one worker steps for a whole pass.
//
// Its rim is the part that other tiles read as their halo, and so must keep its
// old cells until the pass is over. The new cells of the rim are held back
// until then; the rest go straight to the grid.
type tile struct {
	grid        *cells.Grid
	left, size  int // the bytes of each line
	top, height int

	rowSize, boardRows int
	region             kernel.Region // where the tile lies on the board
	wrapsRows          bool

	// From west to east: a column of rim, the middle, and another. A tile that
	// wraps its rows has only the middle.
	strips []strip
}

// A strip is some of a tile's columns. Its first and last rimRows are held back.
type strip struct {
	left, size int // in bytes, from the tile's left
	rimRows    int
	held       []byte
}

// heldSize is whole pairs of cache lines, which no two workers should share.
func (s *strip) heldSize() int { return (2*s.rimRows*s.size + 127) &^ 127 }

func newTile(grid *cells.Grid, p Problem, plan Plan, column, row int) *tile {
	t := &tile{grid: grid, left: 8 * column * plan.TileWords, top: row * plan.TileHeight, wrapsRows: p.wrapsRows(plan)}
	t.size, t.height = min(8*plan.TileWords, grid.LineSize()-t.left), min(plan.TileHeight, p.Rows-t.top)
	t.rowSize, t.boardRows = p.rowSize(plan), p.boardRows(plan, t.height)
	t.region = kernel.Region{Left: 8, Width: min(8*t.size, p.Width-8*t.left), Height: t.height}
	if !p.wrapsColumns(plan) {
		t.region.Top = plan.Halo
	}

	allRows, middle := (t.height+1)/2, strip{size: t.size}
	if !p.spansHeight(plan) {
		middle.rimRows = min(plan.Halo, allRows)
	}
	if t.wrapsRows {
		t.strips = []strip{middle}
		return t
	}
	t.rowSize, t.region.Left = t.size+16, 64
	east := 8
	if t.isLast() && p.Width%64 != 0 {
		east = 16 // the last 64 cells lie in two words
	}
	middle.left, middle.size = 8, t.size-8-east
	t.strips = []strip{{size: 8, rimRows: allRows}, middle, {left: t.size - east, size: east, rimRows: allRows}}
	return t
}

func (t *tile) isLast() bool { return t.left+t.size == t.grid.LineSize() }

// store copies the tile off a board.
func (t *tile) store(board *kernel.Board) {
	for i := range t.strips {
		s := &t.strips[i]
		board.Store(kernel.Strip{Left: t.region.Left/8 + s.left, Size: s.size, RunAt: func(y int) kernel.Run {
			return t.destination(s, y-t.region.Top)
		}})
	}
	t.clearPadding()
}

// clearPadding wipes what stepping has left past the torus's last column.
func (t *tile) clearPadding() {
	if !t.isLast() || t.grid.Width()%64 == 0 {
		return
	}
	s := &t.strips[len(t.strips)-1]
	for y := 0; y < t.height; {
		run := t.destination(s, y)
		for row := range run.Rows {
			t.grid.ClearPadding(run.Bytes[row*run.Stride:][:s.size])
		}
		y += run.Rows
	}
}

// destination returns where a strip's new rows go, from row y of the tile on.
func (t *tile) destination(s *strip, y int) kernel.Run {
	switch bottom := t.height - s.rimRows; {
	case y < 0:
		return kernel.Run{Rows: -y}
	case y >= t.height:
		return kernel.Run{Rows: t.boardRows}
	case y < s.rimRows:
		return kernel.Run{Bytes: s.held[y*s.size:], Stride: s.size, Rows: s.rimRows - y}
	case y >= bottom:
		return kernel.Run{Bytes: s.held[(s.rimRows+y-bottom)*s.size:], Stride: s.size, Rows: t.height - y}
	default:
		return kernel.Run{Bytes: t.lines(s, y), Stride: t.grid.Stride(), Rows: bottom - y}
	}
}

// lines returns the grid from a strip's row y on.
func (t *tile) lines(s *strip, y int) []byte {
	return t.grid.Lines(t.top+y, t.top+t.height)[t.left+s.left:]
}

// commit writes the rim.
func (t *tile) commit() {
	stride := t.grid.Stride()
	for i := range t.strips {
		s := &t.strips[i]
		if s.rimRows == 0 {
			continue
		}
		for _, y := range [...]int{0, max(s.rimRows, t.height-s.rimRows)} {
			if y == t.height {
				continue
			}
			held, lines := t.destination(s, y), t.lines(s, y)
			for row := range held.Rows {
				if s.size == 8 {
					*(*[8]byte)(lines[row*stride:]) = [8]byte(held.Bytes[row*8:]) // too short to be worth a call
				} else {
					copy(lines[row*stride:][:s.size], held.Bytes[row*s.size:])
				}
			}
		}
	}
}
