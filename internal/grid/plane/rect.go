package plane

// A Point is the place of a cell.
type Point struct{ X, Y int64 }

// InRange reports whether the cell may be alive.
func (p Point) InRange() bool { return Everywhere().Contains(p) }

// A Rect is a rectangle of cells, given by its top left cell and its size.
type Rect struct {
	X      int64 `json:"x"`
	Y      int64 `json:"y"`
	Width  int64 `json:"width"`
	Height int64 `json:"height"`
}

// Everywhere returns the rectangle of all the cells that may be alive.
func Everywhere() Rect { return Rect{-Limit, -Limit, 2*Limit + 1, 2*Limit + 1} }

// IsEmpty reports whether the rectangle has no cell.
func (r Rect) IsEmpty() bool { return r.Width <= 0 || r.Height <= 0 }

// Contains reports whether a cell is in the rectangle.
func (r Rect) Contains(p Point) bool { return !r.Intersect(Rect{p.X, p.Y, 1, 1}).IsEmpty() }

// Intersect returns the cells that are in both rectangles, or the zero Rect.
func (r Rect) Intersect(other Rect) Rect {
	x, width := overlap(r.X, r.Width, other.X, other.Width)
	y, height := overlap(r.Y, r.Height, other.Y, other.Height)
	if width == 0 || height == 0 {
		return Rect{}
	}
	return Rect{x, y, width, height}
}

// overlap intersects two ranges, without overflow whatever the numbers.
func overlap(a, aLength, b, bLength int64) (start, length int64) {
	if a > b {
		a, aLength, b, bLength = b, bLength, a, aLength
	}
	if aLength <= 0 || bLength <= 0 || uint64(b-a) >= uint64(aLength) {
		return 0, 0
	}
	return b, min(aLength-(b-a), bLength)
}
