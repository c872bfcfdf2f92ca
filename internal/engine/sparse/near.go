package sparse

import (
	"image"

	"github.com/lifebatch/lifebatch/internal/engine/blockstep"
	"github.com/lifebatch/lifebatch/internal/grid/edge"
)

// near returns the cells within a halo of an area, as far as the halo is exchanged.
func (l *layout) near(area image.Rectangle) image.Rectangle {
	area = area.Inset(-l.halo)
	if l.grid.Ghosts() > 0 {
		area.Min.Y, area.Max.Y = max(area.Min.Y, -l.halo), min(area.Max.Y, l.grid.Rows()+l.halo)
	}
	return area
}

// eachNear visits the tiles that have cells within a halo of an area, each with
// the piece of the plane in which it is seen. A tile may come more than once.
func (l *layout) eachNear(area image.Rectangle, visit func(tile int, seen edge.Piece)) {
	l.grid.Paving().Pieces(l.near(area), func(p edge.Piece) {
		l.eachIn(p.Source(p.Area), func(tile int) { visit(tile, p) })
	})
}

// eachIn visits the tiles that have cells in an area of the band or its ghost rows.
func (l *layout) eachIn(area image.Rectangle, visit func(tile int)) {
	first, last := l.across.partAt(area.Min.X), l.across.partAt(area.Max.X-1)
	for y := area.Min.Y; y < area.Max.Y; {
		row := l.rowAt(y)
		for column := first; column <= last; column++ {
			visit(row*l.across.parts + column)
		}
		_, y = l.rowsOf(row)
	}
}

// addSeen adds to a bitmap the blocks that overlap some of a tile's, where it lies in a piece.
func (w *workspace) addSeen(to *blockstep.Bitmap, t *tile, blocks *blockSet, seen edge.Piece) {
	if seen.IsUpright() {
		blocks.addTo(to, t.area.Min.Sub(seen.First).Add(seen.Area.Min).Sub(w.area.Min))
		return
	}
	source := seen.Source(seen.Area)
	for y := blocks.box.Min.Y; y < blocks.box.Max.Y; y++ {
		for word := blocks.words[y]; word != 0; word &= word - 1 {
			if cells := t.cellsIn(image.Rect(blockstep.Lowest(word), y, blockstep.Lowest(word)+1, y+1)); cells.Overlaps(source) {
				to.AddFrame(w.frameOf(seen.Place(cells)))
			}
		}
	}
}

// frameOf returns the blocks on the board that hold cells of an area of the plane.
func (w *workspace) frameOf(area image.Rectangle) blockstep.Frame {
	return blockstep.FrameOf(area.Sub(w.area.Min))
}
