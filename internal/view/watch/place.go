package watch

import (
	"image"

	"github.com/lifebatch/lifebatch/internal/view/raster"
)

// largestStandIn keeps the torus small enough to start at once.
var largestStandIn = image.Pt(16384, 16384)

// Opening returns the cells to show at first: a window's worth, round a pattern's own box.
func Opening(box image.Rectangle, window image.Point) image.Rectangle {
	return raster.Centred(raster.Centre(box), raster.Larger(box.Size(), window))
}

// Frame returns the cells of a torus for a pattern's own box: one that fills a window
// of that many cells and leaves the pattern some room. If the generations are few, it
// acts as the infinite plane for that long.
func Frame(box image.Rectangle, window image.Point, generations int64) (torus image.Rectangle, actsAsPlane bool) {
	size := raster.Reach(box, generations).Size()
	roomy := box.Size().Add(box.Size().Div(2)).Add(image.Pt(4, 4))
	if actsAsPlane = fits(size, raster.Larger(largestStandIn, roomy)); !actsAsPlane {
		size = roomy
	}
	return raster.Centred(raster.Centre(box), raster.Larger(size, window)), actsAsPlane
}
