package plane

import (
	"iter"
	"math/bits"
)

// Nodes yields each node of one level that has live cells and meets a rectangle,
// with its top left cell, in no promised order. The level is from [LeafLevel] up;
// from the root's own level on, it yields the root's quadrants. Their populations
// make a zoomed-out picture.
func (p Plane) Nodes(level int, within Rect) iter.Seq2[Point, Node] {
	return func(yield func(Point, Node) bool) {
		root, corner := p.Root()
		root.visit(corner, min(level, root.Level()-1), within, yield)
	}
}

func (n Node) visit(corner Point, level int, within Rect, yield func(Point, Node) bool) bool {
	switch {
	case n.IsEmpty() || n.Rect(corner).Intersect(within).IsEmpty():
		return true
	case n.Level() == level:
		return yield(corner, n)
	}
	for i := range 4 {
		if !n.Quadrant(i).visit(n.CornerOf(i, corner), level, within, yield) {
			return false
		}
	}
	return true
}

// Squares yields each square that has live cells in a rectangle, with its
// [SquareCorner]. Those of one row come from west to east. Cells outside the
// rectangle are left out. The square is overwritten for the next.
func (p Plane) Squares(within Rect) iter.Seq2[Point, *Square] {
	return func(yield func(Point, *Square) bool) {
		var s Square
		for corner, n := range p.Nodes(SquareLevel, within) {
			s.Draw(n)
			if part := n.Rect(corner).Intersect(within); part != n.Rect(corner) {
				columns := ^uint64(0) >> (64 - part.Width) << (part.X - corner.X)
				clear(s[:part.Y-corner.Y])
				clear(s[part.Y-corner.Y+part.Height:])
				for y := range s {
					s[y] &= columns
				}
			}
			if s != (Square{}) && !yield(corner, &s) {
				return
			}
		}
	}
}

// A Run is Length live cells, from (X, Y) eastwards.
type Run struct{ X, Y, Length int64 }

// Runs yields the live cells of a rectangle in reading order, in runs that are as
// long as they can be. Its memory follows the live cells of the widest row of
// nodes, so look at the population before reading a huge pattern this way.
func (p Plane) Runs(within Rect) iter.Seq[Run] {
	return func(yield func(Run) bool) {
		root, corner := p.Root()
		r := runReader{within: within, yield: yield}
		if r.strip([]placed{{root, corner}}) && r.run.Length > 0 {
			yield(r.run)
		}
	}
}

type runReader struct {
	within Rect
	yield  func(Run) bool
	run    Run                // which may yet grow
	strips [MaxLevel][]placed // by level, for reuse
}

// strip reads nodes of one level that lie in a row, from west to east.
func (r *runReader) strip(nodes []placed) bool {
	if len(nodes) == 0 {
		return true
	}
	if nodes[0].level == LeafLevel {
		return r.leaves(nodes)
	}
	halves := &r.strips[nodes[0].level-1]
	for _, west := range [...]int{NW, SW} {
		*halves = (*halves)[:0]
		for _, n := range nodes {
			for i := west; i <= west+1; i++ {
				q := placed{n.Quadrant(i), n.CornerOf(i, n.corner)}
				if !q.IsEmpty() && !q.Rect(q.corner).Intersect(r.within).IsEmpty() {
					*halves = append(*halves, q)
				}
			}
		}
		if !r.strip(*halves) {
			return false
		}
	}
	return true
}

func (r *runReader) leaves(leaves []placed) bool {
	for y := range int64(8) {
		for _, leaf := range leaves {
			for row := uint8(leaf.value >> (8 * y)); row != 0; row &= row + row&-row {
				x := bits.TrailingZeros8(row)
				cells := Rect{leaf.corner.X + int64(x), leaf.corner.Y + y, int64(bits.TrailingZeros8(^(row >> x))), 1}
				if !r.add(cells.Intersect(r.within)) {
					return false
				}
			}
		}
	}
	return true
}

func (r *runReader) add(cells Rect) bool {
	switch ended := r.run; {
	case cells.IsEmpty():
	case cells.Y == ended.Y && cells.X == ended.X+ended.Length:
		r.run.Length += cells.Width
	default:
		r.run = Run{cells.X, cells.Y, cells.Width}
		return ended.Length == 0 || r.yield(ended)
	}
	return true
}
