// Package naive steps Life one cell at a time. It shares no code with the
// engine, which makes it the reference for every fast path, and the baseline
// for benchmarks.
package naive

import "github.com/lifebatch/lifebatch/tile"

// A Board is a torus with a byte for each cell.
type Board struct {
	width, height int
	rule          tile.Rule
	generation    int64
	cells, spare  []uint8
}

// From copies a torus.
func From(t *tile.Torus) *Board {
	b := &Board{width: t.Width(), height: t.Height(), rule: t.Rule(), generation: t.Generation()}
	b.cells, b.spare = make([]uint8, b.width*b.height), make([]uint8, b.width*b.height)
	for i := range b.cells {
		if t.Alive(i%b.width, i/b.width) {
			b.cells[i] = 1
		}
	}
	return b
}

// Step advances the board by some generations.
func (b *Board) Step(generations int) {
	var next [2][9]uint8
	for state := range next {
		for neighbours := range next[state] {
			if b.rule.Next(state == 1, neighbours) {
				next[state][neighbours] = 1
			}
		}
	}
	for range generations {
		for y := range b.height {
			above, own, below := b.row(b.cells, y-1), b.row(b.cells, y), b.row(b.cells, y+1)
			out := b.row(b.spare, y)
			for west, x := b.width-1, 0; x < b.width; west, x = x, x+1 {
				east := x + 1
				if east == b.width {
					east = 0
				}
				neighbours := above[west] + above[x] + above[east] + own[west] + own[east] + below[west] + below[x] + below[east]
				out[x] = next[own[x]][neighbours]
			}
		}
		b.cells, b.spare = b.spare, b.cells
		b.generation++
	}
}

func (b *Board) row(cells []uint8, y int) []uint8 {
	return cells[(y+b.height)%b.height*b.width:][:b.width]
}

// Population counts the live cells.
func (b *Board) Population() (count int64) {
	for _, cell := range b.cells {
		count += int64(cell)
	}
	return count
}

// CopyTo puts the board's cells and generation on a torus of the same size.
func (b *Board) CopyTo(t *tile.Torus) {
	for i, cell := range b.cells {
		t.Set(i%b.width, i/b.width, cell == 1)
	}
	t.SetGeneration(b.generation)
}
