package codegen

// otherLoops describes the loops that a kernel has one of, whatever the rule. The
// kernel package explains the board that they work on: eight planes of even rows,
// then eight of odd rows.
func otherLoops(m Machine) []*body {
	narrow := m // a block's 24 rows are no whole number of AVX-512 vectors
	if m == AVX512 {
		narrow, narrow.name = AVX2, m.name
	}
	loops := []*body{
		m.describe("stepLines", (*body).stepLines),
		m.describe("copyLines", (*body).copyLines),
		m.describe("toPlanes", (*body).toPlanes),
		m.describe("toLayers", (*body).toLayers),
		m.describe("joinLayers", (*body).joinLayers),
		m.describe("count", (*body).count),
		m.describe("startStreams", (*body).startStreams),
		m.describe("drawFirst", func(b *body) { b.drawRows(func(word, _ *value) *value { return word }) }),
		m.describe("drawAnd", func(b *body) { b.drawRows(b.and) }),
		m.describe("drawOr", func(b *body) { b.drawRows(b.or) }),
		m.describe("takeMarked", (*body).takeMarked),
		m.describe("flipMarked", (*body).flipMarked),
		m.describe("stepMixedSoups", func(b *body) { b.stepSoups(ruleOfEachBit) }),
		narrow.describe("loadChunk", (*body).loadChunk),
		narrow.describe("storeChunk", (*body).storeChunk),
		m.describe("gatherBlocks", (*body).gatherBlocks),
		m.describe("scatterBlocks", (*body).scatterBlocks),
		narrow.describe("gatherLeaves", func(b *body) { b.gatherLeaves(m.bytes) }),
		narrow.describe("scatterLeaves", func(b *body) { b.scatterLeaves(m.bytes) }),
	}
	if m == AVX512 { // only the fastest circuit can outrun the L2 cache
		loops = append(loops, m.describe("stepLifePrefetching", func(b *body) { b.stepPlanesAnd(life, b.prefetch) }))
	}
	return loops
}

const even, odd = 0, 1

// plane finds plane j of the even or odd rows. Planes -1 and 8, the neighbours
// of the outer two, are those at the other end read one byte over.
func plane(from cursor, parity, j int) address {
	return at(from, (8*parity+j&7)*planeStride+j>>3)
}

func layer(i int) address { return at(firstLayer+cursor(i), 0) }

// stepPlanes computes a pair of rows in all eight planes, from west to east.
func (b *body) stepPlanes(rule ruleGates) { b.stepPlanesAnd(rule, func(address) {}) }

// inRow finds plane j of row -1, 0, 1 or 2, where the pair is 0 and 1.
func inRow(row, j int) address {
	return plane([...]cursor{above, source, source, below}[row+1], row&1, j)
}

// stepPlanesAnd also does something with the address of each cell that it has stepped.
func (b *body) stepPlanesAnd(rule ruleGates, after func(address)) {
	var sums [2][10]sum
	var cells [2][10]*value
	summed := 0
	sumUpTo := func(j int) {
		for ; summed <= j+1; summed++ {
			cells[even][summed], cells[odd][summed] = load(plane(source, even, summed-1)), load(plane(source, odd, summed-1))
			add := b.adderOf(cells[even][summed], cells[odd][summed])
			if b.registers < 32 { // reading a cell again is cheaper than keeping it
				cells[even][summed], cells[odd][summed] = load(plane(source, even, summed-1)), load(plane(source, odd, summed-1))
			}
			sums[even][summed] = add(load(plane(above, odd, summed-1)))
			sums[odd][summed] = add(load(plane(below, even, summed-1)))
		}
	}
	var east [2]flank
	for j := 0; j < 8; j += 2 {
		for parity := range 2 {
			sumUpTo(j + 1)
			line := sums[parity][j:] // from plane j-1
			finish := rule(b, line[1], line[2])
			stepCell := func(j int, outer flank) {
				b.store(plane(target, parity, j), finish(outer, func(dx, dy int) *value {
					if dx == 0 && dy == 0 {
						return cells[parity][j+1]
					}
					return load(inRow(parity+dy, j+dx))
				}))
				after(plane(source, parity, j))
			}
			stepCell(j, b.flankBefore(line[0], line[1], east[parity]))
			sumUpTo(j + 2)
			east[parity] = b.flankAfter(line[3], line[2])
			stepCell(j+1, east[parity])
		}
	}
}

