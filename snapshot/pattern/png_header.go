package pattern

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
)

// PNG's colour types.
const (
	pngGrey      = 0
	pngRGB       = 2
	pngPalette   = 3
	pngGreyAlpha = 4
	pngRGBAlpha  = 6
)

var pngColourTypes = map[byte]struct {
	samples int // in a pixel
	depths  []int
}{
	pngGrey:      {1, []int{1, 2, 4, 8, 16}},
	pngRGB:       {3, []int{8, 16}},
	pngPalette:   {1, []int{1, 2, 4, 8}},
	pngGreyAlpha: {2, []int{8, 16}},
	pngRGBAlpha:  {4, []int{8, 16}},
}

// A pngHeader is what the chunks before the pixels say.
type pngHeader struct {
	width, height  int
	colourType     byte
	samples, depth int // a pixel has that many samples, of that many bits
	interlaced     bool
	palette        []byte   // red, green and blue for each entry
	transparency   []byte   // an alpha for each entry, or else the 16-bit samples of the one clear colour
	levels         [256]int // for each value of a pixel of a byte or less
}

// readPNGHeader reads as far as the start of the first IDAT chunk.
func readPNGHeader(chunks *chunkReader) (h *pngHeader, err error) {
	h = &pngHeader{}
	for {
		if err := chunks.next(); err != nil {
			return nil, err
		}
		switch kind := chunks.kind; {
		case (kind == "IHDR") != (h.width == 0):
			err = errors.New("it does not start with one header")
		case kind == "IHDR":
			err = h.readIHDR(chunks)
		case kind == "PLTE":
			h.palette, err = chunks.content(3 * 256)
		case kind == "tRNS":
			h.transparency, err = chunks.content(256)
		case kind == "IEND":
			err = errors.New("it has no pixels")
		case kind == "IDAT":
			return h, h.findLevels()
		}
		if err != nil {
			return nil, err
		}
	}
}

func (h *pngHeader) readIHDR(chunks *chunkReader) error {
	const size = 13
	fields, err := chunks.content(size)
	if err != nil {
		return err
	}
	if len(fields) != size {
		return errors.New("its header is too short")
	}
	width, height := binary.BigEndian.Uint32(fields), binary.BigEndian.Uint32(fields[4:])
	if min(width, height) == 0 || max(width, height) > math.MaxInt32 {
		return fmt.Errorf("its size is %dx%d", width, height)
	}
	h.width, h.height, h.depth, h.colourType = int(width), int(height), int(fields[8]), fields[9]
	compression, filtering, interlacing := fields[10], fields[11], fields[12]
	h.samples, h.interlaced = pngColourTypes[h.colourType].samples, interlacing == 1
	if !slices.Contains(pngColourTypes[h.colourType].depths, h.depth) || compression != 0 || filtering != 0 || interlacing > 1 {
		return errors.New("its header names no known kind of picture")
	}
	return nil
}

func (h *pngHeader) findLevels() error {
	switch {
	case h.colourType == pngPalette && (len(h.palette) == 0 || len(h.palette)%3 != 0):
		return errors.New("its palette is missing or incomplete")
	case h.colourType == pngPalette:
		for i := range len(h.palette) / 3 {
			colour, alpha := h.palette[3*i:], maxGrey
			if i < len(h.transparency) {
				alpha = 0x101 * int(h.transparency[i])
			}
			h.levels[i] = levelOnWhite(0x101*int(colour[0]), 0x101*int(colour[1]), 0x101*int(colour[2]), alpha)
		}
	case h.transparency != nil && len(h.transparency) != 2*h.samples:
		return errors.New("its transparent colour is of the wrong size")
	case h.samples*h.depth <= 8:
		for value := range 1 << h.depth {
			h.levels[value] = value * h.levelOfOne()
		}
		if h.transparency != nil {
			h.levels[h.transparency[1]] = maxGrey
		}
	case h.depth == 8 && h.transparency != nil:
		// As the pixels have it, a byte a sample.
		for i := range h.samples {
			h.transparency[i] = h.transparency[2*i+1]
		}
		h.transparency = h.transparency[:h.samples]
	}
	return nil
}

// levelOfOne is the grey level of a sample whose value is 1.
func (h *pngHeader) levelOfOne() int {
	if h.colourType == pngPalette {
		return 0x101
	}
	return maxGrey / (1<<h.depth - 1)
}

// rowSize returns the bytes of that many pixels.
func (h *pngHeader) rowSize(width int) int64 { return (int64(width)*int64(h.samples*h.depth) + 7) / 8 }

// level returns the grey level of a pixel in an unfiltered row.
func (h *pngHeader) level(row []byte, x int) int {
	bits := h.samples * h.depth
	if bits <= 8 {
		at := x * bits
		return h.levels[row[at>>3]<<(at&7)>>(8-bits)]
	}
	pixel := row[x*(bits>>3):][:bits>>3]
	sample := func(i int) int {
		if h.depth == 8 {
			return 0x101 * int(pixel[i])
		}
		return int(binary.BigEndian.Uint16(pixel[2*i:]))
	}
	switch {
	case h.colourType == pngGreyAlpha:
		return levelOnWhite(sample(0), sample(0), sample(0), sample(1))
	case h.colourType == pngRGBAlpha:
		return levelOnWhite(sample(0), sample(1), sample(2), sample(3))
	case h.transparency != nil && bytes.Equal(pixel, h.transparency):
		return maxGrey
	case h.colourType == pngRGB:
		return luma(sample(0), sample(1), sample(2))
	}
	return sample(0)
}

// luma is the grey level of a colour, by ITU-R BT.601.
func luma(red, green, blue int) int { return (299*red + 587*green + 114*blue) / 1000 }

// levelOnWhite is the grey level of a colour as it looks over white.
func levelOnWhite(red, green, blue, alpha int) int {
	shown := func(sample int) int { return int(uint32(sample) * uint32(alpha) / maxGrey) }
	return luma(shown(red), shown(green), shown(blue)) + maxGrey - alpha
}
