// Package fingerprint defines a hash of the torus that can be kept up to date
// from the words that change: a sum with a term for each word of 64 cells.
//
// Different fingerprints prove that two states differ. Equal ones only make it
// worth comparing the cells. Fingerprints are never stored.
package fingerprint

import (
	"encoding/binary"
	"image"
	"math/bits"

	"github.com/lifebatch/lifebatch/internal/grid/cells"
)

// A Place stands for where a word lies in the torus. Places add up like offsets.
type Place uint64

// nextWord is 2^64 over the golden ratio, whose multiples spread most evenly.
const nextWord Place = 0x9e3779b97f4a7c15

// PlaceOf returns the place of a word in a row of the band, and the distance to the one below.
func PlaceOf(grid *cells.Grid, word, y int) (place, nextRow Place) {
	top, _ := grid.Band()
	nextRow = Place(grid.Stride()/8) * nextWord
	return Place(top+y)*nextRow + Place(word+1)*nextWord, nextRow
}

// Term returns a word's share of the sum. That of an empty word is zero.
func Term(cells uint64, place Place) uint64 {
	// Without the shift, two like ships that fly apart would leave the sum as it is.
	high, low := bits.Mul64(cells, uint64(place^place>>29))
	return high ^ low
}

// Of returns the sum for an area of the band, which must start at a whole word.
func Of(grid *cells.Grid, area image.Rectangle) (sum uint64) {
	first, end, stride := area.Min.X/64, (area.Max.X-1)/64+1, grid.Stride()
	place, nextRow := PlaceOf(grid, first, area.Min.Y)
	lines := grid.Lines(area.Min.Y, area.Max.Y)
	if area.Dx() == grid.Width() {
		return ofWords(lines, place) // padding is empty
	}
	for at := 0; at < len(lines); at, place = at+stride, place+nextRow {
		sum += ofWords(lines[at+8*first:at+8*end], place)
	}
	return sum
}

func ofWords(words []byte, place Place) (sum uint64) {
	for at := 0; at <= len(words)-8; at, place = at+8, place+nextWord {
		sum += Term(binary.LittleEndian.Uint64(words[at:at+8]), place)
	}
	return sum
}
