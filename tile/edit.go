package tile

import (
	"iter"
	"math/bits"

	"github.com/lifebatch/lifebatch/internal/grid/edge"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
)

// Clone returns a copy with the same cells, rule, edges, chance and generation.
func (t *Torus) Clone() *Torus { return (*Torus)(t.grid().Clone()) }

// Equal reports whether two tori have the same size and cells, whatever their
// rules, edges, chances and generations.
func (t *Torus) Equal(other *Torus) bool { return t.grid().Equal(other.grid()) }

// Cells yields the x and y of each live cell in a rectangle, in reading order, so
// Cells(0, 0, t.Width(), t.Height()) gives all. A rectangle may lie across the edges.
// Coordinates are then not wrapped, so that one from x = -2 yields -2 for the last column
// but one. No cell is yielded twice.
func (t *Torus) Cells(x, y, width, height int) iter.Seq2[int, int] {
	width, height = min(width, t.Width()), min(height, t.Height())
	left, top := edge.Wrap(x, t.Width()), edge.Wrap(y, t.Height())
	return func(yield func(x, y int) bool) {
		for dy := range height {
			for dx := 0; dx < width; dx += 64 {
				word := t.grid().WordAt((left+dx)%t.Width(), (top+dy)%t.Height(), min(64, width-dx))
				for ; word != 0; word &= word - 1 {
					if !yield(x+dx+bits.TrailingZeros64(word), y+dy) {
						return
					}
				}
			}
		}
	}
}

// Paste adds the live cells of a pattern, with its top left cell at (x, y). It
// kills no cell, and wraps as [Torus.Set] does.
func (t *Torus) Paste(pattern *Torus, x, y int) {
	if pattern == t {
		pattern = t.Clone()
	}
	left, top := edge.Wrap(x, t.Width()), edge.Wrap(y, t.Height())
	for dy := range pattern.Height() {
		for dx := 0; dx < pattern.Width(); dx += 64 {
			t.grid().AddWord((left+dx)%t.Width(), (top+dy)%t.Height(), pattern.grid().Word(dx, dy))
		}
	}
}

// Clone returns a copy with the same cells, rule and generation. It takes no
// memory until one of the two changes.
func (p *Plane) Clone() *Plane {
	clone := new(Plane)
	clone.cells().Store(p.cells().Load())
	return clone
}

// Equal reports whether two planes have live cells in the same places, whatever
// their rules and generations.
func (p *Plane) Equal(other *Plane) bool { return p.cells().Load().Equal(other.cells().Load()) }

// Paste adds the live cells of a pattern, with the top left of its [Plane.Box] at
// (x, y). It kills no cell. It fails, and changes nothing, with [ErrRange] or if the
// result does not fit in memory.
func (p *Plane) Paste(pattern *Plane, x, y int64) error {
	cells := pattern.cells().Load()
	cells, err := cells.Moved(cells.Box(), 0, plane.Point{X: x, Y: y})
	if err == nil {
		cells, err = p.cells().Load().With(cells)
	}
	if err == nil {
		p.cells().Store(cells)
	}
	return err
}
