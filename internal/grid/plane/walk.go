package plane

import (
	"iter"
	"math/bits"
)

// Nodes yields each node of one level that has live cells and meets a rectangle,
// with its top left cell. Those of one row come from west to east. The level is from [LeafLevel] up;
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
// long as they can be. Its memory stays small, but its time follows the
// population, so look at that before reading a huge pattern this way.
func (p Plane) Runs(within Rect) iter.Seq[Run] {
	return func(yield func(Run) bool) {
		root, corner := p.Root()
		r := runReader{plane: p, within: within, yield: yield}
		if r.strip([]placed{{root, corner}}) && r.run.Length > 0 {
			yield(r.run)
		}
	}
}

// widestStrip bounds the nodes that a runReader lists at one level.
const widestStrip = 1 << 16

type runReader struct {
	plane  Plane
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
	if len(nodes) > widestStrip {
		return r.rows(Rect{r.within.X, nodes[0].corner.Y, r.within.Width, nodes[0].Side()}.Intersect(r.within))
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
			if row := uint8(leaf.value >> (8 * y)); row != 0 && !r.addRow(Point{leaf.corner.X, leaf.corner.Y + y}, row) {
				return false
			}
		}
	}
	return true
}

// rows is a slower way to read a strip, which lists no nodes: it walks the tree for each
// row. Halving the strip passes over the rows that are far from any live cell.
func (r *runReader) rows(strip Rect) bool {
	for corner, leaf := range r.plane.Nodes(LeafLevel, strip) {
		if half := strip.Height / 2; half > 0 {
			return r.rows(Rect{strip.X, strip.Y, strip.Width, half}) && r.rows(Rect{strip.X, strip.Y + half, strip.Width, strip.Height - half})
		}
		if !r.addRow(Point{corner.X, strip.Y}, uint8(leaf.value>>(8*(strip.Y-corner.Y)))) {
			return false
		}
	}
	return true
}

// addRow takes a row of a leaf.
func (r *runReader) addRow(first Point, row uint8) bool {
	for ; row != 0; row &= row + row&-row { // which clears the lowest run of ones
		x := bits.TrailingZeros8(row)
		cells := Rect{first.X + int64(x), first.Y, int64(bits.TrailingZeros8(^(row >> x))), 1}
		if !r.add(cells.Intersect(r.within)) {
			return false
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
