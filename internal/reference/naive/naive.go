// Package naive steps Life one cell at a time. It shares no code with the
// engine, which makes it the reference for every fast path, and the baseline
// for benchmarks.
package naive

import "github.com/lifebatch/lifebatch/tile"

// A Board is a grid with a byte for each cell, and a border one cell wide.
type Board struct {
	width, height  int
	edges          edges
	next           [512]uint8 // by the nine cells in reading order, the first in the top bit
	updates, flips *field     // nil without chance
	generation     int64
	cells, spare   []uint8
}

// From copies a torus, with its rule, edges and chance.
func From(t *tile.Torus) *Board {
	b := &Board{width: t.Width(), height: t.Height(), edges: edgesOf(t.Edges()), generation: t.Generation()}
	for index := range b.next {
		var neighbourhood [3][3]bool
		for i := range 9 {
			neighbourhood[i/3][i%3] = index>>(8-i)&1 == 1
		}
		if t.Rule().Apply(neighbourhood) {
			b.next[index] = 1
		}
	}
	if rate, noise, seed := t.Chance(); rate != 1 || noise != 0 {
		b.updates, b.flips = newField(rate, seed, 0), newField(noise, seed, 1)
	}
	size := (b.width + 2) * (b.height + 2)
	b.cells, b.spare = make([]uint8, size), make([]uint8, size)
	for y := range b.height {
		for x := range b.width {
			if t.Alive(x, y) {
				*b.cell(x, y) = 1
			}
		}
	}
	return b
}

// Step advances the board by some generations.
func (b *Board) Step(generations int) {
	for range generations {
		b.fillBorder()
		for y := range b.height {
			above, own, below := b.row(b.cells, y-1), b.row(b.cells, y), b.row(b.cells, y+1)
			out := b.row(b.spare, y)
			for x := 1; x <= b.width; x++ {
				out[x] = b.next[three(above, x)<<6|three(own, x)<<3|three(below, x)]
			}
		}
		b.cells, b.spare = b.spare, b.cells
		if b.generation++; b.updates != nil {
			b.applyChance()
		}
	}
}

// three returns a cell and those on either side of it as bits.
func three(row []uint8, x int) uint { return uint(row[x-1]<<2 | row[x]<<1 | row[x+1]) }

// row returns a row with its border.
func (b *Board) row(cells []uint8, y int) []uint8 { return cells[(y+1)*(b.width+2):][:b.width+2] }

func (b *Board) cell(x, y int) *uint8 { return &b.cells[(y+1)*(b.width+2)+x+1] }

// Population counts the live cells.
func (b *Board) Population() (count int64) {
	for y := range b.height {
		for _, cell := range b.row(b.cells, y)[1 : b.width+1] {
			count += int64(cell)
		}
	}
	return count
}

// CopyTo puts the board's cells and generation on a torus of the same size.
func (b *Board) CopyTo(t *tile.Torus) {
	for y := range b.height {
		for x := range b.width {
			t.Set(x, y, *b.cell(x, y) == 1)
		}
	}
	t.SetGeneration(b.generation)
}
