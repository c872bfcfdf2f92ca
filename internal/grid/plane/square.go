package plane

import (
	"encoding/binary"

	"github.com/lifebatch/lifebatch/internal/grid/cells"
)

const (
	// SquareLevel is the level of a node that is one [Square].
	SquareLevel = 6
	// SquareSide is its width and height.
	SquareSide = 1 << SquareLevel
)

// A Square is 64x64 cells. Bit x of word y is the cell (x, y).
type Square [SquareSide]uint64

// SquareCorner returns the top left cell of the node of [SquareLevel] that holds a cell.
func SquareCorner(cell Point) Point {
	return Point{cell.X &^ (SquareSide - 1), (cell.Y-1)&^(SquareSide-1) + 1}
}

// draw adds the cells of a node, with its top left at (x, y).
func (s *Square) draw(n Node, x, y int) {
	switch {
	case n.IsEmpty():
	case n.level == LeafLevel:
		for row := range 8 {
			s[y+row] |= n.value >> (8 * row) & 0xff << x
		}
	default:
		half := int(n.Side() / 2)
		for i := range 4 {
			s.draw(n.Quadrant(i), x+i&1*half, y+i>>1*half)
		}
	}
}

// nodeOf returns the node of some level that has its top left at (x, y) of a square.
func (a *Assembler) nodeOf(s *Square, level, x, y int) Node {
	side := 1 << level
	var columns uint64
	for _, row := range s[y : y+side] {
		columns |= row
	}
	if columns>>x<<(SquareSide-side) == 0 {
		return Empty(level)
	}
	if level == LeafLevel {
		var leaf uint64
		for row := range 8 {
			leaf |= s[y+row] >> x & 0xff << (8 * row)
		}
		return Leaf(leaf)
	}
	var quadrants [4]Node
	for i := range quadrants {
		quadrants[i] = a.nodeOf(s, level-1, x+i&1*side/2, y+i>>1*side/2)
	}
	return a.Join(quadrants)
}

// AddGrid makes the live cells of a grid alive, or of a rank's band of it, with the
// grid's top left at corner.
func (b *Builder) AddGrid(corner Point, grid *cells.Grid) {
	first, _ := grid.Band()
	corner.Y += int64(first)
	for top := 0; top < grid.Rows() && b.Err() == nil; top += SquareSide {
		for word := range grid.LineSize() / 8 {
			var s Square
			for y := range min(SquareSide, grid.Rows()-top) {
				s[y] = binary.LittleEndian.Uint64(grid.Line(top + y)[8*word:])
			}
			b.AddSquare(Point{corner.X + int64(word)*SquareSide, corner.Y + int64(top)}, &s)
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
