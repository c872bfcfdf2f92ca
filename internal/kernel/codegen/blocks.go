package codegen

// These loops step the blocks of a block board, which the kernel package draws.
// A window is a block with a margin all round: 32 rows of 32 cells. Each 32-bit
// lane of a vector holds a row of another window.

const (
	blockCells = 0x0ffffff0 // a row of a block, in a row of a window
	blockSides = 0x0f0000f0 // the cells of it that lie in the next windows' margins
)

// inBlock finds a row of one lane's block, or of the block so many strips east of it.
func inBlock(c cursor, lane, strips, row int) address {
	return address{cursor: c, offset: strips*stripStride + 4*row, indexed: true, lane: lane}
}

func (b *body) windowRow(c cursor, row int) address { return at(c, row*b.bytes) }

// gatherBlocks makes windows at target from the blocks at source, as many rows
// a turn as there are lanes.
func (b *body) gatherBlocks() {
	b.strides = map[cursor]int{source: b.bytes, target: b.lanes() * b.bytes}
	rows := b.transposeLanes(func(lane int) *value {
		beside := func(strips int) *value { return load(inBlock(source, lane, strips, -blockMargin)) }
		west, east := b.emit(opShiftRight32, blockSide, beside(-1)), b.emit(opShiftLeft32, blockSide, beside(1))
		return b.or3(west, east, beside(0))
	})
	for y, row := range rows {
		b.store(b.windowRow(target, y), row)
	}
}

// stepWindows advances the windows at source by a generation, two rows a turn.
// It writes from the second row at target on. Shifts carry bits from lane to
// lane, but only into the outermost cells, which are spoilt anyway.
func (b *body) stepWindows(rule ruleGates) {
	b.strides = map[cursor]int{source: 2 * b.bytes, target: 2 * b.bytes}
	cells := func(row int) *value { return load(b.windowRow(source, row)) }
	sumOf := func(row int) sum {
		own := cells(row)
		return b.add3(b.add(own, own), b.shiftRight(own, 1), own)
	}
	var shifted [4][3]*value
	around := func(row int) neighbourhood {
		return func(dx, dy int) *value {
			known := &shifted[row+dy][dx+1]
			if *known == nil {
				own := cells(row + dy)
				*known = [...]*value{b.add(own, own), own, b.shiftRight(own, 1)}[dx+1]
			}
			return *known
		}
	}
	carry := func(s sum) sum { return sum{b.carry(s.ones), b.carry(s.twos)} }
	update := func(carried, next sum) {
		b.update(carried.ones, next.ones)
		b.update(carried.twos, next.twos)
	}
	first, second := sumOf(0), sumOf(1)
	change := b.change(first, second)
	top, near := flank{carry(first), carry(change), true}, carry(second)

	far := sumOf(2)
	finish := rule(b, near, far)
	b.store(b.windowRow(target, 1), finish(top, around(1)))
	bottom := b.flankAfter(sumOf(3), far)
	b.store(b.windowRow(target, 2), finish(bottom, around(2)))
	update(top.sum, far)
	update(near, bottom.sum)
	update(top.change, bottom.change)
}

// scatterBlocks writes the middles of the windows at source to the blocks at
// target. It compares them with the windows at above, and leaves the reach of
// their changes at below. It has one turn.
func (b *body) scatterBlocks() {
	var top, middle, bottom *value
	mask := constant(blockCells)
	finishRow := func(row int) *value {
		changes := &middle
		if row < blockMargin {
			changes = &top
		} else if row >= blockSide-blockMargin {
			changes = &bottom
		}
		cells := b.and(load(b.windowRow(source, blockMargin+row)), mask)
		*changes = b.noteChange(*changes, cells, load(b.windowRow(above, blockMargin+row)))
		return cells
	}
	// Stores to one block go together, as far as the registers allow.
	size, together := b.segmentLanes(), blockSide
	if b.registers < 32 {
		together = 8
	}
	for first := 0; first < blockSide; first += together {
		var groups [][]*value
		for group := first; group < first+together; group += size {
			var rows []*value
			for row := range size {
				rows = append(rows, finishRow(group+row))
			}
			groups = append(groups, b.transposeInSegments(rows))
		}
		for lane := range b.lanes() {
			for i, group := range groups {
				b.emit(opStoreSegment, uint8(lane/size), group[lane%size]).address = inBlock(target, lane, 0, first+i*size)
			}
		}
	}
	own, north, south := b.reach(b.or3(top, middle, bottom)), b.reach(top), b.reach(bottom)
	b.store(at(below, 0), b.or3(north, b.shiftLeft(own, 8), b.shiftLeft(south, 16)))
}

