package pattern

import (
	"encoding/binary"
	"iter"
	"math/bits"
	"slices"
)

// The functions here work on rows packed as for tile.Torus.Row.

// paddedSize is the length of a row in whole words, as liveRuns needs it.
func paddedSize(width int) int { return (width + 63) / 64 * 8 }

// setBits makes n cells alive, starting at from.
func setBits(packed []byte, from, n int) {
	if i := from >> 3; n <= 9 && i+1 < len(packed) {
		// Most runs are short, and whether one crosses a byte cannot be predicted.
		mask := ^uint16(0xffff>>n) >> (from & 7)
		packed[i] |= byte(mask >> 8)
		packed[i+1] |= byte(mask)
		return
	}
	for n > 0 {
		offset := from & 7
		count := min(n, 8-offset)
		packed[from>>3] |= ^byte(0xff>>count) >> offset
		from, n = from+count, n-count
	}
}

// lowBits has the lowest bit of every byte.
const lowBits = 0x0101010101010101

// packEight packs a little-endian word of eight bytes that are each 0 or 1.
// The product moves each to its place in the top byte, and no two collide.
func packEight(word uint64) byte { return byte(word * 0x8040201008040201 >> 56) }

// liveSpan returns the first live cell and the end of the last, or two zeros.
func liveSpan(packed []byte) (left, right int) {
	first := slices.IndexFunc(packed, func(eight byte) bool { return eight != 0 })
	if first < 0 {
		return 0, 0
	}
	last := len(packed) - 1
	for packed[last] == 0 {
		last--
	}
	return 8*first + bits.LeadingZeros8(packed[first]), 8*last + 8 - bits.TrailingZeros8(packed[last])
}

func invert(packed []byte) {
	for i := range packed {
		packed[i] = ^packed[i]
	}
}

// liveRuns yields the start and the end of each run of live cells in a padded row.
func liveRuns(packed []byte) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		start, previous := -1, uint64(0)
		for i := 0; i < len(packed); i += 8 {
			word := binary.BigEndian.Uint64(packed[i:])
			for edges := word ^ (word>>1 | previous<<63); edges != 0; {
				bit := bits.LeadingZeros64(edges)
				edges &^= 1 << 63 >> bit
				if start < 0 {
					start = 8*i + bit
					continue
				}
				if !yield(start, 8*i+bit) {
					return
				}
				start = -1
			}
			previous = word
		}
		if start >= 0 {
			yield(start, 8*len(packed))
		}
	}
}

// A rowBuilder packs a row whose width is not yet known.
type rowBuilder struct {
	cells []byte
	width int
}

func (r *rowBuilder) add(cell byte) {
	if r.width&7 == 0 {
		r.cells = append(r.cells, 0)
	}
	r.cells[r.width>>3] |= cell << 7 >> (r.width & 7)
	r.width++
}

// addEight is for a row whose width is a multiple of 8 so far.
func (r *rowBuilder) addEight(cells byte) { r.cells, r.width = append(r.cells, cells), r.width+8 }

func (r *rowBuilder) reset() { r.cells, r.width = r.cells[:0], 0 }
