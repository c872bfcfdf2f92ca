package plane

import (
	"encoding/binary"

	"github.com/lifebatch/lifebatch/internal/grid/cells"
)

// AddGrid makes the live cells of a grid alive, or of a rank's band of it, with the
// grid's top left at corner.
func (b *Builder) AddGrid(corner Point, grid *cells.Grid) {
	firstRow, _ := grid.Band()
	corner.Y += int64(firstRow)
	// The grid is read in the plane's own squares, so that each is made once.
	first := SquareCorner(corner)
	shift, words := uint(corner.X-first.X), grid.LineSize()/8
	for top := int(first.Y - corner.Y); top < grid.Rows() && b.Err() == nil; top += SquareSide {
		var carried Square
		for word := range words + 1 {
			s := carried
			for y := max(-top, 0); y < min(SquareSide, grid.Rows()-top) && word < words; y++ {
				row := binary.LittleEndian.Uint64(grid.Line(top + y)[8*word:])
				s[y] |= row << shift
				carried[y] = row >> (64 - shift)
			}
			b.AddSquare(Point{first.X + int64(word)*SquareSide, corner.Y + int64(top)}, &s)
		}
	}
}

// CopyTo replaces the cells of a grid, or of a rank's band of it, with those of the
// rectangle of its size whose top left is corner. Its rule and generation stay.
func (p Plane) CopyTo(grid *cells.Grid, corner Point) {
	grid.SetGeneration(grid.Generation()) // marks it as edited
	clear(grid.Lines(0, grid.Rows()))
	top, _ := grid.Band()
	band := Rect{corner.X, corner.Y + int64(top), int64(grid.Width()), int64(grid.Rows())}
	for at, s := range p.Squares(band) {
		x := at.X - band.X
		word, shift := int(x>>6), uint(x&63)
		for y, row := range s {
			if row != 0 {
				line := grid.Line(int(at.Y-band.Y) + y)
				addToWord(line, word, row<<shift)
				addToWord(line, word+1, row>>(64-shift))
			}
		}
	}
}

// addToWord touches the line only if there are bits to add, so the word may
// otherwise be outside it.
func addToWord(line []byte, word int, bits uint64) {
	if bits != 0 {
		binary.LittleEndian.PutUint64(line[8*word:], binary.LittleEndian.Uint64(line[8*word:])|bits)
	}
}
