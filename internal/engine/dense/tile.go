package dense

import (
	"image"

	"github.com/lifebatch/lifebatch/internal/base/integer"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/edge"
	"github.com/lifebatch/lifebatch/internal/kernel"
)

// A Tile is a rectangle of the band that one worker steps for a whole pass.
//
// Its rim is the part that other tiles read as their halo, and so must keep its
// old cells until the pass is over. The new cells of the rim are held back
// until then; the rest go straight to the grid.
type Tile struct {
	grid        *cells.Grid
	left, size  int // the bytes of each line
	top, height int

	rowSize, boardRows    int
	region                kernel.Region // where the tile lies on the board
	halo, below           int           // the halo's depth, and its rows under the tile
	spansWidth, deadEdges bool
	fields                *Fields // or nil

	// From west to east: a column of rim, the middle, and another. A tile that
	// has no such columns has only the middle.
	strips []strip
}

// A strip is some of a tile's columns. Its first and last rimRows are held back.
type strip struct {
	left, size int // in bytes, from the tile's left
	rimRows    int
	held       []byte
}

// heldSize is whole pairs of cache lines, which no two workers should share.
func (s *strip) heldSize() int { return integer.RoundUp(2*s.rimRows*s.size, 128) }

// NewTile returns the tile of an area, for passes of at most halo generations.
// Its sides must lie between words or at the grid's edges, and at least four
// words apart unless it is as wide as the grid. It needs [Tile.SetScratch].
func NewTile(grid *cells.Grid, area image.Rectangle, halo int) *Tile {
	p, plan := planOf(grid, area, halo)
	t := &Tile{grid: grid, left: area.Min.X / 8, size: 8 * plan.TileWords, top: area.Min.Y, height: area.Dy(), spansWidth: p.spansWidth(plan)}
	t.halo, t.deadEdges = halo, p.Edges == edge.Dead
	t.region = kernel.Region{Left: 64, Width: area.Dx(), Height: t.height}
	if t.spansWidth {
		t.region.Left = 8
	}
	if whole := grid.Paving().Whole(); t.deadEdges { // the halo ends with the first dead row
		t.region.Top, t.below = min(halo, area.Min.Y-whole.Min.Y+1), min(halo, whole.Max.Y-area.Max.Y+1)
	} else if !p.fillsBoard(plan) {
		t.region.Top, t.below = halo, halo
	}
	t.rowSize, t.boardRows = p.rowSize(plan), integer.RoundUp(t.loadedRows(), kernel.RowMultiple)

	rows, west, east := Rim(grid, area, halo)
	middle := strip{left: 8 * west, size: t.size - 8*(west+east), rimRows: rows}
	if west == 0 {
		t.strips = []strip{middle}
		return t
	}
	allRows := (t.height + 1) / 2
	t.strips = []strip{{size: 8 * west, rimRows: allRows}, middle, {left: t.size - 8*east, size: 8 * east, rimRows: allRows}}
	return t
}

// planOf returns a plan whose tiles are like an area.
func planOf(grid *cells.Grid, area image.Rectangle, halo int) (Problem, Plan) {
	return Problem{Width: grid.Width(), Rows: grid.Rows(), Edges: grid.Topology(), Ghosts: grid.Ghosts()},
		Plan{Halo: halo, TileWords: integer.CeilDiv(area.Dx(), 64), TileHeight: area.Dy()}
}

// Rim returns the part of an area that other tiles read: so many rows at the top
// and at the bottom, and so many words at either side.
func Rim(grid *cells.Grid, area image.Rectangle, halo int) (rows, west, east int) {
	p, plan := planOf(grid, area, halo)
	if !p.spansHeight(plan) {
		rows = min(halo, (area.Dy()+1)/2)
	}
	switch {
	case area == grid.Paving().Whole():
		return 0, 0, 0 // there are no others
	case p.spansWidth(plan):
		return rows, 0, 0
	case plan.TileWords < leastTileWords:
		return (area.Dy() + 1) / 2, 0, 0 // all of it
	case area.Max.X%64 != 0:
		return rows, 1, 2 // the grid's last 64 cells lie in two words
	}
	return rows, 1, 1
}

// ScratchSlack bounds how much more a tile's scratch is than its rim.
const ScratchSlack = 3 * (128 + 16)

// ScratchSize returns the bytes that wait for [Tile.Commit].
func (t *Tile) ScratchSize() (size int) {
	for _, s := range t.strips {
		size += s.heldSize()
	}
	return size
}

// SetScratch lends the tile ScratchSize bytes, which it uses from Step to Commit.
func (t *Tile) SetScratch(buffer []byte) {
	for i := range t.strips {
		s := &t.strips[i]
		s.held, buffer = buffer[:s.heldSize()], buffer[s.heldSize():]
	}
}

// A Workspace is what one worker needs to step tiles.
type Workspace struct {
	Board  *kernel.Board
	buffer []byte // for cells from beyond the grid's edges

	// For chance.
	marks marks
	hits  []image.Point
	cells []kernel.Cell
}

func (w *Workspace) room(size int) []byte {
	if len(w.buffer) < size {
		w.buffer = make([]byte, size)
	}
	return w.buffer
}

// Step advances the tile, all but its rim in the grid. Wanted and populations
// are as in [stepper.Stepper].
func (t *Tile) Step(w *Workspace, generations int, wanted []int, populations []uint64) {
	board, counted := w.Board, 0
	if generations == 1 && t.fields == nil && len(wanted) == 0 && t.size >= leastOnceSize && board.StepsLines() && t.grid.Topology().IsStraight() {
		t.stepOnce(board, w.room(t.size+16))
		return
	}
	if t.fields.needsPrevious() {
		board.ShapeWithPrevious(t.rowSize, t.boardRows)
	} else {
		board.Shape(t.rowSize, t.boardRows)
	}
	t.load(w)
	for generation := 1; generation <= generations; generation++ {
		if t.deadEdges {
			board.ClearAround(t.wholeOnBoard())
		} else if t.spansWidth {
			board.FillSides(t.grid.Boundary())
		}
		if t.fields == nil {
			board.Step()
		} else {
			t.stepByChance(w, t.grid.Generation()+int64(generation), generations-generation)
		}
		if counted < len(wanted) && wanted[counted] == generation {
			populations[counted] += uint64(board.Count(t.region))
			counted++
		}
	}
	t.store(board)
}

func (t *Tile) area() image.Rectangle {
	return image.Rect(8*t.left, t.top, 8*t.left+t.region.Width, t.top+t.height)
}

func (t *Tile) isLast() bool { return t.left+t.size == t.grid.LineSize() }
