package object

import (
	"math/bits"

	"github.com/lifebatch/lifebatch/internal/grid/plane"
)

// Two cells of this generation or the next are linked if they could both affect
// some cell. The corners count only if those two cells alone can cause a birth.
//
//	. x x x .
//	x x x x x
//	x x o x x
//	x x x x x
//	. x x x .
const linkDistance = 2

// A word is some cells in one row of a square.
type word struct {
	square *square
	y      int
	bits   uint64
}

// first returns the word's westmost cell.
func (w word) first() plane.Point {
	return sum(w.square.corner, plane.Point{X: int64(bits.TrailingZeros64(w.bits)), Y: int64(w.y)})
}

// unmarked returns the cells of a row, in either generation, that lack a mark.
func (q *square) unmarked(l layer, y int) uint64 {
	y &= side - 1
	return (q.cells[y] | q.next[y]) &^ q.marks[l&1][y]
}

func within1(cells uint64) uint64 { return cells | cells<<1 | cells>>1 }
func within2(cells uint64) uint64 { return within1(within1(cells)) }

// flood marks all the cells that are linked to an unmarked one, by any number of
// links, and appends them to the sheet's words. It gives up after limit cells.
func (s *sheet) flood(l layer, from word, limit int) (whole bool) {
	const rim = 3 | 3<<(side-linkDistance)
	i := len(s.words)
	s.take(l, from.square, from.y, from.bits&-from.bits)
	for ; i < len(s.words); i++ {
		w := s.words[i]
		if limit -= bits.OnesCount64(w.bits); limit < 0 {
			return false
		}
		if w.bits&rim != 0 || w.y < linkDistance || w.y >= side-linkDistance {
			s.floodAcross(l, w)
			continue
		}
		q, near, far := w.square, within2(w.bits), within1(w.bits)
		if s.corners {
			far = near
		}
		if cells := q.unmarked(l, w.y+1) & near; cells != 0 {
			s.take(l, q, w.y+1, cells)
		}
		if cells := q.unmarked(l, w.y+2) & far; cells != 0 {
			s.take(l, q, w.y+2, cells)
		}
		if cells := q.unmarked(l, w.y-1) & near; cells != 0 {
			s.take(l, q, w.y-1, cells)
		}
		if cells := q.unmarked(l, w.y-2) & far; cells != 0 {
			s.take(l, q, w.y-2, cells)
		}
	}
	return true
}

// floodAcross follows the links of a word near the side of its square.
func (s *sheet) floodAcross(l layer, w word) {
	s.eachLinked(w, func(q *square, y int, linked uint64) {
		if cells := q.unmarked(l, y) & linked; cells != 0 {
			s.take(l, q, y, cells)
		}
	})
}

// eachLinked visits the places that are within a link of a word's cells.
func (s *sheet) eachLinked(w word, visit func(q *square, y int, linked uint64)) {
	near := [3]uint64{within1(w.bits<<63) | w.bits&2<<62, within2(w.bits), within1(w.bits>>63) | w.bits>>62&1}
	far := [3]uint64{w.bits << 63, within1(w.bits), w.bits >> 63}
	if s.corners {
		far = near
	}
	for dy := -linkDistance; dy <= linkDistance; dy++ {
		if dy == -linkDistance || dy == linkDistance {
			s.eachInRow(w.square, w.y+dy, far, visit)
		} else {
			s.eachInRow(w.square, w.y+dy, near, visit)
		}
	}
}

// eachTouching visits the places at and beside a word's cells.
func (s *sheet) eachTouching(w word, visit func(q *square, y int, touching uint64)) {
	for dy := -1; dy <= 1; dy++ {
		s.eachInRow(w.square, w.y+dy, [3]uint64{w.bits << 63, within1(w.bits), w.bits >> 63}, visit)
	}
}

// eachInRow visits some cells of a square and of those west and east of it. The row may lie above or below it.
func (s *sheet) eachInRow(q *square, y int, cells [3]uint64, visit func(q *square, y int, cells uint64)) {
	for column, cells := range cells {
		if cells != 0 {
			visit(s.beside(q, (y+side)/side, column), y&(side-1), cells)
		}
	}
}

// take marks some cells, and those that are linked to them along their word.
func (s *sheet) take(l layer, q *square, y int, cells uint64) {
	for free, last := q.unmarked(l, y), uint64(0); cells != last; {
		last, cells = cells, within2(cells)&free
	}
	q.marks[l&1][y&(side-1)] |= cells
	s.words = append(s.words, word{q, y, cells})
}

// unmark takes back the words from an index on, which floods have put in clusters.
func (s *sheet) unmark(from int) {
	for _, w := range s.words[from:] {
		w.square.marks[inCluster][w.y] &^= w.bits
	}
	s.words = s.words[:from]
}

// wordAt returns the word of a single cell.
func (s *sheet) wordAt(cell plane.Point) word {
	return word{s.stepped(cornerAt(cell)), int(cell.Y & (side - 1)), 1 << (cell.X & (side - 1))}
}

// live returns those of a word's cells that are alive in this generation.
func (w word) live() uint64 { return w.bits & w.square.cells[w.y&(side-1)] }

// boxOf returns the box of the live cells in some words, of which there must be one.
func boxOf(words []word) plane.Rect {
	const far = 1 << 62
	var left, top, right, bottom int64 = far, far, -far, -far
	for _, w := range words {
		if live := w.live(); live != 0 {
			x, y := w.square.corner.X, w.square.corner.Y+int64(w.y)
			left, right = min(left, x+int64(bits.TrailingZeros64(live))), max(right, x+int64(bits.Len64(live)))
			top, bottom = min(top, y), max(bottom, y+1)
		}
	}
	return plane.Rect{X: left, Y: top, Width: right - left, Height: bottom - top}
}

// shapeOf returns the live cells in some words, in the buffer if they fit.
func shapeOf(buffer Shape, words []word) Shape {
	cells := buffer[:0]
	for _, w := range words {
		for w.bits = w.live(); w.bits != 0; w.bits &= w.bits - 1 {
			cells = append(cells, w.first())
		}
	}
	return ShapeOf(cells)
}
