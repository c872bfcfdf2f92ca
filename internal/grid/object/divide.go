package object

import (
	"math"
	"math/bits"
	"slices"

	"github.com/lifebatch/lifebatch/internal/grid/plane"
)

// Divide visits the islands of the piece that has a cell, as objects, and reports whether
// each goes alone as it does in company. The piece's cluster must have period 1 or 2.
// So a field of blocks is counted as blocks, though it is too large to hold or goes round a torus.
//
// An island that lies in several tiles is visited in that of its Home. The tile must be
// opened before the first of its pieces, and not between them.
func (f *Finder) Divide(cell plane.Point, visit func(Object)) (divides bool) {
	f.words = f.words[:0]
	f.flood(inPiece, f.wordAt(cell), math.MaxInt)
	piece := f.words
	for _, w := range piece {
		for w.bits = w.live(); ; {
			if w.bits &^= w.square.marks[inCluster][w.y]; w.bits == 0 {
				break
			}
			f.words = f.words[:len(piece)]
			if !f.floodIsland(w) || !f.visitIsland(f.words[len(piece):], visit) {
				return false
			}
		}
	}
	return true
}

// floodIsland is flood for cells that touch. It gives up after [LargestCluster] cells.
func (s *sheet) floodIsland(from word) (whole bool) {
	take := func(q *square, y int, cells uint64) {
		if cells &= q.unmarked(inCluster, y); cells != 0 {
			q.marks[inCluster][y] |= cells
			s.words = append(s.words, word{q, y, cells})
		}
	}
	i, size := len(s.words), 0
	for take(from.square, from.y, from.bits&-from.bits); i < len(s.words) && size <= LargestCluster; i++ {
		size += bits.OnesCount64(s.words[i].bits)
		s.eachTouching(s.words[i], take)
	}
	return size <= LargestCluster
}

// visitIsland reports whether an island goes alone as it does in company, and visits it if it is the tile's.
func (f *Finder) visitIsland(island []word, visit func(Object)) bool {
	box, isOwn := boxOf(island), true
	if !holds(f.tile, box) {
		home, here, distinct := f.homeOf(shapeOf(nil, island))
		if !distinct {
			return false
		}
		isOwn = here && f.tile.Contains(home)
	}
	b := f.behaviourOf(island, box)
	if b.restless() || isStill(island) != (b.period == 1) || b.period == 2 && !f.stepsAlone(island) {
		return false
	}
	if isOwn {
		f.objects = appendMoved(f.objects[:0], b.objects, cornerOf(box))
		for _, o := range f.objects {
			visit(o)
		}
	}
	return true
}

// stepsAlone reports whether an island's next generation is what its own cells would give.
func (f *Finder) stepsAlone(island []word) bool {
	var next Shape
	for _, w := range island {
		for w.bits &= w.square.next[w.y]; w.bits != 0; w.bits &= w.bits - 1 {
			next = append(next, w.first())
		}
	}
	return slices.Equal(ShapeOf(next), f.stepper.Step(nil, shapeOf(nil, island)))
}