// reach gives three bits for each lane, which say whether changes in these
// columns can reach the block to the west, this block, and the one to the east.
// A field of bits that is added to all ones carries unless it is zero.
func (b *body) reach(changes *value) *value {
	sides := b.add(b.and(changes, constant(blockSides)), constant(blockSides))
	all := b.add(b.and(changes, constant(blockCells)), constant(blockCells|1<<28))
	bit := func(v *value, from, to uint8) *value { return b.and(b.shiftRight(v, from-to), constant(1<<to)) }
	return b.or3(bit(sides, 8, 0), bit(all, 29, 1), bit(sides, 28, 2))
}

// A chunk is eight blocks side by side: six 32-bit columns of plain rows.
const chunkBlocks, chunkColumns = 8, 6

// loadChunk makes blocks at target and at below from plain rows at source, as
// many rows a turn as there are lanes. The list of lanes has their offsets. It
// prefetches as many rows at above.
func (b *body) loadChunk() {
	b.strides = map[cursor]int{target: b.bytes, below: b.bytes}
	var columns []*value
	for len(columns) < chunkColumns {
		offset := 4 * len(columns)
		columns = append(columns, b.transposeLanes(func(row int) *value {
			return load(address{cursor: source, offset: offset, indexed: true, lane: row, plain: true})
		})...)
	}
	mask := constant(blockCells)
	for block := range chunkBlocks {
		row := b.and(b.bitsFrom(columns, 32, block*blockSide, blockSide, blockMargin), mask)
		b.store(at(target, block*stripStride), row)
		b.store(at(below, block*stripStride), row)
	}
	for row := range b.lanes() {
		b.prefetch(address{cursor: above, offset: 16, indexed: true, lane: row})
	}
}

// storeChunk is the reverse, from one copy to rows that are plainStride apart. It
// may spoil the bytes after each.
func (b *body) storeChunk() {
	b.strides = map[cursor]int{source: b.bytes, target: b.lanes() * plainStride}
	var blocks []*value
	for block := range chunkBlocks {
		blocks = append(blocks, b.emit(opShiftRight32, blockMargin, load(at(source, block*stripStride))))
	}
	var last *value
	for first := 0; first < chunkColumns; first += b.lanes() {
		rows := b.transposeLanes(func(i int) *value {
			if first+i < chunkColumns {
				last = b.bitsFrom(blocks, blockSide, 32*(first+i), 32, 0)
			}
			return last
		})
		for y, row := range rows {
			b.store(address{cursor: target, offset: y*plainStride + 4*first, plain: true}, row)
		}
	}
}

// bitsFrom takes parts of so many bits each as one long number. It returns count
// bits of that from the first on, moved to a given place, among other bits.
func (b *body) bitsFrom(parts []*value, size, first, count, place int) (bits *value) {
	for i := first / size; i*size < first+count; i++ {
		part := parts[i]
		if shift := i*size - first + place; shift > 0 {
			part = b.emit(opShiftLeft32, uint8(shift), part)
		} else if shift < 0 {
			part = b.emit(opShiftRight32, uint8(-shift), part)
		}
		if bits == nil {
			bits = part
		} else {
			bits = b.or(bits, part)
		}
	}
	return bits
}

// transposeLanes moves lane i of vector j to lane j of vector i.
func (b *body) transposeLanes(vector func(j int) *value) []*value {
	size := b.segmentLanes()
	var groups [][]*value
	for first := 0; first < b.lanes(); first += size {
		var group []*value
		for j := range size {
			group = append(group, vector(first+j))
		}
		groups = append(groups, b.transposeInSegments(group))
	}
	transposed := make([]*value, b.lanes())
	for i := range size {
		var vectors []*value
		for _, group := range groups {
			vectors = append(vectors, group[i])
		}
		for segment, v := range b.transposeSegments(vectors) {
			transposed[segment*size+i] = v
		}
	}
	return transposed
}

// transposeInSegments moves lane i of vector j to lane j of vector i, within each segment.
func (b *body) transposeInSegments(v []*value) []*value {
	low01, high01 := b.halves(opZip32, v[0], v[1])
	if len(v) == 2 {
		return []*value{low01, high01}
	}
	low23, high23 := b.halves(opZip32, v[2], v[3])
	first, second := b.halves(opZip64, low01, low23)
	third, fourth := b.halves(opZip64, high01, high23)
	return []*value{first, second, third, fourth}
}

// transposeSegments moves segment i of vector j to segment j of vector i.
func (b *body) transposeSegments(v []*value) []*value {
	for done := 1; done < len(v); done *= 2 {
		next := make([]*value, len(v))
		for i := range len(v) / 2 {
			next[i], next[len(v)/2+i] = b.halves(opUnzipSegments, v[2*i], v[2*i+1])
		}
		v = next
	}
	return v
}
