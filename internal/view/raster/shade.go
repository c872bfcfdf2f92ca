// Package raster turns a region of a torus or of the plane into dots, for pictures
// and for the terminal.
//
// A region is an [image.Rectangle] of cells. It may lie across a plain torus's
// edges, but is no larger than the torus.
package raster

import (
	"image"
	"math"

	"github.com/lifebatch/lifebatch/tile"
)

const (
	// Faintest is the least shade of a dot with a live cell in it.
	Faintest = 32
	// Full is the shade of a dot whose cells are all alive.
	Full = 255
)

// Shade gives a dot to each block of cells in a region. An empty block has
// shade 0. The others go from Faintest to Full by the square root of their
// density, which leaves room to tell 3% ash from a 10% active region from a 50% soup.
func Shade(t *tile.Torus, region image.Rectangle, block image.Point) *image.Alpha {
	return shade(t, region, block, anyRow)
}

func shade(t *tile.Torus, region image.Rectangle, block image.Point, mayLive func(y int) bool) *image.Alpha {
	shades := image.NewAlpha(image.Rectangle{Max: Blocks(region.Size(), block)})
	countBlocks(t, region, block, mayLive, func(y int, live []int64) {
		height := min(block.Y, region.Dy()-y*block.Y)
		dots := shades.Pix[y*shades.Stride:]
		for x, count := range live {
			if count > 0 {
				width := min(block.X, region.Dx()-x*block.X)
				dots[x] = shadeOf(float64(count) / float64(width*height))
			}
		}
	})
	return shades
}

func shadeOf(density float64) uint8 { return Faintest + uint8((Full-Faintest)*math.Sqrt(density)) }

// Emphasise darkens the dots of a nearly empty picture, so that a few gliders
// on a huge torus are seen. It has no effect while a tenth of the dots hold
// life, and sets in by degrees, so an animation does not flash. It returns the
// share of the dots that hold life.
func Emphasise(shades *image.Alpha) (occupied float64) {
	count := 0
	for _, shade := range shades.Pix {
		if shade > 0 {
			count++
		}
	}
	occupied = float64(count) / float64(len(shades.Pix))

	const crowded, deserted, strongest = 0.1, 0.001, 0.75
	rarity := math.Log(crowded/occupied) / math.Log(crowded/deserted)
	if boost := strongest * min(rarity, 1); boost > 0 {
		for i, shade := range shades.Pix {
			if shade > 0 {
				shades.Pix[i] += uint8(boost * float64(Full-shade))
			}
		}
	}
	return occupied
}

// Blocks returns how many blocks cover an area, across and down.
func Blocks(area, block image.Point) image.Point {
	return image.Pt((area.X-1)/block.X+1, (area.Y-1)/block.Y+1)
}
