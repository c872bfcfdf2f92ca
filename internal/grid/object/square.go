package object

import (
	"math/bits"

	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/grid/rule"
)

const side = plane.SquareSide

// A squareRule steps 64 cells at once by their counts of neighbours, and looks up
// only those whose count does not decide them.
type squareRule struct {
	table  rule.Table
	counts []countRule // those with which a cell can be alive next
}

// A countRule is for one count of neighbours. Each word is all ones, or zero.
type countRule struct {
	lacks   [4]uint64 // the count lacks this bit
	can     [2]uint64 // a dead cell, or a live one, can be alive next
	depends uint64    // on where the neighbours are
}

func squareRuleOf(table rule.Table) (r squareRule) {
	var can, cannot [9][2]uint64
	for n := range rule.Neighbourhood(rule.Neighbourhoods) {
		if state := n / rule.Centre % 2; table.Next(n) {
			can[n.Neighbours()][state] = ^uint64(0)
		} else {
			cannot[n.Neighbours()][state] = ^uint64(0)
		}
	}
	for count, can := range can {
		c := countRule{can: can, depends: can[0]&cannot[count][0] | can[1]&cannot[count][1]}
		for bit := range c.lacks {
			c.lacks[bit] = uint64(count>>bit&1) - 1
		}
		if can != [2]uint64{} {
			r.counts = append(r.counts, c)
		}
	}
	r.table = table
	return r
}

// A shiftedRow has, in bit x, the cell x and the cells on either side of it.
type shiftedRow struct{ west, own, east uint64 }

func shifted(squares *[3]*plane.Square, y int) shiftedRow {
	own := squares[1][y]
	return shiftedRow{own<<1 | squares[0][y]>>63, own, own>>1 | squares[2][y]<<63}
}

func (r shiftedRow) three(x int) rule.Neighbourhood {
	return rule.Neighbourhood(r.west>>x&1<<2 | r.own>>x&1<<1 | r.east>>x&1)
}

// step writes the next generation of the middle one of nine squares.
func (r *squareRule) step(next *plane.Square, squares *[3][3]*plane.Square) {
	above, own := shifted(&squares[0], side-1), shifted(&squares[1], 0)
	for y := range side {
		var below shiftedRow
		if y+1 < side {
			below = shifted(&squares[1], y+1)
		} else {
			below = shifted(&squares[2], 0)
		}
		next[y] = 0
		if above.west|above.own|above.east|own.west|own.own|own.east|below.west|below.own|below.east != 0 {
			next[y] = r.stepRow(above, own, below)
		}
		above, own = own, below
	}
}

func (r *squareRule) stepRow(above, own, below shiftedRow) (next uint64) {
	above1, above2 := addBits(above.west, above.own, above.east)
	below1, below2 := addBits(below.west, below.own, below.east)
	ones, carry := addBits(above1, below1, own.west^own.east)
	pairs, quads := addBits(above2, below2, own.west&own.east)
	twos, fours, eights := pairs^carry, quads^pairs&carry, quads&pairs&carry

	var unsure uint64
	for i := range r.counts {
		c := &r.counts[i]
		cells := (ones ^ c.lacks[0]) & (twos ^ c.lacks[1]) & (fours ^ c.lacks[2]) & (eights ^ c.lacks[3])
		cells &= c.can[0]&^own.own | c.can[1]&own.own
		next, unsure = next|cells, unsure|cells&c.depends
	}
	for ; unsure != 0; unsure &= unsure - 1 {
		if x := bits.TrailingZeros64(unsure); !r.table.Next(above.three(x)<<6 | own.three(x)<<3 | below.three(x)) {
			next &^= 1 << x
		}
	}
	return next
}

// addBits is 64 full adders.
func addBits(a, b, c uint64) (low, high uint64) { return a ^ b ^ c, a&b | (a^b)&c }
