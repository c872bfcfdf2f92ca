package raster

import (
	"errors"
	"fmt"
	"image"
	"regexp"
	"strconv"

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

// LiveBox is [Tracker.Box] for a single look.
func LiveBox(t *tile.Torus) image.Rectangle { return Track(t).Box() }

var regionForm = regexp.MustCompile(`^\s*(-?\d+)\s*,\s*(-?\d+)\s*,\s*(\d+)\s*[,xX]\s*(\d+)\s*$`)

// ParseRegion reads "X,Y,W,H" or "X,Y,WxH".
func ParseRegion(text string) (image.Rectangle, error) {
	match := regionForm.FindStringSubmatch(text)
	if match == nil {
		return image.Rectangle{}, errors.New("want X,Y,WxH: the column and row of the top left cell, then the size, as in 100,50,640x480")
	}
	var numbers [4]int
	for i, digits := range match[1:] {
		number, err := strconv.ParseInt(digits, 10, 32)
		if err != nil {
			return image.Rectangle{}, fmt.Errorf("%s is larger than any torus", digits)
		}
		numbers[i] = int(number)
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
	width, height := t.Width(), t.Height()
	if region.Dx() > width || region.Dy() > height {
		return fmt.Errorf("the region of %dx%d is larger than the torus of %dx%d", region.Dx(), region.Dy(), width, height)
	}
	if !region.Min.In(image.Rect(-width, -height, width, height)) {
		return fmt.Errorf("the region starts at %d,%d, outside the torus of %dx%d", region.Min.X, region.Min.Y, width, height)
	}
	return nil
}
