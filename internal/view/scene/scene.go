// Package scene gives pictures and the terminal one way to step and to look at
// either a torus or the plane.
package scene

import (
	"context"
	"image"

	"github.com/lifebatch/lifebatch/internal/grid/plane"
)

// A Scene is cells that can be stepped and drawn. A torus's are counted from its
// top left, and the plane's have Golly's coordinates.
type Scene interface {
	// Bounds returns every cell that there is.
	Bounds() image.Rectangle
	// Wraps reports whether a region may lie across the edges.
	Wraps() bool
	// CheckRegion reports why a region cannot be shown.
	CheckRegion(region image.Rectangle) error
	// Names describes the grid and the rule, for a status line.
	Names() (grid, rule string)

	Generation() int64
	Population() plane.Count
	// Box returns the least region that holds every live cell.
	Box() image.Rectangle
	// Shade is as [raster.Shade].
	Shade(region image.Rectangle, block image.Point) *image.Alpha
	// FreeMemory returns the bytes that are left for pictures.
	FreeMemory() int64

	// Start makes the engine, unless that has been done. The methods below need it.
	Start() error
	// Run steps to a generation. After an error the scene is at an earlier one.
	Run(ctx context.Context, to int64) error
	// Reached returns the generation during a Run, to any goroutine.
	Reached() int64
	// Remember returns a function that takes the scene back to the present generation.
	Remember() (restore func(), err error)

	// Close releases the engine, if there is one.
	Close()
}

// Confine moves a region back within the bounds, unless the scene wraps.
func Confine(s Scene, region image.Rectangle) image.Rectangle {
	if s.Wraps() {
		return region
	}
	first, last := s.Bounds().Min, s.Bounds().Max.Sub(region.Size())
	corner := image.Pt(min(max(region.Min.X, first.X), last.X), min(max(region.Min.Y, first.Y), last.Y))
	return region.Add(corner.Sub(region.Min))
}
