package plane

import "math/bits"

// LeafLevel is the level of the smallest nodes, which have 8x8 cells.
const LeafLevel = 3

// The quadrants of a node, in reading order.
const (
	NW = iota
	NE
	SW
	SE
)

// A Node is a square of cells whose side is 2^Level. Two nodes of one plane, or of
// one assembler, are == exactly if their levels and cells are, so a map keyed by
// nodes lets a walk visit each distinct square once.
type Node struct {
	store *store // nil for a leaf, and for an empty node
	value uint64 // a leaf's cells, or its number in the store; 0 if empty
	level uint8
}

// Empty returns the node of that level with no live cell.
func Empty(level int) Node { return Node{level: uint8(level)} }

// Leaf returns the node of 8x8 cells in which bit 8y+x is the cell (x, y).
func Leaf(cells uint64) Node { return Node{value: cells, level: LeafLevel} }

// Bits is the reverse of [Leaf]. The node must be one.
func (n Node) Bits() uint64 { return n.value }

// ID tells the node from the others of its level and plane, in a third of its size.
// It is 0 for an empty one. See [Assembler.Node].
func (n Node) ID() uint64 { return n.value }

// Level returns the base-2 logarithm of the side.
func (n Node) Level() int { return int(n.level) }

// Side returns the width and the height.
func (n Node) Side() int64 { return 1 << n.level }

// Rect returns what the node covers if its top left cell is at corner.
func (n Node) Rect(corner Point) Rect { return Rect{corner.X, corner.Y, n.Side(), n.Side()} }

// IsEmpty reports whether all cells are dead.
func (n Node) IsEmpty() bool { return n.value == 0 }

// Quadrant returns [NW], [NE], [SW] or [SE] of a node that is no leaf.
func (n Node) Quadrant(which int) Node {
	switch {
	case n.IsEmpty():
		return Node{level: n.level - 1}
	case n.level == twigLevel:
		return Leaf(n.store.twigs.at(uint32(n.value))[which])
	}
	return n.store.node(n.level-1, n.store.branches.at(uint32(n.value)).quadrants[which])
}

// Quadrants returns all four, in reading order.
func (n Node) Quadrants() [4]Node {
	return [4]Node{n.Quadrant(NW), n.Quadrant(NE), n.Quadrant(SW), n.Quadrant(SE)}
}

// CornerOf returns the top left cell of a quadrant, given the node's own.
func (n Node) CornerOf(which int, corner Point) Point {
	half := n.Side() / 2
	return Point{corner.X + int64(which&1)*half, corner.Y + int64(which>>1)*half}
}

// Population returns the number of live cells, in constant time.
func (n Node) Population() Count {
	switch {
	case n.store == nil:
		return Count{Low: uint64(bits.OnesCount64(n.value))}
	case n.level == twigLevel:
		count := 0
		for _, leaf := range n.store.twigs.at(uint32(n.value)) {
			count += bits.OnesCount64(leaf)
		}
		return Count{Low: uint64(count)}
	}
	return n.store.branches.at(uint32(n.value)).population
}

// Fold computes a value for a node from the bottom up: leaf gives that of a leaf,
// and join that of a node from those of its quadrants, in reading order. An empty
// node has the zero value. Join is called once for each distinct node that is not
// empty, and leaf for each live quadrant of a distinct node of 16x16 cells.
func Fold[T comparable](root Node, leaf func(cells uint64) T, join func(level int, quadrants [4]T) T) T {
	type memo struct {
		values []T
		known  []bool
	}
	newMemo := func(last uint32) memo { return memo{make([]T, last+1), make([]bool, last+1)} }
	var twigs, branches memo
	if root.store != nil {
		twigs, branches = newMemo(root.store.twigs.last), newMemo(root.store.branches.last)
	}
	var fold func(n Node) T
	fold = func(n Node) (value T) {
		m := &branches
		switch {
		case n.IsEmpty():
			return value
		case n.level == LeafLevel:
			return leaf(n.value)
		case n.level == twigLevel:
			m = &twigs
		}
		if !m.known[n.value] {
			quadrants := [4]T{fold(n.Quadrant(NW)), fold(n.Quadrant(NE)), fold(n.Quadrant(SW)), fold(n.Quadrant(SE))}
			m.values[n.value], m.known[n.value] = join(n.Level(), quadrants), true
		}
		return m.values[n.value]
	}
	return fold(root)
}
