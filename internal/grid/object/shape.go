package object

import (
	"slices"

	"github.com/lifebatch/lifebatch/internal/grid/plane"
)

// A Shape is a list of live cells, in reading order.
type Shape []plane.Point

// ShapeOf sorts cells in place, and drops repeats.
func ShapeOf(cells []plane.Point) Shape {
	slices.SortFunc(cells, plane.Point.Compare)
	return slices.Compact(cells)
}

// Box returns the least rectangle that holds the cells.
func (s Shape) Box() plane.Rect {
	if len(s) == 0 {
		return plane.Rect{}
	}
	left, right := s[0].X, s[0].X
	for _, c := range s {
		left, right = min(left, c.X), max(right, c.X)
	}
	return plane.Rect{X: left, Y: s[0].Y, Width: right - left + 1, Height: s[len(s)-1].Y - s[0].Y + 1}
}

// MoveFrom reports whether the shape is another one, moved, and by how much.
func (s Shape) MoveFrom(other Shape) (move plane.Point, same bool) {
	if len(s) != len(other) || len(s) == 0 {
		return move, len(s) == len(other)
	}
	move = plane.Point{X: s[0].X - other[0].X, Y: s[0].Y - other[0].Y}
	for i, c := range other {
		if s[i] != sum(c, move) {
			return plane.Point{}, false
		}
	}
	return move, true
}

// moved returns a copy in another place.
func (s Shape) moved(by plane.Point) Shape {
	to := make(Shape, len(s))
	for i, c := range s {
		to[i] = sum(c, by)
	}
	return to
}

// find returns the index of a cell, or of the first that follows it.
func (s Shape) find(cell plane.Point) (index int, alive bool) {
	return slices.BinarySearchFunc(s, cell, plane.Point.Compare)
}

// differenceBox returns the box of the cells that only one of two shapes has.
func differenceBox(a, b Shape) (box plane.Rect) {
	for len(a) > 0 && len(b) > 0 {
		if a[0] == b[0] {
			a, b = a[1:], b[1:]
			continue
		}
		if a[0].Compare(b[0]) > 0 {
			a, b = b, a
		}
		box, a = Span(box, plane.Rect{X: a[0].X, Y: a[0].Y, Width: 1, Height: 1}), a[1:]
	}
	return Span(box, Span(a.Box(), b.Box()))
}

// Span returns the least rectangle that holds two others.
func Span(a, b plane.Rect) plane.Rect {
	if a.IsEmpty() {
		return b
	} else if b.IsEmpty() {
		return a
	}
	x, y := min(a.X, b.X), min(a.Y, b.Y)
	return plane.Rect{X: x, Y: y, Width: max(a.X+a.Width, b.X+b.Width) - x, Height: max(a.Y+a.Height, b.Y+b.Height) - y}
}

func grown(r plane.Rect, margin int64) plane.Rect {
	return plane.Rect{X: r.X - margin, Y: r.Y - margin, Width: r.Width + 2*margin, Height: r.Height + 2*margin}
}

func holds(outer, inner plane.Rect) bool {
	return outer.X <= inner.X && inner.X+inner.Width <= outer.X+outer.Width &&
		outer.Y <= inner.Y && inner.Y+inner.Height <= outer.Y+outer.Height
}

func cornerOf(r plane.Rect) plane.Point { return plane.Point{X: r.X, Y: r.Y} }

func sum(a, b plane.Point) plane.Point { return plane.Point{X: a.X + b.X, Y: a.Y + b.Y} }
