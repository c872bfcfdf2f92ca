package render

import (
	"image"
	"image/color"

	"github.com/lifebatch/lifebatch/internal/view/raster"
)

// draw pictures the shades of a region.
func draw(shades *image.Alpha, scale raster.Scale) *image.Paletted {
	if scale.Cells > 1 {
		return drawDensity(shades)
	}
	return drawMarks(shades, scale.Dots)
}

// The indices of markPalette.
const (
	paper = iota
	ink
	ruling
)

var (
	paperColour = color.RGBA{0xff, 0xff, 0xff, 0xff}
	inkColour   = color.RGBA{0x0b, 0x13, 0x2b, 0xff}
	markPalette = color.Palette{paper: paperColour, ink: inkColour, ruling: color.RGBA{0xe9, 0xee, 0xf3, 0xff}}
)

// drawMarks gives each cell a square with that many pixels a side.
func drawMarks(cells *image.Alpha, side int) *image.Paletted {
	const leastWithGap, leastWithRuling = 4, 8
	picture := image.NewPaletted(image.Rectangle{Max: cells.Rect.Max.Mul(side)}, markPalette)
	mark, gap := side, uint8(paper)
	if side >= leastWithGap {
		mark--
	}
	if side >= leastWithRuling {
		gap = ruling
	}
	line := func(y int) []uint8 { return picture.Pix[y*picture.Stride:][:picture.Stride] }
	for y := range cells.Rect.Dy() {
		first := line(y * side)
		for x, shade := range cells.Pix[y*cells.Stride:][:cells.Stride] {
			square := first[x*side:][:side]
			if shade > 0 {
				fill(square[:mark], ink)
			}
			fill(square[mark:], gap)
		}
		for dy := 1; dy < mark; dy++ {
			copy(line(y*side+dy), first)
		}
		if mark < side {
			fill(line(y*side+mark), gap)
		}
	}
	return picture
}

func fill(pixels []uint8, index uint8) {
	for i := range pixels {
		pixels[i] = index
	}
}

// drawDensity colours the shades in place.
func drawDensity(shades *image.Alpha) *image.Paletted {
	const specks = 1.0 / 1000
	if raster.Emphasise(shades) < specks {
		addGlow(shades)
	}
	return &image.Paletted{Pix: shades.Pix, Stride: shades.Stride, Rect: shades.Rect, Palette: densityPalette}
}

// glow is a shade that no density has.
const glow = raster.Faintest - 1

// addGlow puts a pale disc behind each live pixel, which alone would pass for
// dust on the screen.
func addGlow(shades *image.Alpha) {
	const radius = 5
	for i, shade := range shades.Pix {
		if shade < raster.Faintest {
			continue
		}
		for dy := -radius; dy <= radius; dy++ {
			for dx := -radius; dx <= radius; dx++ {
				x, y := i%shades.Stride+dx, i/shades.Stride+dy
				if dx*dx+dy*dy <= radius*(radius+1) && shades.AlphaAt(x, y).A == 0 {
					shades.SetAlpha(x, y, color.Alpha{A: glow})
				}
			}
		}
	}
}

// densityPalette darkens all the way, so it survives printing in grey. It
// changes fastest over the low densities, where Life spends its time.
var densityPalette = func() color.Palette {
	stops := []struct {
		shade  int
		colour color.RGBA
	}{
		{0, paperColour},
		{raster.Faintest, color.RGBA{0xcf, 0xe8, 0xe4, 0xff}},
		{68, color.RGBA{0xa3, 0xd5, 0xd3, 0xff}},
		{105, color.RGBA{0x3f, 0x96, 0xc0, 0xff}},
		{190, color.RGBA{0x25, 0x4a, 0x91, 0xff}},
		{raster.Full, inkColour},
	}
	palette := color.Palette{paperColour}
	for i, to := range stops[1:] {
		from := stops[i]
		steps := to.shade - from.shade
		for step := 1; step <= steps; step++ {
			mix := func(a, b uint8) uint8 { return uint8((int(a)*(steps-step) + int(b)*step) / steps) }
			a, b := from.colour, to.colour
			palette = append(palette, color.RGBA{mix(a.R, b.R), mix(a.G, b.G), mix(a.B, b.B), 0xff})
		}
	}
	return palette
}()
