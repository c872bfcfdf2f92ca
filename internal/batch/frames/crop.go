package frames

import (
	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/base/memory"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/frame"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/store/gridfile"
	"github.com/lifebatch/lifebatch/tile"
)

// A cropper cuts the same rectangle from each generation.
type cropper struct {
	cells  plane.Rect
	window *cells.Grid // for a part of a torus; made when it is first needed
}

// crop returns a grid that is good until the next call.
func (c *cropper) crop(whole gridfile.Grid) (part gridfile.Grid, err error) {
	if whole.Torus == nil {
		part.Frame = c.cells
		part.Plane, err = whole.Plane.Crop(c.cells)
		return part, err
	}
	grid, area := (*cells.Grid)(whole.Torus), frame.ToImage(c.cells)
	if c.cells == (plane.Rect{Width: int64(grid.Width()), Height: int64(grid.Height())}) {
		return whole, nil
	}
	if c.window == nil {
		if grid.Footprint()+cells.Footprint(area.Dx(), area.Dy()) > memory.Limit() {
			return part, exit.Inputf("--region needs a copy of its cells, and there is no memory for one beside the grid; choose a smaller region, or leave it out")
		}
		if c.window, err = cells.NewWhole(area.Dx(), area.Dy()); err != nil {
			return part, err
		}
	}
	rows := c.window.Lines(0, area.Dy())
	clear(rows)
	grid.Gather(rows, c.window.Stride(), area.Min, area)
	c.window.SetRule(grid.Rule())
	c.window.SetGeneration(grid.Generation())
	return gridfile.Grid{Torus: (*tile.Torus)(c.window)}, nil
}
