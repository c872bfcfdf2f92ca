package plane

// A placed node knows its top left cell.
type placed struct {
	Node
	corner Point
}

// flush puts the open squares into the tree.
func (b *Builder) flush() {
	squares := make([]placed, 0, len(b.open))
	for corner, s := range b.open {
		b.cover(corner)
		squares = append(squares, placed{b.nodes.Square(s), corner})
	}
	b.open, b.last = map[Point]*Square{}, nil
	b.root = b.withSquares(b.root, cornerOfRoot(b.root.Level()), squares)

	// An edit leaves the nodes that it replaced behind.
	const slack = 1 << 16
	if b.Err() == nil && b.replaced > b.nodes.store.size()/2+slack {
		b.restart(b.root, b.nodes.limit)
	}
}

// cover enlarges the root until it holds a cell.
func (b *Builder) cover(cell Point) {
	for !b.root.Rect(cornerOfRoot(b.root.Level())).Contains(cell) {
		b.root = b.nodes.pad(b.root)
	}
}

// withSquares returns n with some of its squares replaced. It reorders them.
func (b *Builder) withSquares(n Node, corner Point, squares []placed) Node {
	switch {
	case len(squares) == 0:
		return n
	case n.level == SquareLevel:
		const mostInSquare = 1 + 4 + 16
		b.replace(n, mostInSquare)
		return squares[0].Node
	}
	b.replace(n, 1)
	middle := n.CornerOf(SE, corner)
	isWest := func(p Point) bool { return p.X < middle.X }
	north, south := partition(squares, func(p Point) bool { return p.Y < middle.Y })
	var parts [4][]placed
	parts[NW], parts[NE] = partition(north, isWest)
	parts[SW], parts[SE] = partition(south, isWest)
	quadrants := n.Quadrants()
	for i, q := range quadrants {
		quadrants[i] = b.withSquares(q, n.CornerOf(i, corner), parts[i])
	}
	return b.nodes.Join(quadrants)
}

// replace notes that a node, and with it up to so many in all, may be left behind.
func (b *Builder) replace(n Node, nodes int) {
	if !n.IsEmpty() {
		b.replaced += nodes
	}
}

func partition(nodes []placed, test func(corner Point) bool) (pass, fail []placed) {
	passed := 0
	for i, n := range nodes {
		if test(n.corner) {
			nodes[i], nodes[passed] = nodes[passed], n
			passed++
		}
	}
	return nodes[:passed], nodes[passed:]
}

// withRun returns n with the cells of a run alive. Crossed has the answers for nodes
// that the run crosses from side to side, which it does in the same row of each.
func (b *Builder) withRun(n Node, corner Point, run Rect, crossed map[Node]Node) Node {
	part := n.Rect(corner).Intersect(run)
	switch {
	case part.IsEmpty():
		return n
	case n.level == LeafLevel:
		return Leaf(n.value | (1<<part.Width-1)<<((part.Y-corner.Y)*8+part.X-corner.X))
	}
	isCrossed := part.Width == n.Side()
	if known, ok := crossed[n]; ok && isCrossed {
		return known
	}
	b.replace(n, 1)
	quadrants := n.Quadrants()
	for i, q := range quadrants {
		quadrants[i] = b.withRun(q, n.CornerOf(i, corner), run, crossed)
	}
	joined := b.nodes.Join(quadrants)
	if isCrossed {
		crossed[n] = joined
	}
	return joined
}
