package cells

import "encoding/binary"

// Word returns the 64 cells from (x,y) rightwards, the first in bit 0. The column must
// be a multiple of 64. Like [Grid.Alive], it finds dead cells in rows of other ranks.
func (g *Grid) Word(x, y int) uint64 {
	if !g.owns(y) {
		return 0
	}
	return binary.LittleEndian.Uint64(g.Line(y - g.top)[x/8:])
}

// SetWord replaces the cells of [Grid.Word]. Bits past the width must be zero.
func (g *Grid) SetWord(x, y int, word uint64) {
	if g.owns(y) {
		g.markEdited()
		binary.LittleEndian.PutUint64(g.Line(y - g.top)[x/8:], word)
	}
}

// Transpose turns the rows of 64x64 cells into their columns.
func Transpose(rows *[64]uint64) { (*square)(rows).swapQuarters() }
