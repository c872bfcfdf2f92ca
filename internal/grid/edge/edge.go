// Package edge says what lies beyond the edges of a grid. A [Topology] is how they
// are joined. Steppers fill their halos by asking a [Paving] or, where opposite
// edges simply meet, a [Boundary], which is quicker.
package edge

import "encoding/binary"

// A Boundary describes the surroundings of one rank's band, or of a whole grid,
// on a plain torus. Rows count from the top of the band.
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

// Sides is the 64 cells beyond each end of a row, as whole words.
type Sides struct {
	West uint64 // the word before the row's first
	Last uint64 // the row's last word, filled up with what lies beyond its last cell
	East uint64 // the word after that
}

// ReadSides finds the sides of as many rows as there is room for. They are whole
// words, stride bytes apart. Only words with a row's first or last 64 cells are read.
func (b Boundary) ReadSides(to []Sides, lines []byte, stride int) {
	lastAt, used := (b.width-1)/64*8, uint(b.width)%64
	switch {
	case used == 0:
		for i := range to {
			last := word(lines, i*stride+lastAt)
			to[i].West, to[i].Last, to[i].East = last, last, word(lines, i*stride)
		}
	case lastAt > 0:
		for i := range to {
			first, before, last := word(lines, i*stride), word(lines, i*stride+lastAt-8), word(lines, i*stride+lastAt)
			to[i].West, to[i].Last, to[i].East = last<<(-used%64)|before>>used, last|first<<used, first>>(-used%64)
		}
	default: // a row is so short that it comes several times
		for i := range to {
			row := word(lines, i*stride)
			west, east := row<<(64-used), row
			for filled := used; filled < 64; filled *= 2 {
				west, east = west|west>>filled, east|east<<filled
			}
			to[i].West, to[i].Last, to[i].East = west, east, east>>(64-used)
		}
	}
}

// Neighbours returns the ranks that hold the bands above and below a rank's.
func Neighbours(rank, ranks int) (above, below int) {
	return Wrap(rank-1, ranks), Wrap(rank+1, ranks)
}

// Wrap brings any coordinate onto a side of a torus.
func Wrap(at, side int) int {
	if uint(at) < uint(side) {
		return at
	} else if at == side {
		return 0
	} else if at < -side || at > side { // a division is slow
		at %= side
	}
	if at < 0 {
		at += side
	}
	return at
}

func word(line []byte, at int) uint64 { return binary.LittleEndian.Uint64(line[at : at+8]) }
