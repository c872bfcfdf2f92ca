package plane

import (
	"math/bits"
	"slices"

	"github.com/lifebatch/lifebatch/internal/grid/cells"
)

// A Turn is one of the eight ways to lay a pattern down. The zero Turn changes nothing.
type Turn uint8

// A turn is any of these, done in this order.
const (
	Transpose Turn = 1 << iota // rows become columns
	FlipX                      // left and right change places
	FlipY                      // top and bottom change places
)

// Rect returns where a rectangle goes when the plane is turned about the centre of its root.
func (t Turn) Rect(r Rect) Rect {
	if t&Transpose != 0 {
		r = Rect{r.Y - 1, r.X + 1, r.Height, r.Width}
	}
	if t&FlipX != 0 {
		r.X = -r.X - r.Width
	}
	if t&FlipY != 0 {
		r.Y = 2 - r.Y - r.Height
	}
	return r
}

// Square turns a square in place.
func (t Turn) Square(s *Square) {
	if t&Transpose != 0 {
		cells.Transpose((*[SquareSide]uint64)(s))
	}
	if t&FlipX != 0 {
		for y, row := range s {
			s[y] = bits.Reverse64(row)
		}
	}
	if t&FlipY != 0 {
		slices.Reverse(s[:])
	}
}

func (t Turn) quadrant(which int) int {
	if t&Transpose != 0 {
		which = which>>1 | which&1<<1
	}
	if t&FlipX != 0 {
		which ^= NE
	}
	if t&FlipY != 0 {
		which ^= SW
	}
	return which
}

func (t Turn) leaf(cells uint64) uint64 {
	if t&Transpose != 0 {
		// Swap the corners that lie off the diagonal, in squares of 2, 4 and 8 cells a side.
		for i, corners := range [...]uint64{0x00aa00aa00aa00aa, 0x0000cccc0000cccc, 0x00000000f0f0f0f0} {
			swapped := (cells ^ cells>>(7<<i)) & corners
			cells ^= swapped | swapped<<(7<<i)
		}
	}
	if t&FlipX != 0 {
		cells = bits.ReverseBytes64(bits.Reverse64(cells))
	}
	if t&FlipY != 0 {
		cells = bits.ReverseBytes64(cells)
	}
	return cells
}

// turned returns this assembler's node for one from anywhere, turned about its centre.
func (a *Assembler) turned(n Node, t Turn) Node {
	if n.IsEmpty() {
		return n
	}
	return Fold(n, func(cells uint64) Node { return Leaf(t.leaf(cells)) }, func(level int, quadrants [4]Node) Node {
		var moved [4]Node
		for i, q := range quadrants {
			if q.IsEmpty() {
				q = Empty(level - 1)
			}
			moved[t.quadrant(i)] = q
		}
		return a.Join(moved)
	})
}
