// Package edge says what lies beyond the edges of a grid. Nothing else knows
// that the grid is a torus: steppers fill their halos by asking a [Boundary].
package edge

import "encoding/binary"

// A Boundary describes the surroundings of one rank's band, or of a whole grid.
// Rows count from the top of the band.
type Boundary struct {
	width, rows int
	ghosts      int // rows of other ranks that are held above the band, and below it
}

// Torus returns the boundary of a band whose left and right edges meet. With no
// ghost rows the band is the whole torus, and its top and bottom meet too.
func Torus(width, rows, ghosts int) Boundary { return Boundary{width, rows, ghosts} }

// Width returns the cells in a row.
func (b Boundary) Width() int { return b.width }

// Column returns the column that lies at x, which may be any number.
func (b Boundary) Column(x int) int { return Wrap(x, b.width) }

// Row returns the row that lies at y, which may be any number. Beyond the ghost
// rows it gives the outermost, which is as good as the true one: cells that far
// away cannot reach the band within a pass.
func (b Boundary) Row(y int) int {
	if b.ghosts > 0 {
		return min(max(y, -b.ghosts), b.rows+b.ghosts-1)
	}
	return Wrap(y, b.rows)
}

// West returns the 64 cells that come before a row, the nearest in the top bit.
// The row is whole words, and only those with its last 64 cells are read.
func (b Boundary) West(line []byte) uint64 {
	last, used := word(line, len(line)-8), uint(b.width-1)%64+1
	switch {
	case used == 64:
		return last
	case b.width > 64:
		return last<<(64-used) | word(line, len(line)-16)>>used
	}
	cells := last << (64 - used)
	for filled := used; filled < 64; filled *= 2 {
		cells |= cells >> filled
	}
	return cells
}

// East returns the 128 cells from the start of a row's last word on: that word,
// filled up with what lies beyond the edge, and the word after it. Only the 64
// cells nearest the edge are given, and only the first and last words are read.
func (b Boundary) East(line []byte) (last, next uint64) {
	beyond, used := word(line, 0), uint(b.width-1)%64+1
	for filled := uint(b.width); filled < 64; filled *= 2 {
		beyond |= beyond << filled
	}
	return word(line, len(line)-8) | beyond<<used, beyond >> (64 - used)
}

// Neighbours returns the ranks that hold the bands above and below a rank's.
func Neighbours(rank, ranks int) (above, below int) {
	return Wrap(rank-1, ranks), Wrap(rank+1, ranks)
}

// Wrap brings any coordinate onto a side of a torus.
func Wrap(at, side int) int {
	if uint(at) < uint(side) {
		return at
	}
	if at %= side; at < 0 {
		at += side
	}
	return at
}

func word(line []byte, at int) uint64 { return binary.LittleEndian.Uint64(line[at:]) }
