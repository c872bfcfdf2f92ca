package plane

import (
	"cmp"
	"slices"
)

// A builder gathers long runs, and draws them all in one sweep from west to east. Added one
// by one, each would have to rebuild every node that the ends of the others have made distinct.

func (b *Builder) addLongRun(run Run) {
	const most, bytesEach = 1 << 20, 512 // which leaves most of the limit to the nodes
	if b.longRuns = append(b.longRuns, run); int64(len(b.longRuns)) >= min(most, b.nodes.limit/bytesEach) {
		b.flushRuns()
	}
}

// flushRuns puts the long runs into the tree.
func (b *Builder) flushRuns() {
	if len(b.longRuns) == 0 {
		return
	}
	b.flush()
	ends := endsOf(b.longRuns)
	b.longRuns = nil
	for _, end := range ends {
		b.cover(end)
	}
	level := b.root.Level()
	runs, _ := b.sweep(Empty(level), cornerOfRoot(level), ends)
	b.root = b.union(b.root, runs, map[[2]Node]Node{})
	b.nodes.otherBytes = 0 // the map is gone
	b.dropGarbage()
}

// endsOf returns the first cell of each run and the cell after its last, having
// merged the runs that overlap.
func endsOf(runs []Run) []Point {
	slices.SortFunc(runs, func(a, b Run) int { return cmp.Or(cmp.Compare(a.Y, b.Y), cmp.Compare(a.X, b.X)) })
	ends := make([]Point, 0, 2*len(runs))
	for _, run := range runs {
		if last := len(ends) - 1; last >= 0 && ends[last].Y == run.Y && ends[last].X >= run.X {
			ends[last].X = max(ends[last].X, run.X+run.Length)
		} else {
			ends = append(ends, Point{run.X, run.Y}, Point{run.X + run.Length, run.Y})
		}
	}
	return ends
}

// sweep returns the cells of a node in which each end flips the rest of its row. Entering and
// leaving are nodes of the same level, whose rows are full where a run crosses its west or east side.
func (b *Builder) sweep(entering Node, corner Point, ends []Point) (cells, leaving Node) {
	switch {
	case len(ends) == 0:
		return entering, entering
	case entering.level == LeafLevel:
		cells, leaving = entering, entering
		for _, end := range ends {
			x, y := end.X-corner.X, end.Y-corner.Y
			cells.value ^= 0xff >> x << (8*y + x)
			leaving.value ^= 0xff << (8 * y)
		}
		return cells, leaving
	}
	parts := byQuadrant(ends, entering.CornerOf(SE, corner), func(end Point) Point { return end })
	var quadrants [4]Node
	halves := [2]Node{entering.Quadrant(NW), entering.Quadrant(SW)}
	for i := range quadrants {
		quadrants[i], halves[i/2] = b.sweep(halves[i/2], entering.CornerOf(i, corner), parts[i])
	}
	return b.nodes.Join(quadrants), b.nodes.Join([4]Node{halves[0], halves[0], halves[1], halves[1]})
}

// union returns the cells that are alive in either of two nodes of the builder's.
func (b *Builder) union(m, n Node, known map[[2]Node]Node) Node {
	switch {
	case m.IsEmpty():
		return n
	case n.IsEmpty():
		return m
	case m.level == LeafLevel:
		return Leaf(m.value | n.value)
	}
	return remember(b.nodes, known, [2]Node{m, n}, m.Level(), func() Node {
		b.replace(m, 2) // and n
		quadrants := m.Quadrants()
		for i, q := range quadrants {
			quadrants[i] = b.union(q, n.Quadrant(i), known)
		}
		return b.nodes.Join(quadrants)
	})
}
