package plane

// Moved returns the plane with a rectangle of it turned, and then moved so that its top
// left is at corner. The other cells go with it. The cost follows the distinct nodes.
func (p Plane) Moved(from Rect, turn Turn, corner Point) (Plane, error) {
	if p.root.IsEmpty() {
		return p, nil
	}
	if !corner.InRange() {
		return Plane{}, ErrRange
	}
	from = turn.Rect(from)
	m := mover{NewAssembler(0), Point{corner.X - from.X, corner.Y - from.Y}, map[[4]Node]Node{}}
	box := turn.Rect(p.Box())
	box.X, box.Y = box.X+m.by.X, box.Y+m.by.Y
	if box.Intersect(Everywhere()) != box {
		return Plane{}, ErrRange
	}
	level := MinRootLevel
	for Empty(level).Rect(cornerOfRoot(level)).Intersect(box) != box {
		level++
	}
	source := m.padTo(m.turned(p.root, turn), level)
	var quadrants [4]Node
	for i := range quadrants {
		at := Empty(level).CornerOf(i, cornerOfRoot(level))
		var under [4]Node
		for j := range under {
			under[j] = source.find(Empty(level).CornerOf(j, Point{at.X - m.by.X, at.Y - m.by.Y}), level-1)
		}
		quadrants[i] = m.window(under)
	}
	return p.withRoot(m.Assembler, m.Join(quadrants))
}

// A mover builds a moved plane. Each of its nodes is a window on four of the source's,
// and all windows of one level lie at the same offset, so equal fours give equal nodes.
type mover struct {
	*Assembler
	by    Point
	known map[[4]Node]Node
}

// window returns the node that lies over four neighbours of its own level.
func (m mover) window(under [4]Node) Node {
	level, side := under[0].Level(), under[0].Side()
	x, y := -m.by.X&(side-1), -m.by.Y&(side-1)
	switch empty := Empty(level); {
	case x == 0 && y == 0, under == [4]Node{empty, empty, empty, empty}:
		return under[NW]
	case level == LeafLevel:
		kept := uint64(0xff>>x) * 0x0101010101010101
		slide := func(west, east Node) uint64 { return west.value>>x&kept | east.value<<(8-x)&^kept }
		return Leaf(slide(under[NW], under[NE])>>(8*y) | slide(under[SW], under[SE])<<(64-8*y))
	}
	return remember(m.Assembler, m.known, under, level, func() Node {
		var quadrants [4]Node
		for i := range quadrants {
			var parts [4]Node
			for j := range parts {
				// The four have sixteen quadrants, in four columns and four rows.
				column, row := int(2*x/side)+i&1+j&1, int(2*y/side)+i>>1+j>>1
				parts[j] = under[row>>1*2+column>>1].Quadrant(row&1*2 + column&1)
			}
			quadrants[i] = m.window(parts)
		}
		return m.Join(quadrants)
	})
}
