package ensemble

import (
	"encoding/binary"
	"image"

	"github.com/lifebatch/lifebatch/internal/grid/edge"
	"github.com/lifebatch/lifebatch/internal/kernel"
)

// A border is how soups are stepped on anything but a plain torus. The cells round
// the grid are copied from within it before each step, or stay dead.
//
// The kernel steps pairs of rows and groups of columns. Where those stick out of
// the grid, it must neither write to the border nor report changes there. So they
// go to a spare pair of rows, from which the grid's own cells are taken.
type border struct {
	links   []link
	spare   []byte
	changed []byte
}

// A link has the offsets of a cell in the border, and of the cell that it repeats.
type link struct{ to, from int }

func (t *tori) newBorder(paving *edge.Paving) *border {
	b := &border{spare: make([]byte, t.pairSize), changed: make([]byte, t.vector)}
	grid := paving.Whole()
	for y := -1; y <= grid.Max.Y; y++ {
		for x := -1; x <= grid.Max.X; x++ {
			if cell := image.Rect(x, y, x+1, y+1); !cell.In(grid) {
				paving.Pieces(cell, func(p edge.Piece) {
					b.links = append(b.links, link{t.offset(x, y), t.offset(p.First.X, p.First.Y)})
				})
			}
		}
	}
	return b
}

// stepInBorder is [tori.step] for a grid with a border.
func (t *tori) stepInBorder() (changed []byte) {
	for _, link := range t.border.links {
		copy(t.present[link.to:][:t.vector], t.present[link.from:])
	}
	width := t.boundary.Width()
	columns, rows := width-width%kernel.SoupColumns, t.height-t.height%2
	clear(t.board.SoupChanges())
	for y := 0; y < rows && columns > 0; y += 2 {
		t.stepPair(0, y, t.previous[t.offset(-1, y):], columns)
	}
	copy(t.border.changed, t.board.SoupChanges())
	for y := 0; y < rows && columns < width; y += 2 {
		t.stepRagged(columns, y)
	}
	if rows < t.height {
		t.stepRagged(0, rows)
	}
	return t.border.changed
}

func (t *tori) stepPair(left, top int, to []byte, columns int) {
	above, pair, below := t.offset(left-1, top-1), t.offset(left-1, top), t.offset(left-1, top+2)
	t.board.StepSoups(t.present[above:], t.present[pair:], t.present[below:], to, columns)
}

// stepRagged steps the rest of a pair of rows that sticks out of the grid.
func (t *tori) stepRagged(left, top int) {
	t.stepPair(left, top, t.border.spare, t.columns-left)
	first := t.offset(left-1, top)
	for y := top; y < min(top+2, t.height); y++ {
		for x := left; x < t.boundary.Width(); x++ {
			at := t.offset(x, y)
			overwrite(t.previous[at:], t.border.spare[at-first:], t.border.changed)
		}
	}
}

// overwrite copies a vector, and adds the bits that this changes to another.
func overwrite(to, from, changed []byte) {
	order := binary.NativeEndian
	for i := 0; i < len(changed); i += 8 {
		cells := order.Uint64(from[i:])
		order.PutUint64(changed[i:], order.Uint64(changed[i:])|(cells^order.Uint64(to[i:])))
		order.PutUint64(to[i:], cells)
	}
}