// stepLines takes one step of Life on plain rows, with shifts. It reads two
// rows at above and eight more at source, and writes the eight in the middle.
func (b *body) stepLines() {
	var sums [10]sum
	var cells [10]*value
	sumRow := func(y int) {
		row := at(above, y*lineStride)
		if y >= 2 {
			row = at(source, (y-2)*lineStride)
		}
		beside := func(bytes int) *value { return load(at(row.cursor, row.offset+bytes)) }
		own := load(row)
		west := b.or(b.shiftLeft(own, 1), b.shiftRight(beside(-8), 63))
		east := b.or(b.shiftRight(own, 1), b.shiftLeft(beside(8), 63))
		sums[y], cells[y] = b.add3(west, east, own), load(row)
	}
	centre := func(y int) neighbourhood { return func(_, _ int) *value { return cells[y] } } // all that Life asks for
	sumRow(0)
	sumRow(1)
	var below flank
	for y := 0; y < 8; y += 2 {
		sumRow(y + 2)
		finish := life(b, sums[y+1], sums[y+2])
		b.store(layer(y), finish(b.flankBefore(sums[y], sums[y+1], below), centre(y+1)))
		sumRow(y + 3)
		below = b.flankAfter(sums[y+3], sums[y+2])
		b.store(layer(y+1), finish(below, centre(y+2)))
		b.prefetch(layer(y))
		b.prefetch(layer(y + 1))
	}
}

// copyLines copies eight plain rows to where stepLines reads them.
func (b *body) copyLines() {
	for y := range 8 {
		b.store(at(target, y*lineStride), load(layer(y)))
	}
}

// toPlanes turns a plain row from each layer into a row of each plane.
func (b *body) toPlanes() {
	b.transpose(layer, func(j int) address { return plane(target, even, j) })
}

// toLayers is the reverse of toPlanes.
func (b *body) toLayers() {
	b.transpose(func(j int) address { return plane(source, even, j) }, layer)
}

// transpose moves bit i of vector j to bit j of vector i, in every byte.
func (b *body) transpose(from, to func(int) address) {
	for j := range 8 {
		b.prefetch(layer(j))
	}
	for j, row := range b.transposed(from) {
		b.store(to(j), row)
	}
}

func (b *body) transposed(from func(int) address) (rows [8]*value) {
	for j := range rows {
		rows[j] = load(from(j))
	}
	for stage, pattern := range []uint32{0x55555555, 0x33333333, 0x0f0f0f0f} {
		distance, mask := uint8(1)<<stage, constant(pattern)
		for j := range uint8(8) {
			if j&distance == 0 {
				rows[j], rows[j+distance] = b.swapBits(rows[j], rows[j+distance], mask, distance)
			}
		}
	}
	return rows
}

// swapBits trades the bits of low outside the mask for those of high inside it.
func (b *body) swapBits(low, high, mask *value, distance uint8) (*value, *value) {
	if b.ternary || b.selects {
		up, down := b.shiftLeft(high, distance), b.shiftRight(low, distance)
		return b.choose(mask, low, up), b.choose(mask, down, high)
	}
	differ := b.and(b.xor(b.shiftRight(low, distance), high), mask)
	return b.xor(low, b.shiftLeft(differ, distance)), b.xor(high, differ)
}

// joinLayers makes the row below each layer from the first row of the next, at
// source, and the row above it from the last row of the one before, at target.
// Layers are the bits of a byte, so both are rotations.
func (b *body) joinLayers() {
	lowBit, highBit := constant(0x01010101), constant(0x80808080)
	for j := range 8 {
		first, last := load(plane(source, even, j)), load(plane(target, odd, j))
		b.store(plane(below, even, j), b.choose(highBit, b.shiftLeft(first, 7), b.shiftRight(first, 1)))
		b.store(plane(above, odd, j), b.choose(lowBit, b.shiftRight(last, 7), b.shiftLeft(last, 1)))
	}
}

// count adds the cells that lie under a mask to the counters in the work area,
// through a tree of carry-save adders (Harley and Seal's method). The mask for
// even rows is at above, and that for odd rows at below.
func (b *body) count() {
	var counters [4]*value
	for i := range counters {
		counters[i] = load(slot(slotCounters + i))
	}
	masks := [2]*value{load(at(above, 0)), load(at(below, 0))}
	// carryOf feeds 2^level arrays into the counters below that level.
	var carryOf func(level, first int) *value
	carryOf = func(level, first int) *value {
		if level == 0 {
			return b.and(masks[first/8], load(plane(source, first/8, first%8)))
		}
		left, right := carryOf(level-1, first), carryOf(level-1, first+1<<(level-1))
		total := b.add3(counters[level-1], left, right)
		counters[level-1] = total.ones
		return total.twos
	}
	sixteens := slot(slotCounters + len(counters))
	b.store(sixteens, b.emit(opAddCount, 0, load(sixteens), carryOf(len(counters), 0)))
	for i, counter := range counters {
		b.store(slot(slotCounters+i), counter)
	}
}
