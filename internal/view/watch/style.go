package watch

import (
	"errors"
	"image"
	"sort"
	"strings"

	"github.com/lifebatch/lifebatch/internal/view/raster"
	"github.com/lifebatch/lifebatch/internal/view/scene"
)

// A Style is a way to draw cells with characters.
type Style int

const (
	Stars   Style = iota // a cell to a character
	Blocks               // two cells, one above the other
	Braille              // eight cells, two across and four down
)

// A charset is the characters of a style.
type charset struct {
	name   string
	dots   image.Point // in one character
	bits   []uint8     // each dot's part in an index of glyphs, row by row
	glyphs []rune
	// ramp shows density when zoomed out, from faint to full. Without one, the
	// dots are dithered.
	ramp []rune
}

var charsets = []charset{
	Stars:   {"stars", image.Pt(1, 1), []uint8{1}, []rune(" *"), []rune(".:+**##")},
	Blocks:  {"blocks", image.Pt(1, 2), []uint8{1, 2}, []rune(" ▀▄█"), []rune("░░▒▒▓▓█")},
	Braille: {"braille", image.Pt(2, 4), []uint8{1, 8, 2, 16, 4, 32, 64, 128}, brailleGlyphs(), nil},
}

func brailleGlyphs() []rune {
	glyphs := []rune{' '}
	for glyph := '\u2801'; glyph <= '\u28ff'; glyph++ {
		glyphs = append(glyphs, glyph)
	}
	return glyphs
}

// ParseStyle returns the style of a name.
func ParseStyle(name string) (Style, error) {
	for style, a := range charsets {
		if strings.EqualFold(name, a.name) {
			return Style(style), nil
		}
	}
	return 0, errors.New("want stars, blocks or braille")
}

func (s Style) String() string { return charsets[s].name }

func (s Style) next() Style { return (s + 1) % Style(len(charsets)) }

// A projection is a style at a scale.
type projection struct {
	style Style
	scale raster.Scale
}

// fittedProjection returns the least reduction at which an area of cells fits in
// room, which is a size in characters.
func fittedProjection(style Style, area, room image.Point) projection {
	reduced := func(i int) projection { return projection{style, raster.Scale{Dots: 1, Cells: i + 1}} }
	return reduced(sort.Search(2*max(area.X, area.Y), func(i int) bool { return fits(reduced(i).characters(area), room) }))
}

func fits(size, room image.Point) bool { return size.X <= room.X && size.Y <= room.Y }

// ratio returns the cells that share a dot, and the dots that repeat a cell.
// A star is twice as tall as it is wide, which any scale but 1 makes up for.
func (l projection) ratio() (block, repeat image.Point) {
	block, repeat = l.scale.Block(), image.Pt(l.scale.Dots, l.scale.Dots)
	if l.style == Stars {
		block.X, repeat.Y = (block.X+1)/2, (repeat.Y+1)/2
	}
	return block, repeat
}

// characters returns the room that an area of cells takes.
func (l projection) characters(area image.Point) image.Point {
	block, repeat := l.ratio()
	return raster.Blocks(raster.Times(raster.Blocks(area, block), repeat), charsets[l.style].dots)
}

// cells returns the area that covers a room of characters.
func (l projection) cells(room image.Point) image.Point {
	block, repeat := l.ratio()
	return raster.Times(raster.Blocks(raster.Times(room, charsets[l.style].dots), repeat), block)
}

// draw returns a region as lines of equal length.
func (l projection) draw(cells scene.Scene, region image.Rectangle) [][]rune {
	glyphAt := l.sample(cells, region)
	size := l.characters(region.Size())
	lines := make([][]rune, size.Y)
	for y := range lines {
		lines[y] = make([]rune, size.X)
		for x := range lines[y] {
			lines[y][x] = glyphAt(x, y)
		}
	}
	return lines
}

// sample reads a region, and returns the character for each place.
func (l projection) sample(cells scene.Scene, region image.Rectangle) func(x, y int) rune {
	a := charsets[l.style]
	block, repeat := l.ratio()
	reduced := l.scale.Cells > 1
	ramped := reduced && a.ramp != nil
	if ramped {
		block = raster.Times(block, a.dots)
	}
	shades := cells.Shade(region, block)
	if reduced {
		raster.Emphasise(shades)
	}
	if ramped {
		return func(x, y int) rune { return a.rampGlyph(shades.AlphaAt(x, y).A) }
	}
	return func(x, y int) rune { return a.dotGlyph(shades, raster.Times(image.Pt(x, y), a.dots), repeat) }
}

func (a *charset) rampGlyph(shade uint8) rune {
	if shade == 0 {
		return ' '
	}
	return a.ramp[int(shade-raster.Faintest)*len(a.ramp)/(raster.Full-raster.Faintest+1)]
}

// thresholds is the 4x4 Bayer matrix for ordered dithering, scaled to shades.
var thresholds = [4][4]uint8{{8, 136, 40, 168}, {200, 72, 232, 104}, {56, 184, 24, 152}, {248, 120, 216, 88}}

// dotGlyph returns the character whose top left dot is at corner. If any of
// its cells is alive, it has at least its darkest dot.
func (a *charset) dotGlyph(shades *image.Alpha, corner, repeat image.Point) rune {
	var index, darkestBit, darkest uint8
	for i, bit := range a.bits {
		x, y := corner.X+i%a.dots.X, corner.Y+i/a.dots.X
		shade := shades.AlphaAt(x/repeat.X, y/repeat.Y).A
		if shade > thresholds[y%4][x%4] {
			index |= bit
		}
		if shade > darkest {
			darkest, darkestBit = shade, bit
		}
	}
	return a.glyphs[index|darkestBit]
}
