package codegen

// soupColumns is the columns in a turn of stepSoups.
const soupColumns = 4

// stepSoups advances a pair of rows of as many grids as a vector has bits. Each
// cell is a vector, and the cells of the two rows alternate. Every cursor starts a
// column early. It notes in a slot the grids in which it has overwritten a cell
// with another value.
func (b *body) stepSoups(rule ruleGates) {
	stride := 2 * soupColumns * b.bytes
	b.strides = map[cursor]int{above: stride, source: stride, below: stride, target: stride}
	cell := func(c cursor, row, x int) address { return at(c, (2*x+row)*b.bytes) }
	inRow := func(row, x int) address {
		return [...]address{cell(above, 0, x), cell(source, 0, x), cell(source, 1, x), cell(below, 0, x)}[row+1]
	}
	var sums [2][]sum
	sumUpTo := func(last int) {
		for x := len(sums[0]); x <= last; x++ {
			add := b.adderOf(load(cell(source, 0, x)), load(cell(source, 1, x)))
			sums[0], sums[1] = append(sums[0], add(load(cell(above, 0, x)))), append(sums[1], add(load(cell(below, 0, x))))
		}
	}
	changes := load(slot(slotChanges))
	var east [2]flank
	for x := 1; x <= soupColumns; x += 2 {
		for row := range 2 {
			sumUpTo(x + 1)
			finish := rule(b, sums[row][x], sums[row][x+1])
			stepCell := func(x int, outer flank) {
				next := finish(outer, func(dx, dy int) *value { return load(inRow(row+dy, x+dx)) })
				changes = b.noteChange(changes, next, load(cell(target, row, x)))
				b.store(cell(target, row, x), next)
			}
			stepCell(x, b.flankBefore(sums[row][x-1], sums[row][x], east[row]))
			sumUpTo(x + 2)
			east[row] = b.flankAfter(sums[row][x+2], sums[row][x+1])
			stepCell(x+1, east[row])
		}
	}
	b.store(slot(slotChanges), changes)
}
