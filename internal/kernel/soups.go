package kernel

import "github.com/lifebatch/lifebatch/internal/kernel/codegen"

// Many small grids of one size can be stepped at once, one in each bit of a
// vector. A cell is then a vector. Rows lie in pairs, with their cells alternating:
//
//	(-1,y) (-1,y+1) (0,y) (0,y+1) (1,y) (1,y+1) ...

// SoupColumns divides the columns that [Board.StepSoups] steps.
const SoupColumns = soupColumns

// StepSoups advances a pair of rows of such grids, given the row above and the row
// below. All start at column -1, and end a column after the last that is stepped.
func (b *Board) StepSoups(above, pair, below, to []byte, columns int) {
	size := 2 * (columns + 2) * b.vectorSize
	b.at[atSource], b.at[atTarget] = &pair[:size][0], &to[:size][0]
	b.at[atAbove], b.at[atBelow] = &above[:size-b.vectorSize][0], &below[:size-b.vectorSize][0]
	b.program.steps[codegen.Soups](&b.at, columns/SoupColumns, 0, 0)
}

// SoupChanges has a bit for each grid in which StepSoups has overwritten a cell
// with another value. The caller clears it.
func (b *Board) SoupChanges() []byte { return b.slot(slotChanges)[:b.vectorSize] }
