package pattern

import (
	"math"

	"github.com/lifebatch/lifebatch/internal/store/bitrow"
)

// A greyScale turns the pixels of a picture into cells, and keeps their range.
// Levels go up from 0 for black.
//
// The half-way level divides alive from dead, unless the picture is a matrix of
// 0 and 1 saved as it was, as by MATLAB's imwrite(uint8(A)). That is known only
// after the last pixel, so such a picture is painted a second time.
type greyScale struct {
	white, one        int // one is the level of a sample of 1
	threshold         int // a level above it is light
	lightIsAlive      bool
	darkest, lightest int
}

func (c *canvas) newGreyScale(white, one int, lightIsAlive bool) *greyScale {
	g := &greyScale{white: white, one: one, threshold: white / 2, lightIsAlive: lightIsAlive, darkest: math.MaxInt}
	if c.zerosAndOnes {
		g.threshold, g.lightIsAlive = 0, true
	}
	g.lightIsAlive = g.lightIsAlive != c.options.Invert
	return g
}

// light returns 1 for a light pixel and 0 for a dark one. The sign bit does
// without a branch, which a soup would defeat.
func (g *greyScale) light(level int) byte {
	g.darkest, g.lightest = min(g.darkest, level), max(g.lightest, level)
	return byte(uint32(g.threshold-level) >> 31)
}

// setPictureRow takes a row in which the light pixels are 1.
func (c *canvas) setPictureRow(y int, light []byte, g *greyScale) {
	if !g.lightIsAlive {
		bitrow.Invert(light)
	}
	c.setRow(y, light)
}

// endPicture warns if the threshold has lost what the picture shows.
func (c *canvas) endPicture(g *greyScale) {
	switch {
	case g.lightest == g.one && g.one < g.white:
		c.repaint, c.zerosAndOnes = !c.zerosAndOnes, true
		alive := 1
		if c.options.Invert {
			alive = 0
		}
		c.warnf("the picture has only the values 0 and 1 of %d, so %d is taken as alive", g.white/g.one, alive)
	case g.darkest < g.lightest && g.lightest <= g.threshold:
		c.warnf("the picture has several shades but all are darker than mid-grey, so its cells are all alike; save it in black and white")
	case g.darkest < g.lightest && g.darkest > g.threshold:
		c.warnf("the picture has several shades but all are lighter than mid-grey, so its cells are all alike; save it in black and white")
	}
}
