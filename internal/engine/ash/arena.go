package ash

import (
	"iter"
	"math/bits"

	"github.com/lifebatch/lifebatch/internal/kernel"
)

const (
	across = kernel.BlocksAcross
	side   = kernel.BlockSide
	// stepLength is the generations in a step, and so how far a change can spread in one.
	stepLength = kernel.BlockMargin
	// firstBit is where a row of a block starts.
	firstBit = kernel.BlockMargin
)

// A point is a cell of an arena, or of the plane round it.
type point struct{ x, y int }

// A box has the cells from its left and top up to, but without, its right and bottom.
type box struct{ left, top, right, bottom int }

// inner is all but the outermost blocks, which cannot be stepped.
var inner = box{side, side, (across - 1) * side, (across - 1) * side}

func (b box) grown(by int) box { return box{b.left - by, b.top - by, b.right + by, b.bottom + by} }

func (b box) moved(by point) box {
	return box{b.left + by.x, b.top + by.y, b.right + by.x, b.bottom + by.y}
}

func (b box) within(other box) box {
	return box{max(b.left, other.left), max(b.top, other.top), min(b.right, other.right), min(b.bottom, other.bottom)}
}

// gap returns the rows or columns between two boxes, which is negative if they overlap.
func (b box) gap(other box) int {
	return max(other.left-b.right, b.left-other.right, other.top-b.bottom, b.top-other.bottom)
}

// A blockSet has a bit for each block of an arena.
type blockSet struct {
	rows, columns uint64 // those that have any
	blocks        [across]uint64
}

// add adds the blocks that have some part of a box.
func (s *blockSet) add(b box) {
	columns := uint64(2)<<((b.right-1)/side) - 1<<(b.left/side)
	for y := b.top / side; y <= (b.bottom-1)/side; y++ {
		s.blocks[y] |= columns
		s.rows |= 1 << y
	}
	s.columns |= columns
}

func (s *blockSet) all() iter.Seq2[int, int] {
	return func(yield func(x, y int) bool) {
		for rows := s.rows; rows != 0; rows &= rows - 1 {
			y := bits.TrailingZeros64(rows) % across
			for row := s.blocks[y]; row != 0; row &= row - 1 {
				if !yield(bits.TrailingZeros64(row)%across, y) {
					return
				}
			}
		}
	}
}

func (s *blockSet) box() box {
	return box{
		side * bits.TrailingZeros64(s.columns), side * bits.TrailingZeros64(s.rows),
		side * bits.Len64(s.columns), side * bits.Len64(s.rows),
	}
}

func (s *blockSet) hasRim() bool { return (s.rows|s.columns)&(1|1<<(across-1)) != 0 }

// An arena holds a soup's cells. A block that is asleep is the same in both copies.
type arena struct {
	copies [2]*kernel.Arena
	offset kernel.Place
	now    *int     // which copy is up to date
	awake  blockSet // for the next step
	used   blockSet // all others are empty
}

func (a *arena) cells() *kernel.Arena { return a.copies[*a.now&1] }

// earlier returns the cells as they were before the last step.
func (a *arena) earlier() *kernel.Arena { return a.copies[^*a.now&1] }

// wake must be called after the cells in a box are changed by anything other than a step.
func (a *arena) wake(changed box) {
	a.used.add(changed)
	a.awake.add(changed.grown(stepLength))
}

// flip inverts some cells of a row: bit i is the cell so far east of the first. They may span two blocks.
func (a *arena) flip(first point, cells uint64) {
	const whole = 1<<side - 1
	columns := a.cells()[first.x/side:]
	cells <<= first.x % side
	*columns[0].Row(first.y) ^= uint32(cells&whole) << firstBit
	*columns[1].Row(first.y) ^= uint32(cells>>side) << firstBit
}

// isEmptyIn reports whether a box, which may lie anywhere, has no live cell.
func (a *arena) isEmptyIn(b box) bool {
	b = b.within(inner)
	cells := a.cells()
	for x := b.left / side; x*side < b.right; x++ {
		var found uint32
		for column, y := &cells[x], b.top; y < b.bottom; y++ {
			found |= *column.Row(y)
		}
		if from, to := max(b.left-x*side, 0), min(b.right-x*side, side); found>>firstBit&(1<<to-1)>>from != 0 {
			return false
		}
	}
	return true
}

func (a *arena) population() (count int) {
	for x, y := range a.used.all() {
		for _, rows := range &a.cells()[x].Blocks[y] {
			count += bits.OnesCount64(rows)
		}
	}
	return count
}

func (a *arena) clear() {
	for x, y := range a.used.all() {
		a.copies[0][x].Blocks[y], a.copies[1][x].Blocks[y] = kernel.Block{}, kernel.Block{}
	}
	a.awake, a.used = blockSet{}, blockSet{}
}
