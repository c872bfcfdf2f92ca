package diff

import (
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io"

	"github.com/lifebatch/lifebatch/internal/store/gridfile"
	"github.com/lifebatch/lifebatch/internal/view/raster"
)

const (
	longestSide = 1024 // in pixels
	largestMark = 32
	leastGapped = 4 // the side from which marks are set apart
)

// These index the palette. A dot with both kinds of difference has onlyA + onlyB.
const (
	dead = iota
	onlyA
	onlyB
	eachHasSome
	alive
)

// The orange and the blue stay apart for the colour-blind.
var palette = color.Palette{
	dead:        color.RGBA{0xff, 0xff, 0xff, 0xff},
	onlyA:       color.RGBA{0xd5, 0x5e, 0x00, 0xff},
	onlyB:       color.RGBA{0x00, 0x72, 0xb2, 0xff},
	eachHasSome: color.RGBA{0x20, 0x20, 0x20, 0xff},
	alive:       color.RGBA{0xcc, 0xcc, 0xcc, 0xff},
}

// A Picture shows the differences in colour, among the common cells in grey.
type Picture struct {
	region image.Rectangle
	scale  raster.Scale
	dots   *image.Paletted // one for each cell, or for each block of a reduced picture
}

// newPicture draws the first grid in grey.
func newPicture(region image.Rectangle, a gridfile.Grid) *Picture {
	p := &Picture{region: region, scale: raster.Fit(region.Size(), image.Pt(longestSide, longestSide))}
	p.scale.Dots = min(p.scale.Dots, largestMark)
	shades := p.shade(a)
	p.dots = image.NewPaletted(shades.Rect, palette)
	for i, shade := range shades.Pix {
		if shade > 0 {
			p.dots.Pix[i] = alive
		}
	}
	return p
}

func (p *Picture) shade(g gridfile.Grid) *image.Alpha {
	if g.Torus != nil {
		return raster.Shade(g.Torus, p.region, p.scale.Block())
	}
	return raster.ShadePlane(g.Plane, p.region, p.scale.Block())
}

// mark takes the cells that each grid alone has.
func (p *Picture) mark(a, b gridfile.Grid) {
	inA, inB := p.shade(a).Pix, p.shade(b).Pix
	var marked []int
	for i := range p.dots.Pix {
		if colour := min(inA[i], 1)*onlyA + min(inB[i], 1)*onlyB; colour != dead {
			p.dots.Pix[i], marked = colour, append(marked, i)
		}
	}
	// In a reduced picture, a few lone pixels would be hard to see, so they are enlarged.
	const few, radius = 1000, 3
	if p.scale.Cells == 1 || len(marked) > few {
		return
	}
	for _, i := range marked {
		dot := image.Pt(i%p.dots.Stride, i/p.dots.Stride)
		for y := dot.Y - radius; y <= dot.Y+radius; y++ {
			for x := dot.X - radius; x <= dot.X+radius; x++ {
				if under := p.dots.ColorIndexAt(x, y); under == dead || under == alive {
					p.dots.SetColorIndex(x, y, p.dots.Pix[i])
				}
			}
		}
	}
}

// Encode writes the picture as a PNG.
func (p *Picture) Encode(w io.Writer) error {
	side, mark := p.scale.Dots, p.scale.Dots
	if side >= leastGapped {
		mark--
	}
	enlarged := image.NewPaletted(image.Rectangle{Max: p.dots.Rect.Max.Mul(side)}, palette)
	for y := range enlarged.Rect.Dy() {
		for x := range enlarged.Rect.Dx() {
			if x%side < mark && y%side < mark {
				enlarged.SetColorIndex(x, y, p.dots.ColorIndexAt(x/side, y/side))
			}
		}
	}
	return png.Encode(w, enlarged)
}

// String tells what the picture shows.
func (p *Picture) String() string {
	return fmt.Sprintf("region %d,%d,%dx%d at scale %v; orange is alive in the first alone, and blue in the second",
		p.region.Min.X, p.region.Min.Y, p.region.Dx(), p.region.Dy(), p.scale)
}
