// Package apgcode reads and writes the names that Catagolue and LifeWiki give to
// objects, and makes Catagolue's soups.
//
// A code is a prefix and a drawing. The drawing is cut into strips of 5 rows, with
// z between them, and each column of a strip is a base-32 digit:
//
//	1   o o o
//	2   . . o
//	4   . o .      xq4_153: a spaceship of period 4
//	    1 5 3
//
// Two empty columns are w, three are x, and 4 to 39 are y and a base-36 digit.
package apgcode

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"

	"github.com/lifebatch/lifebatch/internal/grid/plane"
)

const (
	digits     = "0123456789abcdefghijklmnopqrstuvwxyz"
	stripRows  = 5
	longestGap = 39
)

// LongestDrawing is the most characters that [Encode] draws. A larger object is named by its prefix alone.
const LongestDrawing = 1280

// A Turn is one of the 8 ways to turn or mirror the plane. The zero Turn changes nothing.
type Turn uint8

// Turns is how many there are.
const Turns = 8

// Apply returns where a turn about the origin takes a cell.
func (t Turn) Apply(c plane.Point) plane.Point {
	if t&1 != 0 {
		c.X = -c.X
	}
	if t&2 != 0 {
		c.Y = -c.Y
	}
	if t&4 != 0 {
		c.X, c.Y = c.Y, c.X
	}
	return c
}

// Encode names an object, given the live cells of each generation of its period.
func Encode(phases [][]plane.Point, moves bool) string {
	class, number := "p", len(phases)
	if moves {
		class = "q"
	} else if len(phases) == 1 {
		class, number = "s", len(phases[0])
	}
	drawing, _, _ := Canonical(phases)
	if drawing == "" {
		return "ov_" + class + strconv.Itoa(number)
	}
	return "x" + class + strconv.Itoa(number) + "_" + drawing
}

// Canonical returns the shortest drawing of an object, and of those the first in
// ASCII order, with the phase and the turn that give it. It is empty if all are too long.
func Canonical(phases [][]plane.Point) (drawing string, phase int, turn Turn) {
	var best, text []byte
	var turned []place
	for p, cells := range phases {
		limit := cmp.Or(len(best), LongestDrawing)
		if len(cells) == 0 || len(cells) > stripRows*limit {
			continue
		}
		for t := range Turn(Turns) {
			if turned = inStrips(turned[:0], cells, t, limit); len(turned) == 0 {
				continue
			}
			text = draw(text[:0], turned, limit)
			if len(text) <= limit && (best == nil || cmp.Or(len(text)-len(best), bytes.Compare(text, best)) < 0) {
				best, phase, turn = append(best[:0], text...), p, t
			}
		}
	}
	return string(best), phase, turn
}

// A place is a cell of a drawing. Places sort in the order in which they are drawn.
//
//	bit  63 ... 32   31 ... 3   2 ... 0
//	     strip       column     row in the strip
type place uint64

func (p place) strip() int64  { return int64(p >> 32) }
func (p place) column() int64 { return int64(uint32(p) >> 3) }
func (p place) row() int      { return int(p & 7) }

// inStrips turns cells, moves them to the origin, and sorts them as they are drawn. It
// returns none if they are spread too far for a drawing of the limit's length.
func inStrips(to []place, cells []plane.Point, t Turn, limit int) []place {
	corner := t.Apply(cells[0])
	for _, c := range cells {
		c = t.Apply(c)
		corner = plane.Point{X: min(corner.X, c.X), Y: min(corner.Y, c.Y)}
	}
	for _, c := range cells {
		c = t.Apply(c)
		x, y := uint64(c.X-corner.X), uint64(c.Y-corner.Y)
		if x > longestGap*uint64(limit) || y > stripRows*uint64(limit) {
			return to[:0]
		}
		to = append(to, place(y/stripRows<<32|x<<3|y%stripRows))
	}
	slices.Sort(to)
	return to
}

// draw stops as soon as the text is longer than the limit.
func draw(text []byte, cells []place, limit int) []byte {
	var strip, x int64
	for len(cells) > 0 && len(text) <= limit {
		switch gap := cells[0].column() - x; {
		case cells[0].strip() > strip:
			text, strip, x = append(text, 'z'), strip+1, 0
		case gap > 3:
			gap = min(gap, longestGap)
			text, x = append(text, 'y', digits[gap-4]), x+gap
		case gap > 0:
			text, x = append(text, "0wx"[gap-1]), x+gap
		default:
			column := 0
			for ; len(cells) > 0 && cells[0].column() == x && cells[0].strip() == strip; cells = cells[1:] {
				column |= 1 << cells[0].row()
			}
			text, x = append(text, digits[column]), x+1
		}
	}
	return text
}
