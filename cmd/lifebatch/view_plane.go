package main

import (
	"fmt"
	"image"

	"github.com/lifebatch/lifebatch/internal/grid/frame"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/store/gridfile"
	"github.com/lifebatch/lifebatch/internal/view/scene"
	"github.com/lifebatch/lifebatch/tile"
)

// This file has what render and watch need for a pattern of the plane.

// ownBox returns the cells that show a pattern as it is.
func ownBox(grid gridfile.Grid) image.Rectangle {
	return frame.ToImage(frame.Of(grid.Plane, grid.Frame))
}

// needsTorus reports whether a pattern of the plane can be stepped only on a torus.
// With --plane, the engine refuses the rule instead.
func (v *viewFlags) needsTorus(p plane.Plane) bool { return p.Rule.HasB0() && !v.source.plane }

// torusScene returns the scene of a torus that has some cells of the plane.
func (v *viewFlags) torusScene(p plane.Plane, cells image.Rectangle) (scene.Scene, error) {
	grid, err := frame.ToGrid(p, frame.FromImage(cells))
	if err != nil {
		return nil, fmt.Errorf("%w; --size sets the torus of a pattern", err)
	}
	return scene.OfTorus((*tile.Torus)(grid), v.engine.options), nil
}

// placeRegion returns --region in the plane's coordinates, and the frame from whose top
// left it was counted, if any. The first release counted so, on the torus that it made for
// a pattern, and that reading is kept for every region that lies within such a torus.
func (a *app) placeRegion(v *viewFlags, torus image.Rectangle) (region, countedIn image.Rectangle) {
	region = v.region.cells
	if v.source.plane || !frame.Fits(frame.FromImage(torus)) {
		return region, image.Rectangle{}
	}
	if region.Empty() {
		return region, torus
	}
	region, isWithin := frame.Place(region, torus)
	if !isWithin {
		return region, image.Rectangle{}
	}
	if region != v.region.cells {
		a.notef("--region counts from the top left of the pattern's frame of %dx%d, and so starts at %d,%d on the plane; with --plane it is in the plane's coordinates",
			torus.Dx(), torus.Dy(), region.Min.X, region.Min.Y)
	}
	return region, torus
}
