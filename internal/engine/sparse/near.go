package sparse

import (
	"image"

	"github.com/lifebatch/lifebatch/internal/grid/edge"
	"github.com/lifebatch/lifebatch/internal/kernel"
)

// eachNear visits the tiles that have cells within a halo of an area, each with
// the piece of the plane in which it is seen. A tile may come more than once.
func (l *layout) eachNear(area image.Rectangle, visit func(tile int, seen edge.Piece)) {
	near := area.Inset(-l.halo)
	if l.grid.Ghosts() > 0 {
		near.Min.Y, near.Max.Y = max(near.Min.Y, -l.halo), min(near.Max.Y, l.grid.Rows()+l.halo)
	}
	l.grid.Boundary().Pieces(near, func(p edge.Piece) {
		source := p.Source(p.Area)
		first, last := l.across.partAt(source.Min.X), l.across.partAt(source.Max.X-1)
		for y := source.Min.Y; y < source.Max.Y; {
			row := l.rowAt(y)
			for column := first; column <= last; column++ {
				visit(row*l.across.parts+column, p)
			}
			_, y = l.rowsOf(row)
		}
	})
}

// addSeen adds to a bitmap the blocks that overlap some of a tile's, where it lies in a piece.
func (w *workspace) addSeen(to *bitmap, t *tile, blocks *blockSet, seen edge.Piece) {
	if seen.IsUpright() {
		to.addSet(blocks, seen.Place(t.area).Min.Sub(w.area.Min))
		return
	}
	source := seen.Source(seen.Area)
	for y := blocks.box.Min.Y; y < blocks.box.Max.Y; y++ {
		for word := blocks.words[y]; word != 0; word &= word - 1 {
			if cells := t.cellsIn(image.Rect(lowest(word), y, lowest(word)+1, y+1)); cells.Overlaps(source) {
				to.addFrame(w.frameOf(seen.Place(cells)))
			}
		}
	}
}

// frameOf returns the blocks on the board that hold cells of an area of the plane.
func (w *workspace) frameOf(area image.Rectangle) frame { return frameOf(area.Sub(w.area.Min)) }

// fencesOf returns the fences of those blocks of a batch that lie by a dead edge.
func (w *workspace) fencesOf(batch []kernel.Place) []kernel.Fence {
	fences, whole := w.fences[:0], w.grid.Boundary().Whole().Sub(w.area.Min)
	for lane, place := range batch {
		x, y := place.XY()
		if fence, needed := kernel.FenceOf(lane, whole.Sub(image.Pt(x-ring, y-ring).Mul(side))); needed {
			fences = append(fences, fence)
		}
	}
	return fences
}
