package watch

import (
	"image"
	"slices"
	"strings"
)

// A page is every character of the window. What is put outside it is lost.
type page [][]rune

func newPage(size image.Point) page {
	p := make(page, size.Y)
	for y := range p {
		p[y] = slices.Repeat([]rune{' '}, size.X)
	}
	return p
}

func (p page) put(corner image.Point, lines ...[]rune) {
	for dy, line := range lines {
		if y := corner.Y + dy; 0 <= y && y < len(p) && -len(line) < corner.X && corner.X < len(p[y]) {
			copy(p[y][max(corner.X, 0):], line[max(-corner.X, 0):])
		}
	}
}

// putCentred puts lines of equal length in the middle, in a frame as far as
// there is room for one.
func (p page) putCentred(lines [][]rune) {
	size := image.Pt(len(lines[0]), len(lines))
	corner := image.Pt(len(p[0]), len(p)).Sub(size).Div(2)
	edge := []rune("+" + strings.Repeat("-", size.X) + "+")
	if corner.Y > 0 {
		p.put(corner.Add(image.Pt(-1, -1)), edge)
		p.put(corner.Add(image.Pt(-1, size.Y)), edge)
	}
	if corner.X > 0 {
		side := slices.Repeat([][]rune{{'|'}}, size.Y)
		p.put(corner.Add(image.Pt(-1, 0)), side...)
		p.put(corner.Add(image.Pt(size.X, 0)), side...)
	}
	p.put(corner, lines...)
}
