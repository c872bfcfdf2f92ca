package raster

import (
	"errors"
	"fmt"
	"image"
	"math/bits"
	"regexp"
	"strconv"

	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/edge"
	"github.com/lifebatch/lifebatch/tile"
)

// Whole returns the region that is all of a torus.
func Whole(t *tile.Torus) image.Rectangle { return image.Rect(0, 0, t.Width(), t.Height()) }

// Centred returns the region of a size that has its middle cell at centre.
func Centred(centre, size image.Point) image.Rectangle {
	return image.Rectangle{Max: size}.Add(centre.Sub(size.Div(2)))
}

// Centre returns the middle cell of a region.
func Centre(region image.Rectangle) image.Point { return region.Min.Add(region.Size().Div(2)) }

// Reach returns a box with a margin that nothing in it can cross in so many generations.
// For very many it is too large for a torus, but does not overflow.
func Reach(box image.Rectangle, generations int64) image.Rectangle {
	return box.Inset(-int(min(max(generations, 0), 1<<40, widest/2)) - 1)
}

// Larger returns the greater width and the greater height.
func Larger(a, b image.Point) image.Point { return image.Pt(max(a.X, b.X), max(a.Y, b.Y)) }

// Smaller returns the lesser width and the lesser height.
func Smaller(a, b image.Point) image.Point { return image.Pt(min(a.X, b.X), min(a.Y, b.Y)) }

// widest is more cells than lie across the plane, and leaves room to add two such.
const widest = 3 << (bits.UintSize - 4)

// Times multiplies two sizes, side by side. A product stops short of overflow, but
// is then still wider than the plane.
func Times(a, b image.Point) image.Point {
	times := func(a, b int) int {
		if b > 0 && a > widest/b {
			return widest
		}
		return a * b
	}
	return image.Pt(times(a.X, b.X), times(a.Y, b.Y))
}

var regionForm = regexp.MustCompile(`^\s*(-?\d+)\s*,\s*(-?\d+)\s*,\s*(\d+)\s*[,xX]\s*(\d+)\s*$`)

// ParseRegion reads "X,Y,W,H" or "X,Y,WxH".
func ParseRegion(text string) (image.Rectangle, error) {
	match := regionForm.FindStringSubmatch(text)
	if match == nil {
		return image.Rectangle{}, errors.New("want X,Y,WxH: the column and row of the top left cell, then the size, as in 100,50,640x480")
	}
	var numbers [4]int
	for i, digits := range match[1:] {
		number, err := strconv.Atoi(digits)
		if err != nil || number < -widest || number > widest {
			return image.Rectangle{}, fmt.Errorf("%s is larger than any grid, and than the plane", digits)
		}
		numbers[i] = number
	}
	region := image.Rect(0, 0, numbers[2], numbers[3]).Add(image.Pt(numbers[0], numbers[1]))
	if region.Empty() {
		return image.Rectangle{}, errors.New("the width and the height must be at least 1")
	}
	return region, nil
}

// CheckRegion reports why a region cannot be taken from a torus. A negative
// corner counts from the far edge.
func CheckRegion(t *tile.Torus, region image.Rectangle) error {
	return (*cells.Grid)(t).Topology().CheckRegion(Whole(t).Max, "the region", region)
}

// Wraps reports whether a region may lie across the edges, as on a plain torus alone.
func Wraps(t *tile.Torus) bool { return (*cells.Grid)(t).Topology() == edge.Plain }
