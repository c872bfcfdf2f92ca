package watch

import (
	"image"

	"github.com/lifebatch/lifebatch/internal/view/raster"
	"github.com/lifebatch/lifebatch/tile"
)

// largestPlane keeps the torus small enough to start at once.
var largestPlane = image.Pt(16384, 16384)

// A Placement is a pattern on a torus that was chosen for it.
type Placement struct {
	Torus *tile.Torus
	Start image.Rectangle // the cells to show at first
	Plane bool            // whether nothing can wrap by the last generation
}

// Place puts a pattern's own box on a torus that fills a window of that many
// cells and leaves the pattern some room. If generation to is not far off, the
// torus acts as the infinite plane until then.
func Place(box *tile.Torus, window image.Point, to int64) (Placement, error) {
	own, size := raster.Whole(box).Size(), raster.PlaneSize(box, to)
	roomy := own.Add(own.Div(2)).Add(image.Pt(4, 4))
	plane := fits(size, larger(largestPlane, roomy))
	if !plane {
		size = roomy
	}
	t, err := raster.Embed(box, larger(size, window))
	if err != nil {
		return Placement{}, err
	}
	return Placement{t, raster.Centred(raster.Centre(raster.Whole(t)), larger(own, window)), plane}, nil
}

func larger(a, b image.Point) image.Point { return image.Pt(max(a.X, b.X), max(a.Y, b.Y)) }
