package pattern

import (
	"errors"
	"image"
	"io"

	"github.com/klauspost/compress/zlib"

	"github.com/lifebatch/lifebatch/internal/store/bitrow"
	"github.com/lifebatch/lifebatch/internal/store/encode"
)

// Package image/png holds a picture whole, at up to 64 times the size of the
// torus. So PNG is read here a row at a time, and the tests check it against image/png.

// A pngPass is the pixels that lie at even steps from a first one.
type pngPass struct{ first, step image.Point }

var (
	plainPasses = []pngPass{{image.Pt(0, 0), image.Pt(1, 1)}}
	adam7Passes = []pngPass{
		{image.Pt(0, 0), image.Pt(8, 8)}, {image.Pt(4, 0), image.Pt(8, 8)}, {image.Pt(0, 4), image.Pt(4, 8)}, {image.Pt(2, 0), image.Pt(4, 4)},
		{image.Pt(0, 2), image.Pt(2, 4)}, {image.Pt(1, 0), image.Pt(2, 2)}, {image.Pt(0, 1), image.Pt(1, 2)},
	}
)

// A pngReader paints a picture a row at a time.
type pngReader struct {
	*pngHeader
	canvas     *canvas
	scale      *greyScale
	row, above []byte // as stored, each after its filter's number
	light      []byte // a bit for each pixel of the row
}

func decodePNG(in *input, c *canvas) error {
	if !in.startsWith(encode.PNGMagic) {
		return damaged("PNG", errors.New("its first byte is wrong"))
	}
	in.skip(len(encode.PNGMagic))
	chunks := &chunkReader{in: in}
	header, err := readPNGHeader(chunks)
	if err != nil {
		return damaged("PNG", err)
	}
	if err := c.beginWhole(header.width, header.height); err != nil {
		return err
	}
	r := &pngReader{pngHeader: header, canvas: c, scale: c.newGreyScale(maxGrey, header.levelOfOne(), false)}
	if r.light, err = c.budget.packedRow(r.width); err != nil {
		return err
	}
	size := 1 + r.rowSize(r.width)
	if err := c.budget.reserve(2*size, "buffers for so long a row"); err != nil {
		return err
	}
	r.row, r.above = make([]byte, size), make([]byte, size)
	if err := r.readPixels(chunks); err != nil {
		return damaged("PNG", err)
	}
	c.endPicture(r.scale)
	in.drain()
	return nil
}

func (r *pngReader) readPixels(chunks *chunkReader) error {
	inflate, err := zlib.NewReader(chunks)
	if err != nil {
		return err
	}
	passes := plainPasses
	if r.interlaced {
		passes = adam7Passes
	}
	for _, pass := range passes {
		if err := r.readPass(inflate, pass); err != nil {
			return err
		}
	}
	// Both checksums are checked on reaching the end.
	if n, err := io.CopyN(io.Discard, inflate, 1); n > 0 {
		return errors.New("it has too many pixels")
	} else if err != io.EOF {
		return err
	}
	_, err = io.Copy(io.Discard, chunks)
	return err
}

func (r *pngReader) readPass(inflate io.Reader, pass pngPass) error {
	width := (r.width - pass.first.X + pass.step.X - 1) / pass.step.X
	if width == 0 {
		return nil
	}
	size := 1 + r.rowSize(width)
	row, above := r.row[:size], r.above[:size]
	clear(above)
	for y := pass.first.Y; y < r.height; y += pass.step.Y {
		if _, err := io.ReadFull(inflate, row); err != nil {
			return err
		}
		if err := unfilter(row[0], row[1:], above[1:], int(r.rowSize(1))); err != nil {
			return err
		}
		r.findLight(row[1:], width)
		if pass.step.X == 1 {
			r.canvas.setPictureRow(y, r.light, r.scale)
		} else if t := r.canvas.torus; t != nil {
			for i := range width {
				isLight := r.light[i>>3]<<(i&7)&0x80 != 0
				t.Set(pass.first.X+i*pass.step.X, y, isLight == r.scale.lightIsAlive)
			}
		}
		row, above = above, row
	}
	return nil
}

// findLight sets a bit of r.light for each light pixel of an unfiltered row.
func (r *pngReader) findLight(row []byte, width int) {
	if r.depth == 1 && r.levels[0]^r.levels[1] == maxGrey && r.levels[0]*r.levels[1] == 0 {
		// Black and white need no threshold.
		if copy(r.light, row); r.levels[0] == maxGrey {
			bitrow.Invert(r.light)
		}
		return
	}
	clear(r.light)
	for x := range width {
		r.light[x>>3] |= r.scale.light(r.level(row, x)) << 7 >> (x & 7)
	}
}

// unfilter undoes one of PNG's five predictions, each of which looks at the
// same byte of the pixels to the left, above, and above the left.
func unfilter(filter byte, row, above []byte, pixelSize int) error {
	const none, sub, up, average, paeth = 0, 1, 2, 3, 4
	if filter > paeth {
		return errors.New("a row has an unknown filter")
	}
	if filter == none {
		return nil
	}
	for i := range row {
		var left, corner int
		if i >= pixelSize {
			left, corner = int(row[i-pixelSize]), int(above[i-pixelSize])
		}
		switch top := int(above[i]); filter {
		case sub:
			row[i] += byte(left)
		case up:
			row[i] += byte(top)
		case average:
			row[i] += byte((left + top) / 2)
		case paeth:
			row[i] += byte(paethPrediction(left, top, corner))
		}
	}
	return nil
}

// paethPrediction returns the first of the three that is closest to left+top-corner.
func paethPrediction(left, top, corner int) int {
	distance := func(value int) int { return max(left+top-corner-value, value+corner-left-top) }
	best := left
	if distance(top) < distance(best) {
		best = top
	}
	if distance(corner) < distance(best) {
		best = corner
	}
	return best
}
