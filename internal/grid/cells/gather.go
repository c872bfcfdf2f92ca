package cells

import (
	"encoding/binary"
	"image"
	"math/bits"

	"github.com/lifebatch/lifebatch/internal/grid/edge"
)

// Gather copies an area that may reach beyond the grid's edges into plain rows,
// which must be empty. Their first bit stands for the cell at corner. It reads
// no word of the grid but those with cells that it needs.
func (g *Grid) Gather(rows []byte, stride int, corner image.Point, area image.Rectangle) {
	var s square
	g.Paving().Pieces(area, func(p edge.Piece) {
		for top := p.Area.Min.Y; top < p.Area.Max.Y; top += 64 {
			for left := corner.X + (p.Area.Min.X-corner.X)&^63; left < p.Area.Max.X; left += 64 {
				part := image.Rect(left, top, left+64, top+64).Intersect(p.Area)
				s.read(g, p, part)
				to, shift := rows[(top-corner.Y)*stride+(left-corner.X)/8:], (part.Min.X-left)&63
				for y, cells := range s[:part.Dy()] {
					word := to[y*stride : y*stride+8]
					binary.LittleEndian.PutUint64(word, binary.LittleEndian.Uint64(word)|cells<<shift)
				}
			}
		}
	})
}

// A square is up to 64 by 64 cells, a word for each row.
type square [64]uint64

// read fills the top left of the square with part of a piece, as it lies in the plane.
func (s *square) read(g *Grid, p edge.Piece, part image.Rectangle) {
	source := p.Source(part)
	rows, width := s[:source.Dy()], source.Dx()
	at, step := (source.Min.Y+g.ghosts)*g.stride+source.Min.X/64*8, g.stride
	if p.Right.Y+p.Down.Y < 0 {
		at, step = at+(len(rows)-1)*step, -step
	}
	shift, mask := source.Min.X&63, ^uint64(0)>>(64-width)
	for y := range rows {
		cells := binary.LittleEndian.Uint64(g.data[at:at+8]) >> shift
		if shift+width > 64 {
			cells |= binary.LittleEndian.Uint64(g.data[at+8:at+16]) << (-shift & 63)
		}
		rows[y], at = cells&mask, at+step
	}
	if p.Right.X+p.Down.X < 0 {
		for y, cells := range rows {
			rows[y] = bits.Reverse64(cells) >> (-width & 63)
		}
	}
	if p.Right.X == 0 {
		s.transpose(width, len(rows))
	}
}

// transpose turns the rows of the square's top left into its columns.
func (s *square) transpose(width, height int) {
	switch row := s[0]; {
	case height == 1:
		for x := range s[:width] {
			s[x], row = row&1, row>>1
		}
	case width == 1:
		for y, cell := range s[:height] {
			row |= cell << (y & 63)
		}
		s[0] = row
	default:
		clear(s[height:])
		s.swapQuarters()
	}
}

// swapQuarters swaps the two that lie off the diagonal, and then does the same
// within each quarter, down to single cells.
func (s *square) swapQuarters() {
	for half, low := 32, uint64(1)<<32-1; half > 0; half, low = half/2, low^low<<(half/2) {
		for y := 0; y < 64; y = (y + half + 1) &^ half {
			upper, lower := &s[y&63], &s[(y+half)&63]
			swapped := (*upper>>(half&63) ^ *lower) & low
			*upper, *lower = *upper^swapped<<(half&63), *lower^swapped
		}
	}
}
