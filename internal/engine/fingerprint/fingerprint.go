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

// Any two odd numbers with well-mixed bits would do.
const golden, root2 = 0x9e3779b97f4a7c15, 0x6a09e667f3bcc909

// Key returns the key of a word, from its place in its row and that row's in the torus.
func Key(word, row int) uint64 { return rowKey(row) ^ uint64(word+1)*root2 }

func rowKey(row int) uint64 { return Term(uint64(row)^root2, golden) }

// Term returns a word's share of the sum. That of an empty word is zero.
func Term(cells, key uint64) uint64 {
	high, low := bits.Mul64(cells, key)
	return high ^ low
}

// Of returns the sum for an area of the band, which must start at a whole word.
func Of(grid *cells.Grid, area image.Rectangle) (sum uint64) {
	top, _ := grid.Band()
	first, end := area.Min.X/64, (area.Max.X-1)/64+1
	for y := area.Min.Y; y < area.Max.Y; y++ {
		line, row, column := grid.Line(y)[8*first:8*end], rowKey(top+y), uint64(first)*root2
		for ; len(line) >= 8; line = line[8:] {
			column += root2
			sum += Term(binary.LittleEndian.Uint64(line), row^column)
		}
	}
	return sum
}
