package plane

import (
	"cmp"
	"math/bits"
	"slices"
)

// Box returns the least rectangle that holds every live cell, or the zero Rect. It
// costs only the distinct nodes along the rectangle's sides.
func (p Plane) Box() Rect {
	root, corner := p.Root()
	if root.IsEmpty() {
		return Rect{}
	}
	west := margin(root, [2]int{NW, SW}, func(leaf uint64) int { return bits.TrailingZeros8(columnsOf(leaf)) })
	east := margin(root, [2]int{NE, SE}, func(leaf uint64) int { return bits.LeadingZeros8(columnsOf(leaf)) })
	north := margin(root, [2]int{NW, NE}, func(leaf uint64) int { return bits.TrailingZeros64(leaf) / 8 })
	south := margin(root, [2]int{SW, SE}, func(leaf uint64) int { return bits.LeadingZeros64(leaf) / 8 })
	return Rect{corner.X + west, corner.Y + north, root.Side() - west - east, root.Side() - north - south}
}

// margin returns how many lines of dead cells lie along one side of a node, given
// the quadrants on that side and the margin of a leaf.
func margin(root Node, near [2]int, ofLeaf func(leaf uint64) int) (lines int64) {
	nodes := []Node{root} // the distinct ones of the outermost line that has live cells
	for nodes[0].level > LeafLevel {
		next := liveQuadrants(nodes, near)
		if len(next) == 0 {
			lines += nodes[0].Side() / 2
			next = liveQuadrants(nodes, [2]int{SE - near[0], SE - near[1]})
		}
		slices.SortFunc(next, func(a, b Node) int { return cmp.Compare(a.value, b.value) })
		nodes = slices.Compact(next)
	}
	var all uint64
	for _, leaf := range nodes {
		all |= leaf.value
	}
	return lines + int64(ofLeaf(all))
}

func liveQuadrants(nodes []Node, which [2]int) (live []Node) {
	for _, n := range nodes {
		for _, i := range which {
			if q := n.Quadrant(i); !q.IsEmpty() {
				live = append(live, q)
			}
		}
	}
	return live
}

// columnsOf has a bit for each column of a leaf that has a live cell.
func columnsOf(leaf uint64) uint8 {
	leaf |= leaf >> 32
	leaf |= leaf >> 16
	return uint8(leaf | leaf>>8)
}
