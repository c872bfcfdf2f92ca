package plane

import "github.com/lifebatch/lifebatch/internal/base/memory"

const (
	// SquareLevel is the level of a node that is one [Square].
	SquareLevel = 6
	// SquareSide is its width and height.
	SquareSide = 1 << SquareLevel
)

// A Square is 64x64 cells. Bit x of word y is the cell (x, y).
type Square [SquareSide]uint64

// SquareCorner returns the top left cell of the node of [SquareLevel] that holds a cell.
func SquareCorner(cell Point) Point {
	return Point{cell.X &^ (SquareSide - 1), (cell.Y-1)&^(SquareSide-1) + 1}
}

// Draw replaces the square's cells with those of a node of [SquareLevel].
func (s *Square) Draw(n Node) {
	*s = Square{}
	if n.IsEmpty() {
		return
	}
	for i, quadrant := range n.store.branches.at(uint32(n.value)).quadrants {
		if quadrant == 0 {
			continue
		}
		for j, number := range n.store.branches.at(quadrant).quadrants {
			if number != 0 {
				at, t := firstLeafOf(4*i+j), n.store.twigs.at(number)
				s[at], s[at+1], s[at+8], s[at+9] = t[NW], t[NE], t[SW], t[SE]
			}
		}
	}
	s.swapRowsAndLeaves()
}

// Square returns the node of [SquareLevel] that has a square's cells.
func (a *Assembler) Square(s *Square) Node {
	leaves := *s
	leaves.swapRowsAndLeaves()

	// The look-ups start together, so that their cache misses overlap.
	var twigs [16]twig
	var hashes, homes [16]uint32
	for i := range twigs {
		at := firstLeafOf(i)
		if twigs[i] = (twig{leaves[at], leaves[at+1], leaves[at+8], leaves[at+9]}); twigs[i] != (twig{}) {
			hashes[i] = twigs[i].hash()
			homes[i] = a.twigIndex.home(hashes[i])
		}
	}
	memory.Prefetch(a.twigIndex.slots, homes[:])

	var quadrants [4]Node
	for i := range quadrants {
		var parts [4]Node
		for j := range parts {
			parts[j] = a.twig(&twigs[4*i+j], hashes[4*i+j])
		}
		quadrants[i] = a.Join(parts)
	}
	return a.Join(quadrants)
}

// firstLeafOf returns where twig 4i+j, which is quadrant j of quadrant i, starts among
// a square's 8x8 leaves in reading order.
func firstLeafOf(twig int) int {
	i, j := twig/4, twig%4
	return 8*(i/2*4+j/2*2) + i%2*4 + j%2*2
}

// swapRowsAndLeaves turns 64 rows into 64 leaves in reading order, or back. Eight rows
// are a matrix of 8x8 bytes, and its columns are the leaves, so it is transposed: in
// blocks of four bytes, then two, then one.
func (s *Square) swapRowsAndLeaves() {
	swap := func(a, b uint64, bits int, mask uint64) (uint64, uint64) {
		differences := (a>>bits ^ b) & mask
		return a ^ differences<<bits, b ^ differences
	}
	const fours, twos, ones = 0x00000000ffffffff, 0x0000ffff0000ffff, 0x00ff00ff00ff00ff
	for top := 0; top < SquareSide; top += 8 {
		r := (*[8]uint64)(s[top:])
		a, e := swap(r[0], r[4], 32, fours)
		b, f := swap(r[1], r[5], 32, fours)
		c, g := swap(r[2], r[6], 32, fours)
		d, h := swap(r[3], r[7], 32, fours)
		a, c = swap(a, c, 16, twos)
		b, d = swap(b, d, 16, twos)
		e, g = swap(e, g, 16, twos)
		f, h = swap(f, h, 16, twos)
		r[0], r[1] = swap(a, b, 8, ones)
		r[2], r[3] = swap(c, d, 8, ones)
		r[4], r[5] = swap(e, f, 8, ones)
		r[6], r[7] = swap(g, h, 8, ones)
	}
}
