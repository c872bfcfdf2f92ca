package raster

import (
	"errors"
	"fmt"
	"image"
	"strconv"
	"strings"
)

// A Scale says that Dots dots stand for Cells cells, along each side. One of
// the two is 1: whole ratios keep moiré out of the picture.
type Scale struct{ Dots, Cells int }

// OneToOne is the scale of a dot for each cell.
var OneToOne = Scale{1, 1}

// Fit returns the largest scale at which an area of cells fits in a room of dots.
func Fit(area, room image.Point) Scale {
	if dots := min(room.X/area.X, room.Y/area.Y); dots > 0 {
		return Scale{dots, 1}
	}
	cells := Blocks(area, room)
	return Scale{1, max(cells.X, cells.Y)}
}

// Apply returns the dots that an area of cells takes.
func (s Scale) Apply(area image.Point) image.Point {
	return Times(Blocks(area, s.Block()), image.Pt(s.Dots, s.Dots))
}

// Block returns the cells that share a dot.
func (s Scale) Block() image.Point { return image.Pt(s.Cells, s.Cells) }

// String returns the scale as [ParseScale] reads it.
func (s Scale) String() string {
	if s.Cells > 1 {
		return fmt.Sprintf("1/%d", s.Cells)
	}
	return strconv.Itoa(s.Dots)
}

// ParseScale reads "8", which enlarges, or "1/8", which reduces.
func ParseScale(text string) (Scale, error) {
	digits, reduces := strings.CutPrefix(strings.TrimSpace(text), "1/")
	factor, err := strconv.Atoi(digits)
	switch {
	case err != nil || factor < 1 || factor > widest:
		return Scale{}, errors.New("want a whole number to enlarge, such as 8, or a fraction to reduce, such as 1/8")
	case reduces:
		return Scale{1, factor}, nil
	}
	return Scale{factor, 1}, nil
}
