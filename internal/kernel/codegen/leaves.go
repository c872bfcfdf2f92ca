package codegen

// These loops move Hashlife's leaves, which have 32 rows of 32 cells, to and from
// windows that have a row of two leaves in each 64-bit lane. Each leaf has a cursor,
// so a call fills no more than 32 bytes of each row of windows, which has rowSize.

// gatherLeaves makes rows of windows at target from a leaf for each 32-bit lane, as
// many rows a turn as there are lanes.
func (b *body) gatherLeaves(rowSize int) {
	b.strides = b.leafStrides(b.lanes(), target, rowSize)
	for y, row := range b.transposeLanes(func(lane int) *value { return load(layer(lane)) }) {
		b.store(at(target, y*rowSize), row)
	}
}

// scatterLeaves writes the middle 32 columns of the windows at source to a leaf each.
func (b *body) scatterLeaves(rowSize int) {
	b.strides = b.leafStrides(b.lanes()/2, source, rowSize)
	columns := b.transposeLanes(func(y int) *value { return b.shiftRight(load(at(source, y*rowSize)), 16) })
	for window := range b.lanes() / 2 {
		b.store(layer(window), columns[2*window])
	}
}

func (b *body) leafStrides(leaves int, windows cursor, rowSize int) map[cursor]int {
	strides := map[cursor]int{windows: b.lanes() * rowSize}
	for i := range leaves {
		strides[layer(i).cursor] = b.bytes
	}
	return strides
}
