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
	digits      = "0123456789abcdefghijklmnopqrstuvwxyz"
	stripRows   = 5
	longestGap  = 39
	longestText = 1280 // of a drawing; a larger object is named by its prefix alone
)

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
	var turned []plane.Point
	for p, cells := range phases {
		limit := cmp.Or(len(best), longestText)
		if len(cells) == 0 || len(cells) > stripRows*limit {
			continue
		}
		for t := range Turn(Turns) {
			turned = inStrips(turned[:0], cells, t)
			text = draw(text[:0], turned, limit)
			if len(text) <= limit && (best == nil || cmp.Or(len(text)-len(best), bytes.Compare(text, best)) < 0) {
				best, phase, turn = append(best[:0], text...), p, t
			}
		}
	}
	return string(best), phase, turn
}

// inStrips turns cells, moves them to the origin, and sorts them as they are drawn.
func inStrips(to, cells []plane.Point, t Turn) []plane.Point {
	corner := t.Apply(cells[0])
	for _, c := range cells {
		c = t.Apply(c)
		to, corner = append(to, c), plane.Point{X: min(corner.X, c.X), Y: min(corner.Y, c.Y)}
	}
	for i, c := range to {
		to[i] = plane.Point{X: c.X - corner.X, Y: c.Y - corner.Y}
	}
	slices.SortFunc(to, func(a, b plane.Point) int {
		return cmp.Or(cmp.Compare(a.Y/stripRows, b.Y/stripRows), cmp.Compare(a.X, b.X))
	})
	return to
}

// draw stops as soon as the text is longer than the limit.
func draw(text []byte, cells []plane.Point, limit int) []byte {
	var strip, x int64
	for len(cells) > 0 && len(text) <= limit {
		switch gap := cells[0].X - x; {
		case cells[0].Y/stripRows > strip:
			text, strip, x = append(text, 'z'), strip+1, 0
		case gap > 3:
			gap = min(gap, longestGap)
			text, x = append(text, 'y', digits[gap-4]), x+gap
		case gap > 0:
			text, x = append(text, "0wx"[gap-1]), x+gap
		default:
			column := 0
			for ; len(cells) > 0 && cells[0].X == x && cells[0].Y/stripRows == strip; cells = cells[1:] {
				column |= 1 << (cells[0].Y % stripRows)
			}
			text, x = append(text, digits[column]), x+1
		}
	}
	return text
}
