package object

import (
	"math"
	"math/bits"
	"slices"

	"github.com/lifebatch/lifebatch/internal/grid/plane"
)

// A Piece is some linked cells of one tile, which belong to a very large cluster.
type Piece struct {
	Population int64
	Size       int64 // the cells of both generations
	Box        plane.Rect
	Period     int           // 1 or 2 if its cells recur so soon, and otherwise 0
	Links      []plane.Point // enough of the cells in other tiles that it is linked to, and last one of its own
}

// Cell returns one of the piece's own cells.
func (p Piece) Cell() plane.Point { return p.Links[len(p.Links)-1] }

func (f *Finder) pieceAt(start word) Piece {
	f.flood(inPiece, start, math.MaxInt)
	p := Piece{Period: f.periodOf(f.words)}
	var beyond Shape
	for _, w := range f.words {
		p.Population += int64(bits.OnesCount64(w.live()))
		p.Size += int64(bits.OnesCount64(w.bits))
		first := w.first()
		if holds(f.tile, grown(plane.Rect{X: first.X, Y: first.Y, Width: int64(bits.Len64(w.bits) - bits.TrailingZeros64(w.bits)), Height: 1}, linkDistance)) {
			continue
		}
		f.eachLinked(w, func(q *square, y int, linked uint64) {
			linked &= (q.cells[y] | q.next[y]) &^ (columnsIn(f.tile, q.corner.X) & rowIn(f.tile, q.corner.Y+int64(y)))
			for ; linked != 0; linked &= linked - 1 {
				beyond = append(beyond, word{q, y, linked}.first())
			}
		})
	}
	if p.Population > 0 {
		p.Box = boxOf(f.words)
	}
	beyond = ShapeOf(beyond)
	for i, c := range beyond {
		beyond[i] = f.world.Home(c)
	}
	p.Links = append(thin(ShapeOf(beyond)), start.first())
	return p
}

// thin drops each cell that is linked to an earlier one of the same square, and so of the same piece.
func thin(cells Shape) (kept []plane.Point) {
	for _, c := range cells {
		linked := slices.ContainsFunc([]plane.Point{{X: -1}, {Y: -1}, {X: -2}, {Y: -2}, {X: -1, Y: -1}, {X: 1, Y: -1}}, func(by plane.Point) bool {
			_, listed := cells.find(sum(c, by))
			return listed && cornerAt(sum(c, by)) == cornerAt(c)
		})
		if !linked {
			kept = append(kept, c)
		}
	}
	return kept
}

// periodOf returns 1 or 2 if so many generations on nothing has changed at or beside some words' cells.
func (f *Finder) periodOf(words []word) int {
	if isStill(words) {
		return 1
	}
	later := map[*square]*plane.Square{}
	period := 2
	compare := func(q *square, y int, cells uint64) {
		if later[q] == nil {
			later[q] = new(plane.Square)
			f.step(later[q], q.corner, f.nextAt)
		}
		if (later[q][y]^q.cells[y])&cells != 0 {
			period = 0
		}
	}
	for i := 0; i < len(words) && period != 0; i++ {
		f.eachTouching(words[i], compare)
	}
	return period
}

func isStill(words []word) bool {
	return !slices.ContainsFunc(words, func(w word) bool { return w.bits&(w.square.cells[w.y]^w.square.next[w.y]) != 0 })
}

// Label gives the same number to those cells of the tile that are in the same piece:
// the index of the first of them. It needs a tile that has just been opened.
func (f *Finder) Label(cells []plane.Point) []int {
	labels, done := make([]int, len(cells)), make([]bool, len(cells))
	words := make([]word, len(cells))
	for i, cell := range cells {
		words[i] = f.wordAt(cell)
	}
	for i, start := range words {
		if done[i] {
			continue
		}
		f.words = f.words[:0]
		f.flood(inPiece, start, math.MaxInt)
		for j := i; j < len(words); j++ {
			if w := words[j]; !done[j] && w.square.marks[inPiece][w.y]&w.bits != 0 {
				labels[j], done[j] = i, true
			}
		}
	}
	return labels
}
