// Package bitrow works on rows of cells packed as for tile.Torus.Row: eight to a byte,
// with the leftmost in the top bit.
package bitrow

import (
	"encoding/binary"
	"iter"
	"math/bits"
	"slices"
)

// PaddedSize is the length of a row in whole words, as [LiveRuns] needs it.
func PaddedSize(width int) int { return (width + 63) / 64 * 8 }

// LiveSpan returns the first live cell and the end of the last, or two zeros.
func LiveSpan(packed []byte) (left, right int) {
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

// Invert swaps alive and dead.
func Invert(packed []byte) {
	for i := range packed {
		packed[i] = ^packed[i]
	}
}

// LiveRuns yields the start and the end of each run of live cells in a padded row.
func LiveRuns(packed []byte) iter.Seq2[int, int] {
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

// Padded extends a piece with dead cells to whole words, for [LiveRuns].
// Its capacity must allow that.
func Padded(piece []byte) []byte {
	words := piece[:(len(piece)+7)&^7]
	clear(words[len(piece):])
	return words
}
