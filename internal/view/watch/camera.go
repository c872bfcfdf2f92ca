package watch

import (
	"fmt"
	"image"

	"github.com/lifebatch/lifebatch/internal/view/raster"
	"github.com/lifebatch/lifebatch/internal/view/scene"
)

// maxZoom is the most that a cell is enlarged.
const maxZoom = 16

// A camera decides which cells are shown, and at what scale.
type camera struct {
	projection
	scene   scene.Scene
	subject image.Rectangle // what a fitted camera shows
	follow  bool            // whether subject grows to hold every live cell
	centre  image.Point

	panned, zoomed bool // whether the user has chosen the centre, and the scale
}

func newCamera(s scene.Scene, options Options) *camera {
	c := &camera{
		projection: projection{options.Style, options.Scale},
		scene:      s,
		subject:    options.Region,
		follow:     options.Follow,
		zoomed:     options.Scale != raster.Scale{},
	}
	if c.subject.Empty() {
		c.subject = s.Bounds()
	} else if corner := c.subject.Min; !s.Wraps() && s.Bounds().Min == (image.Point{}) {
		// On a grid, a negative corner counts from the far edge.
		c.subject = c.subject.Add(corner.Mod(s.Bounds()).Sub(corner))
	}
	return c
}

// focus centres and fits the subject in room, which is a size in characters,
// except where the user has panned or zoomed.
func (c *camera) focus(room image.Point) {
	if !c.panned {
		if c.follow {
			c.subject = c.subject.Union(c.scene.Box())
		}
		c.centre = raster.Centre(c.subject)
	}
	if !c.zoomed {
		c.projection = fittedProjection(c.style, c.subject.Size(), room)
	}
}

// view returns the cells that fill the room. None is shown twice.
func (c *camera) view(room image.Point) image.Rectangle {
	return scene.Confine(c.scene, raster.Centred(c.centre, raster.Smaller(c.cells(room), c.scene.Bounds().Size())))
}

// pan moves by an eighth of the view. It moves by whole dots, so that the
// picture shifts without changing.
func (c *camera) pan(direction, room image.Point) {
	block, _ := c.ratio()
	view := c.view(room)
	stride := raster.Times(raster.Blocks(view.Size(), raster.Times(block, image.Pt(8, 8))), block)
	c.centre = raster.Centre(scene.Confine(c.scene, view.Add(raster.Times(direction, stride)))).Mod(c.scene.Bounds())
	c.panned = true
}

func (c *camera) zoomIn() {
	if c.scale.Cells > 1 {
		c.scale.Cells = (c.scale.Cells + 1) / 2
	} else {
		c.scale.Dots = min(c.scale.Dots*2, maxZoom)
	}
	c.zoomed = true
}

// zoomOut stops once the whole scene is in view.
func (c *camera) zoomOut(room image.Point) {
	if c.scale.Dots > 1 {
		c.scale.Dots /= 2
	} else {
		whole := fittedProjection(c.style, c.scene.Bounds().Size(), room)
		c.scale.Cells = min(c.scale.Cells*2, whole.scale.Cells)
	}
	c.zoomed = true
}

func (c *camera) fit() { c.panned, c.zoomed = false, false }

func (c *camera) caption() string {
	return fmt.Sprintf("generation %d  population %v", c.scene.Generation(), c.scene.Population())
}
