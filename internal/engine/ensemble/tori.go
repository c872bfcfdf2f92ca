package ensemble

import (
	"encoding/binary"
	"slices"

	"github.com/lifebatch/lifebatch/internal/base/memory"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/edge"
	"github.com/lifebatch/lifebatch/internal/grid/rule"
	"github.com/lifebatch/lifebatch/internal/kernel"
)

// ghostColumns is the most columns in a row that repeat others: one at each end,
// and those that round the width up for the kernel.
const ghostColumns = 2 + kernel.SoupColumns - 1

// tori holds two generations of all soups, as the kernel wants them. Each cell is
// a vector, in which soup i has bit i%8 of byte i/8. On a plain torus an odd height is
// made even by a ghost row, which keeps up with the row that it repeats.
type tori struct {
	board             *kernel.Board
	boundary          edge.Boundary
	height            int
	columns           int // that are stepped
	vector, pairSize  int // in bytes
	present, previous []byte
	border            *border // nil on a plain torus
}

func newTori(k *kernel.Kernel, like *cells.Grid, r rule.Rule) tori {
	width, height := like.Width(), like.Height()
	t := tori{board: k.NewBoard(r), boundary: like.Boundary(), height: height, vector: k.VectorSize()}
	t.columns = (width + kernel.SoupColumns - 1) / kernel.SoupColumns * kernel.SoupColumns
	t.pairSize = 2 * (t.columns + 2) * t.vector
	size := ((height+1)/2 + 2) * t.pairSize // with a pair above and a pair below, for a border
	t.present, t.previous = memory.Allocate(size), memory.Allocate(size)
	if like.Topology() != edge.Plain {
		t.border = t.newBorder(like.Paving())
	}
	return t
}

// offset returns where a cell's vector starts.
func (t *tori) offset(x, y int) int { return (y>>1+1)*t.pairSize + (2*(x+1)+y&1)*t.vector }

// step advances all soups, and returns a bit for each that differs from what it
// was two generations ago.
func (t *tori) step() (changed []byte) {
	if t.border != nil {
		changed = t.stepInBorder()
	} else {
		changed = t.stepTorus()
	}
	t.present, t.previous = t.previous, t.present
	return changed
}

func (t *tori) stepTorus() (changed []byte) {
	t.fillGhosts(-1)
	for x := t.boundary.Width(); x <= t.columns; x++ {
		t.fillGhosts(x)
	}
	changed = t.board.SoupChanges()
	clear(changed)
	for y := 0; y < t.height; y += 2 {
		above, pair, below := t.offset(-1, t.boundary.Row(y-1)), t.offset(-1, y), t.offset(-1, t.boundary.Row(y+2))
		t.board.StepSoups(t.present[above:], t.present[pair:], t.present[below:], t.previous[pair:], t.columns)
	}
	return changed
}

func (t *tori) fillGhosts(x int) {
	to, from := t.offset(x, 0)-t.pairSize, t.offset(t.boundary.Column(x), 0)-t.pairSize
	for pair := range slices.Chunk(t.present[t.pairSize:len(t.present)-t.pairSize], t.pairSize) {
		copy(pair[to:to+2*t.vector], pair[from:])
	}
}

// set replaces the present cells of one soup.
func (t *tori) set(soup int, grid *cells.Grid) {
	rows := t.height
	if t.border == nil {
		rows += t.height % 2
	}
	for y := range rows {
		setRow(t.present[t.offset(0, y)+soup/8:t.offset(t.boundary.Width(), y)], 2*t.vector, 1<<(soup%8), grid.HaloLine(y))
	}
}

func setRow(row []byte, stride int, bit byte, line []byte) {
	for at := 0; at < len(row); line = line[8:] {
		word, end := binary.LittleEndian.Uint64(line), min(at+64*stride, len(row))
		for ; at < end; at, word = at+stride, word>>1 {
			row[at] ^= (row[at] ^ -byte(word&1)) & bit
		}
	}
}

// get copies one soup out of a generation.
func (t *tori) get(soup int, generation []byte, grid *cells.Grid) {
	width := t.boundary.Width()
	for y := range t.height {
		at := t.offset(0, y) + soup/8
		for left := 0; left < width; left += 64 {
			var word uint64
			for x := range min(64, width-left) {
				word |= uint64(generation[at]>>(soup%8)&1) << x
				at += 2 * t.vector
			}
			grid.SetWord(left, y, word)
		}
	}
}

// count returns one soup's last two populations, and whether its cells were the same.
func (t *tori) count(soup int) (present, previous int64, same bool) {
	var both int64
	for y := range t.height {
		first, end := t.offset(0, y)+soup/8, t.offset(t.boundary.Width(), y)
		inPresent, inPrevious, inBoth := countRow(t.present[first:end], t.previous[first:end], 2*t.vector, 1<<(soup%8))
		present, previous, both = present+inPresent, previous+inPrevious, both+inBoth
	}
	return present >> (soup % 8), previous >> (soup % 8), present == both && previous == both
}

// countRow adds up one bit of some bytes, without moving it down.
func countRow(first, second []byte, stride int, bit byte) (inFirst, inSecond, inBoth int64) {
	second = second[:len(first)]
	for at := uint(0); at < uint(len(first)); at += uint(stride) {
		a, b := int64(first[at]&bit), int64(second[at]&bit)
		inFirst, inSecond, inBoth = inFirst+a, inSecond+b, inBoth+a&b
	}
	return inFirst, inSecond, inBoth
}

// countAll has a counter count the present cells of every soup.
func (t *tori) countAll(c *bitCounter) {
	c.reset()
	width := t.boundary.Width()
	for y := 0; y+1 < t.height; y += 2 {
		c.add(t.present[t.offset(0, y):t.offset(width, y)])
	}
	if t.height%2 == 1 {
		for x := range width {
			c.add(t.present[t.offset(x, t.height-1):][:t.vector])
		}
	}
	c.flush()
}
