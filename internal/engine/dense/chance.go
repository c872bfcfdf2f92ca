package dense

import (
	"image"

	"github.com/lifebatch/lifebatch/internal/grid/chance"
	"github.com/lifebatch/lifebatch/internal/kernel"
)

// Chance is drawn for a tile's halo as well as for the tile. Draws depend on position
// alone, so the halo goes as it does in the tile that owns it, and passes stay long.

// Fields are the random fields of a grid's chance, which all workers draw from.
type Fields struct {
	updates, flips *chance.Field // nil if there is nothing to draw
}

// NewFields prepares a chance. It returns nil for [chance.None].
func NewFields(c chance.Chance) *Fields {
	if c == chance.None {
		return nil
	}
	fs := new(Fields)
	if c.Rate() != 1 {
		fs.updates = c.Updates()
	}
	if c.Noise() != 0 {
		fs.flips = c.Flips()
	}
	return fs
}

// isRare reports whether a field's marks are quicker to deal with one by one than as rows of bits.
func isRare(f *chance.Field) bool { return len(f.Digits) == 0 && f.Share() < 1.0/256 }

// undoesRarely reports whether only a rare cell misses its update.
func (fs *Fields) undoesRarely() bool {
	return fs.updates != nil && fs.updates.Inverted && isRare(fs.updates)
}

// needsPrevious reports whether a board must hold two generations.
func (fs *Fields) needsPrevious() bool { return fs != nil && fs.updates != nil && !fs.undoesRarely() }

// drawsRows reports whether marks are drawn as rows of bits.
func (fs *Fields) drawsRows() bool {
	return fs.needsPrevious() || fs != nil && fs.flips != nil && !isRare(fs.flips)
}

// Slowdown estimates the time that drawing takes, in steps of Life.
func (fs *Fields) Slowdown() (steps float64) {
	if fs == nil {
		return 0
	}
	for _, f := range []*chance.Field{fs.updates, fs.flips} {
		if f != nil && len(f.Digits) > 0 {
			steps += float64(5 + len(f.Digits))
		} else if f != nil {
			steps += min(1000*f.Share(), 3+400*f.Share())
		}
	}
	return steps
}

// stepByChance takes the board to a generation. Only cells within margin of the tile still matter.
func (t *Tile) stepByChance(w *Workspace, generation int64, margin int) {
	board, updates, flips := w.Board, t.fields.updates, t.fields.flips
	switch {
	case updates == nil:
		board.Step()
	case t.fields.undoesRarely():
		held := t.markedCells(w, updates, generation, margin)
		board.Step()
		board.Restore(held, false)
	case updates.Inverted:
		board.Step()
		board.UndoMarked(w.marks.draw(t, board, updates, generation, margin))
	default:
		board.Step()
		board.UndoUnmarked(w.marks.draw(t, board, updates, generation, margin))
	}
	if flips == nil {
		return
	}
	if isRare(flips) {
		board.Restore(t.markedCells(w, flips, generation, margin), true)
	} else {
		board.FlipMarked(w.marks.draw(t, board, flips, generation, margin))
	}
	if flips.Inverted {
		board.FlipAll()
	}
}

// surroundings returns the tile and as much of a margin as is on its board, counting
// from the whole grid's corner. It reaches over edges that wrap.
func (t *Tile) surroundings(margin int) image.Rectangle {
	r := t.area().Add(image.Pt(0, t.bandTop()))
	r.Min.Y, r.Max.Y = r.Min.Y-min(margin, t.region.Top), r.Max.Y+min(margin, t.below)
	if !t.spansWidth {
		r.Min.X, r.Max.X = r.Min.X-margin, r.Max.X+margin
	}
	if t.deadEdges {
		return r.Intersect(image.Rect(0, 0, t.grid.Width(), t.grid.Height()))
	}
	return r
}

func (t *Tile) bandTop() int {
	top, _ := t.grid.Band()
	return top
}

// boardCorner returns where the board's first cell lies, as surroundings counts.
func (t *Tile) boardCorner() image.Point {
	return image.Pt(8*t.left-t.region.Left, t.bandTop()+t.top-t.region.Top)
}

// markedCells lists the cells of the board that a field with no digits marks.
func (t *Tile) markedCells(w *Workspace, f *chance.Field, generation int64, margin int) []kernel.Cell {
	around, whole := t.surroundings(margin), image.Rect(0, 0, t.grid.Width(), t.grid.Height())
	first := around.Min.Sub(around.Min.Mod(whole))
	w.cells = w.cells[:0]
	for y := first.Y; y < around.Max.Y; y += whole.Max.Y { // each copy of the torus
		for x := first.X; x < around.Max.X; x += whole.Max.X {
			shift := image.Pt(x, y)
			part := around.Sub(shift).Intersect(whole)
			w.hits = f.AppendHits(w.hits[:0], generation, part)
			w.cells = w.Board.AppendCells(w.cells, w.hits, part.Min.Add(shift).Sub(t.boardCorner()))
		}
	}
	return w.cells
}
