package dense

import (
	"encoding/binary"

	"github.com/lifebatch/lifebatch/internal/cells"
	"github.com/lifebatch/lifebatch/internal/kernel"
)

// A tile is a rectangle of the band that one worker steps for a whole pass.
//
// Its rim is the part that other tiles read as their halo, and so must keep its
// old cells until the pass is over. The new cells of the rim are held back
// until then; the rest go straight to the grid.
type tile struct {
	grid        *cells.Grid
	left, size  int // the bytes of each line
	top, height int

	rowSize, boardRows int
	region             kernel.Region // where the tile lies on the board
	wrapsRows          bool

	rimRows    int // at the top and at the bottom
	west, east int // the bytes of rim at each end of the other rows
	held       []byte
}

func newTile(grid *cells.Grid, p Problem, plan Plan, column, row int) *tile {
	t := &tile{grid: grid, left: 8 * column * plan.TileWords, top: row * plan.TileHeight, wrapsRows: p.wrapsRows(plan)}
	t.size, t.height = min(8*plan.TileWords, grid.LineSize()-t.left), min(plan.TileHeight, p.Rows-t.top)
	t.rowSize, t.boardRows = p.rowSize(plan), p.boardRows(plan, t.height)
	t.region = kernel.Region{Left: 8, Width: min(8*t.size, p.Width-8*t.left), Height: t.height}
	if !t.wrapsRows {
		t.rowSize, t.region.Left, t.west, t.east = t.size+16, 64, 8, 8
		if t.isLast() {
			t.east = 16 // the last 64 cells may lie in two words
		}
	}
	if !p.wrapsColumns(plan) {
		t.region.Top = plan.Halo
	}
	if !p.spansHeight(plan) {
		t.rimRows = min(plan.Halo, (t.height+1)/2)
	}
	return t
}

func (t *tile) isLast() bool { return t.left+t.size == t.grid.LineSize() }

func (t *tile) heldSize() int {
	return 2*t.rimRows*t.size + max(0, t.height-2*t.rimRows)*(t.west+t.east)
}

// heldFor returns where row y's new cells wait, and whether that is all of them.
func (t *tile) heldFor(y int) (held []byte, whole bool) {
	switch fromBottom := t.height - 1 - y; {
	case y < t.rimRows:
		return t.held[y*t.size:][:t.size], true
	case fromBottom < t.rimRows:
		return t.held[(t.rimRows+fromBottom)*t.size:][:t.size], true
	}
	ends := t.west + t.east
	return t.held[2*t.rimRows*t.size+(y-t.rimRows)*ends:][:ends], false
}

// LoadRow implements [kernel.Rows].
func (t *tile) LoadRow(y int, row []byte) {
	if y >= t.height+2*t.region.Top {
		return // only there to round the board up
	}
	g := t.grid
	line := g.WrappedLine(t.top + y - t.region.Top)
	switch {
	case t.wrapsRows:
		copy(row[1:], line)
	case t.isLast():
		copy(row, line[t.left-8:])
		// The first cells follow the last, which may end inside a word.
		first, used := binary.LittleEndian.Uint64(line), (g.Width()-1)%64+1
		tail := row[t.size:]
		binary.LittleEndian.PutUint64(tail, binary.LittleEndian.Uint64(tail)|first<<used)
		binary.LittleEndian.PutUint64(tail[8:], first>>(64-used))
	case t.left == 0:
		binary.LittleEndian.PutUint64(row, g.WordAt(line, -64))
		copy(row[8:], line)
	default:
		copy(row, line[t.left-8:])
	}
}

// StoreRow implements [kernel.Rows].
func (t *tile) StoreRow(y int, row []byte) {
	if y -= t.region.Top; y < 0 || y >= t.height {
		return
	}
	row = row[t.region.Left/8:]
	to := t.line(y)
	held, whole := t.heldFor(y)
	if whole {
		to = held
	}
	if whole || t.wrapsRows {
		copy(to, row)
		if t.isLast() {
			t.grid.ClearPadding(to)
		}
		return
	}
	inner := t.size - t.east
	copy(to[t.west:inner], row[t.west:])
	moveWords(held[:t.west], row)
	moveWords(held[t.west:], row[inner:])
	if t.isLast() {
		t.grid.ClearPadding(held)
	}
}

// commit writes the rim.
func (t *tile) commit() {
	for y := 0; y < t.height; y++ {
		held, whole := t.heldFor(y)
		switch line := t.line(y); {
		case whole:
			copy(line, held)
		case t.wrapsRows:
			y = t.height - t.rimRows - 1
		default:
			moveWords(line[:t.west], held)
			moveWords(line[t.size-t.east:], held[t.west:])
		}
	}
}

func (t *tile) line(y int) []byte { return t.grid.Line(t.top + y)[t.left:][:t.size] }

// moveWords fills to, which is a word or two: too short to be worth calling copy.
func moveWords(to, from []byte) {
	for i := 0; i < len(to); i += 8 {
		*(*[8]byte)(to[i:]) = [8]byte(from[i:])
	}
}
