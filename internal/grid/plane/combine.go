package plane

import (
	"cmp"
	"math/bits"
	"slices"
	"unsafe"
)

// The operations in this file cost a plane's distinct nodes, or the distinct pairs that lie
// at the same place in two planes, whatever the population.
// Their results have the receiver's rule and generation, and their error is [ErrMemory].

// With returns the cells that are alive in either plane.
func (p Plane) With(other Plane) (Plane, error) {
	return p.combine(other, func(a, b uint64) uint64 { return a | b })
}

// Without returns the live cells that are dead in the other plane.
func (p Plane) Without(other Plane) (Plane, error) {
	return p.combine(other, func(a, b uint64) uint64 { return a &^ b })
}

// Equal reports whether two planes have the same live cells.
func (p Plane) Equal(other Plane) bool {
	known := map[Node]Node{} // for a node of this plane, its equal in the other
	var equal func(m, n Node) bool
	equal = func(m, n Node) bool {
		switch {
		case m.level == LeafLevel || m.IsEmpty() || n.IsEmpty():
			return m == n
		case m.level >= SquareLevel && known[m] == n:
			return true
		}
		for i, q := range m.Quadrants() {
			if !equal(q, n.Quadrant(i)) {
				return false
			}
		}
		if m.level >= SquareLevel {
			known[m] = n
		}
		return true
	}
	mine, _ := p.Root()
	theirs, _ := other.Root()
	return mine.level == theirs.level && p.Population() == other.Population() && equal(mine, theirs)
}

// combine applies a bitwise operation, which must leave two dead cells dead.
func (p Plane) combine(other Plane, operation func(a, b uint64) uint64) (Plane, error) {
	a, known := NewAssembler(0), map[[2]Node]Node{}
	var both func(m, n Node) Node
	both = func(m, n Node) Node {
		switch {
		case m.level == LeafLevel:
			return Leaf(operation(m.value, n.value))
		case m.IsEmpty() || n.IsEmpty() || m == n:
			// The answer is the same for every cell that is alive in either.
			if operation(min(m.value, 1), min(n.value, 1)) == 0 {
				return Empty(m.Level())
			} else if m.IsEmpty() {
				return n
			}
			return m
		}
		return remember(a, known, [2]Node{m, n}, m.Level(), func() Node {
			quadrants := m.Quadrants()
			for i, q := range quadrants {
				quadrants[i] = both(q, n.Quadrant(i))
			}
			return a.Join(quadrants)
		})
	}
	mine, _ := p.Root()
	theirs, _ := other.Root()
	return p.withRoot(a, both(a.padTo(a.Copy(mine), theirs.Level()), a.padTo(a.Copy(theirs), mine.Level())))
}

// Crop returns the live cells of a rectangle, in their places.
func (p Plane) Crop(within Rect) (Plane, error) {
	type cut struct {
		Node
		kept Rect // from the node's top left
	}
	a, known := NewAssembler(0), map[cut]Node{}
	var crop func(n Node, corner Point) Node
	crop = func(n Node, corner Point) Node {
		kept := n.Rect(corner).Intersect(within)
		kept.X, kept.Y = kept.X-corner.X, kept.Y-corner.Y
		switch {
		case n.IsEmpty() || kept.IsEmpty():
			return Empty(n.Level())
		case n.level == LeafLevel:
			columns := uint64(1<<kept.Width-1) << kept.X * 0x0101010101010101
			return Leaf(n.value & columns & (^uint64(0) >> (64 - 8*kept.Height) << (8 * kept.Y)))
		}
		return remember(a, known, cut{n, kept}, n.Level(), func() Node {
			quadrants := n.Quadrants()
			for i, q := range quadrants {
				quadrants[i] = crop(q, n.CornerOf(i, corner))
			}
			return a.Join(quadrants)
		})
	}
	return p.withRoot(a, crop(p.Root()))
}

// First returns the first few live cells in reading order. Unlike [Plane.Runs], it is
// quick however long a row is.
func (p Plane) First(most int) []Point {
	known := map[Node][]Point{}
	var first func(n Node) []Point // from the node's top left
	first = func(n Node) []Point {
		cells, isKnown := known[n]
		switch {
		case isKnown || n.IsEmpty():
			return cells
		case n.level == LeafLevel:
			for leaf := n.value; leaf != 0 && len(cells) < most; leaf &= leaf - 1 {
				bit := int64(bits.TrailingZeros64(leaf))
				cells = append(cells, Point{bit % 8, bit / 8})
			}
			return cells
		}
		for i, q := range n.Quadrants() {
			if i == SW && len(cells) >= most {
				break
			}
			for _, cell := range first(q) {
				cells = append(cells, n.CornerOf(i, cell))
			}
		}
		slices.SortFunc(cells, Point.Compare)
		if cells = cells[:min(len(cells), most)]; n.level >= SquareLevel {
			known[n] = cells
		}
		return cells
	}
	root, corner := p.Root()
	cells := first(root)
	for i, cell := range cells {
		cells[i] = Point{corner.X + cell.X, corner.Y + cell.Y}
	}
	return cells
}

// Compare puts cells in reading order.
func (p Point) Compare(other Point) int {
	if p.Y != other.Y {
		return cmp.Compare(p.Y, other.Y)
	}
	return cmp.Compare(p.X, other.X)
}

// remember computes a large node only once. For a small one, a map would cost more than it
// saves. The map counts towards the assembler's limit, since two small planes can have
// far more pairs of nodes than memory holds, and after an error nothing is computed.
func remember[K comparable](a *Assembler, known map[K]Node, key K, level int, compute func() Node) Node {
	if level < SquareLevel {
		return compute()
	}
	answer, isKnown := known[key]
	switch {
	case isKnown:
	case !a.hasRoom():
		return Empty(level)
	default:
		const mapSlack = 2 // a map that has just grown is half empty
		answer = compute()
		known[key] = answer
		a.otherBytes += mapSlack * int64(unsafe.Sizeof(key)+unsafe.Sizeof(answer))
	}
	return answer
}

func (a *Assembler) padTo(root Node, level int) Node {
	for root.Level() < level {
		root = a.pad(root)
	}
	return root
}

// withRoot returns other cells, with this plane's rule and generation.
func (p Plane) withRoot(a *Assembler, root Node) (Plane, error) {
	next, err := a.Plane(root)
	next.Rule, next.Generation = p.Rule, p.Generation
	return next, err
}
