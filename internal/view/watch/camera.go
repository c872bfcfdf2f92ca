package watch

import (
	"fmt"
	"image"

	"github.com/lifebatch/lifebatch/internal/view/raster"
	"github.com/lifebatch/lifebatch/tile"
)

// closest is the most that a cell is enlarged.
const closest = 16

// A camera decides which cells are shown, and at what scale.
type camera struct {
	lens
	torus  *tile.Torus
	live   *raster.Tracker
	home   image.Rectangle // what a fitted camera shows
	follow bool            // whether home grows to hold every live cell
	centre image.Point

	panned, zoomed bool // whether the user has chosen the centre, and the scale
}

func newCamera(t *tile.Torus, options Options) *camera {
	c := &camera{
		lens:   lens{options.Style, options.Scale},
		torus:  t,
		live:   raster.Track(t),
		home:   options.Region,
		follow: options.Follow,
		zoomed: options.Scale != raster.Scale{},
	}
	if c.home.Empty() {
		c.home = raster.Whole(t)
	}
	return c
}

// focus settles whatever the user has not chosen, for a room of characters.
func (c *camera) focus(room image.Point) {
	if !c.panned {
		if c.follow {
			c.home = c.home.Union(c.live.Box())
		}
		c.centre = raster.Centre(c.home)
	}
	if !c.zoomed {
		c.lens = fittedLens(c.style, c.home.Size(), room)
	}
}

// view returns the cells that fill the room. None is shown twice.
func (c *camera) view(room image.Point) image.Rectangle {
	size := c.cells(room)
	return raster.Centred(c.centre, image.Pt(min(size.X, c.torus.Width()), min(size.Y, c.torus.Height())))
}

// pan moves by an eighth of the view. It moves by whole dots, so that the
// picture shifts without changing.
func (c *camera) pan(direction, room image.Point) {
	block, _ := c.ratio()
	stride := times(raster.Blocks(c.view(room).Size(), block.Mul(8)), block)
	c.centre = c.centre.Add(times(direction, stride)).Mod(raster.Whole(c.torus))
	c.panned = true
}

func (c *camera) zoomIn() {
	if c.scale.Cells > 1 {
		c.scale.Cells = (c.scale.Cells + 1) / 2
	} else {
		c.scale.Dots = min(c.scale.Dots*2, closest)
	}
	c.zoomed = true
}

// zoomOut stops once the whole torus is in view.
func (c *camera) zoomOut(room image.Point) {
	if c.scale.Dots > 1 {
		c.scale.Dots /= 2
	} else {
		whole := fittedLens(c.style, raster.Whole(c.torus).Size(), room)
		c.scale.Cells = min(c.scale.Cells*2, whole.scale.Cells)
	}
	c.zoomed = true
}

func (c *camera) fit() { c.panned, c.zoomed = false, false }

func (c *camera) caption() string {
	return fmt.Sprintf("generation %d  population %d", c.torus.Generation(), c.live.Population())
}
