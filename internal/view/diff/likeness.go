package diff

import (
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/tile"
)

// A Likeness takes the live cells of one grid to those of another. It shows up the
// usual slips: counting from 1, and giving the row before the column.
type Likeness struct {
	Transposed bool        // x and y are swapped first
	Shift      plane.Point // and then this is added
}

func (l Likeness) apply(x, y int) plane.Point {
	if l.Transposed {
		x, y = y, x
	}
	return plane.Point{X: int64(x) + l.Shift.X, Y: int64(y) + l.Shift.Y}
}

// likenessOnPlane is only a hint, so it gives up if there is no memory for a moved copy.
func likenessOnPlane(a, b plane.Plane) *Likeness {
	from, to := a.Box(), b.Box()
	if from == to || from.Width != to.Width || from.Height != to.Height || a.Population() != b.Population() {
		return nil
	}
	moved, err := a.Moved(from, 0, plane.Point{X: to.X, Y: to.Y})
	if err != nil || !moved.Equal(b) {
		return nil
	}
	return &Likeness{Shift: plane.Point{X: to.X - from.X, Y: to.Y - from.Y}}
}

// mostLikened bounds the population that is followed cell by cell, which is far slower than the comparison.
const mostLikened = 1 << 22

// likenessOnGrid prefers a plain move, since a symmetric pattern is also its own transpose.
func likenessOnGrid(a, b *tile.Torus) *Likeness {
	if population := a.Population(); population == 0 || population > mostLikened || population != b.Population() {
		return nil
	}
	// Any likeness takes the first cell, in reading order, to the first.
	from, to := firstOnTorus(a)[0], firstOnTorus(b)[0]
	moved := Likeness{Shift: plane.Point{X: to.X - from.X, Y: to.Y - from.Y}}
	if moved.holds(a, b) {
		if from == to {
			return nil // the cells are equal
		}
		return &moved
	}
	transposed := Likeness{Transposed: true}
	from = transposed.apply(a.Width(), a.Height())
	for x, y := range a.Cells(0, 0, a.Width(), a.Height()) {
		if cell := transposed.apply(x, y); cell.Compare(from) < 0 {
			from = cell
		}
	}
	if transposed.Shift = (plane.Point{X: to.X - from.X, Y: to.Y - from.Y}); transposed.holds(a, b) {
		return &transposed
	}
	return nil
}

// holds is for grids of one population.
func (l Likeness) holds(a, b *tile.Torus) bool {
	for x, y := range a.Cells(0, 0, a.Width(), a.Height()) {
		at := l.apply(x, y)
		if at.X < 0 || at.Y < 0 || at.X >= int64(b.Width()) || at.Y >= int64(b.Height()) || !b.Alive(int(at.X), int(at.Y)) {
			return false
		}
	}
	return true
}
