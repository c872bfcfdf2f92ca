package naive

import (
	"regexp"
	"strconv"
)

// edges is what one of Golly's suffixes says. Index 0 is for the top and bottom
// edges, and 1 for the left and right.
type edges struct {
	letter  string
	twisted [2]bool
	shift   [2]int
}

var suffix = regexp.MustCompile(`^([TPKCS])\d+(\*?)([-+]\d+)?(?:,\d+(\*?)([-+]\d+)?)?$`)

func edgesOf(canonical string) edges {
	parts := suffix.FindStringSubmatch(canonical)
	e := edges{letter: parts[1]}
	for pair := range 2 {
		e.twisted[pair] = parts[2+2*pair] == "*" || e.letter == "C"
		e.shift[pair], _ = strconv.Atoi(parts[3+2*pair]) // 0 if there is none
	}
	return e
}

// fillBorder copies cells into the border, as the diagrams in Golly's help show.
func (b *Board) fillBorder() {
	if b.edges.letter == "P" {
		return // nothing ever writes to the border
	}
	for x := -1; x <= b.width; x++ {
		*b.cell(x, -1), *b.cell(x, b.height) = *b.beyond(x, -1), *b.beyond(x, b.height)
	}
	for y := range b.height {
		*b.cell(-1, y), *b.cell(b.width, y) = *b.beyond(-1, y), *b.beyond(b.width, y)
	}
}

// beyond returns the cell that a place in the border stands for.
func (b *Board) beyond(x, y int) *uint8 {
	insideX, insideY := min(max(x, 0), b.width-1), min(max(y, 0), b.height-1)
	switch corner := x != insideX && y != insideY; {
	case corner && (b.edges.letter == "C" || b.edges.letter == "S"):
		return b.cell(insideX, insideY)
	case b.edges.letter == "S":
		return b.cell(insideY, insideX)
	}
	x, y = b.edges.cross(0, x, b.width, y-insideY), b.edges.cross(1, y, b.height, x-insideX)
	return b.cell((x+b.width)%b.width, (y+b.height)%b.height)
}

// cross returns the position along a pair of edges after a step over one of
// them, in the direction of 1 or -1. With a direction of 0 neither is crossed.
func (e edges) cross(pair, position, length, direction int) int {
	if e.twisted[pair] && direction != 0 {
		return length - 1 - position - e.shift[pair] // the diagrams add the shift, but Golly subtracts it
	}
	return (position + direction*e.shift[pair]) % length
}
