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
	b.dropGarbage()
}

// dropGarbage starts a new assembler if edits have left many replaced nodes behind.
func (b *Builder) dropGarbage() {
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
	parts := byQuadrant(squares, n.CornerOf(SE, corner), func(s placed) Point { return s.corner })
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

// byQuadrant reorders the things in a node, and returns those in each of its quadrants.
func byQuadrant[T placed | Point](things []T, middle Point, placeOf func(T) Point) (parts [4][]T) {
	isWest := func(t T) bool { return placeOf(t).X < middle.X }
	north, south := partition(things, func(t T) bool { return placeOf(t).Y < middle.Y })
	parts[NW], parts[NE] = partition(north, isWest)
	parts[SW], parts[SE] = partition(south, isWest)
	return parts
}

func partition[T placed | Point](things []T, test func(T) bool) (pass, fail []T) {
	passed := 0
	for i, t := range things {
		if test(t) {
			things[i], things[passed] = things[passed], t
			passed++
		}
	}
	return things[:passed], things[passed:]
}
