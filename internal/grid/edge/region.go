package edge

import (
	"fmt"
	"image"
)

// CheckRegion reports why a grid of some size has no such rectangle, which it calls by a
// name such as "the region". A negative corner counts from the far edge.
func (t Topology) CheckRegion(size image.Point, name string, region image.Rectangle) error {
	whole, grid := image.Rectangle{Max: size}, fmt.Sprintf("the %v of %dx%d", t, size.X, size.Y)
	if t == Dead {
		grid = fmt.Sprintf("the %dx%d %v", size.X, size.Y, t)
	}
	switch {
	case region.Dx() > size.X || region.Dy() > size.Y:
		return fmt.Errorf("%s of %dx%d is larger than %s", name, region.Dx(), region.Dy(), grid)
	case !region.Min.In(image.Rectangle{size.Mul(-1), size}):
		return fmt.Errorf("%s starts at %d,%d, outside %s", name, region.Min.X, region.Min.Y, grid)
	case t != Plain && !region.Add(region.Min.Mod(whole).Sub(region.Min)).In(whole):
		return fmt.Errorf("%s lies over an edge of %s; only on a plain torus may it cross one", name, grid)
	}
	return nil
}
