package pattern

import (
	"encoding/binary"
	"iter"
	"math/bits"
)

// The functions here work on rows packed as for tile.Torus.Row.

// packedRow returns a dead row, padded to whole words for liveRuns.
func packedRow(width int) []byte { return make([]byte, (width+63)/64*8) }

func setBit(packed []byte, x int) { packed[x>>3] |= 0x80 >> (x & 7) }

// setBits makes n cells alive, starting at from.
func setBits(packed []byte, from, n int) {
	for n > 0 {
		offset := from & 7
		count := min(n, 8-offset)
		packed[from>>3] |= ^byte(0xff>>count) >> offset
		from, n = from+count, n-count
	}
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

func (r *rowBuilder) reset() { r.cells, r.width = r.cells[:0], 0 }
