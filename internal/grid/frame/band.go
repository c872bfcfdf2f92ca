package frame

import (
	"encoding/binary"
	"math/bits"

	"github.com/zeebo/xxh3"

	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
)

// A bandHasher hashes the rows of a frame, in bands that are one square high. It lays
// out a crowded band whole, for the library's vector code. In any other it hashes only
// the live words.
type bandHasher struct {
	plane plane.Plane
	frame plane.Rect
	tally cells.Tally

	sparse    [plane.SquareSide]sparseHash
	whole     []byte // all zeros between bands
	isCrowded bool   // the last band was, so the next is taken to be
}

const (
	// crowdedShare is the inverse of the share of a band's words from which it is crowded.
	crowdedShare = 48
	// widestWhole keeps a band that is laid out within 8 MiB.
	widestWhole = 1 << 20
)

// add hashes the rows of the frame that lie in the squares whose top is at y.
func (b *bandHasher) add(y int64) {
	band := b.frame.Intersect(plane.Rect{X: b.frame.X, Y: y, Width: b.frame.Width, Height: plane.SquareSide})
	hash := b.hashSparsely
	if b.isCrowded {
		hash = b.hashWhole
	}
	liveWords := hash(band, int(band.Y-y))
	b.isCrowded = band.Width <= widestWhole && crowdedShare*liveWords > band.Height*band.Width/64
}

// hashSparsely and hashWhole take a band whose first row is some row of its squares.
func (b *bandHasher) hashSparsely(band plane.Rect, firstRow int) (liveWords int64) {
	rows := b.sparse[firstRow:][:band.Height]
	for i := range rows {
		rows[i].start(int((band.Width+7)/8), uint64(band.Y-b.frame.Y)+uint64(i))
	}
	b.eachColumn(band, func(index int, words *plane.Square) {
		for i, word := range words {
			if word != 0 {
				b.sparse[i].set(index, packed(word))
				liveWords++
			}
		}
	})
	for i := range rows {
		b.tally.AddHash(rows[i].finish())
	}
	return liveWords
}

func (b *bandHasher) hashWhole(band plane.Rect, firstRow int) (liveWords int64) {
	length := int((band.Width + 7) / 8)
	stride := (length+63)&^63 | 64 // an odd number of cache lines, so that rows do not compete for a set
	if b.whole == nil {
		b.whole = make([]byte, plane.SquareSide*stride)
	}
	b.eachColumn(band, func(index int, words *plane.Square) {
		for i, word := range words {
			if word != 0 {
				binary.LittleEndian.PutUint64(b.whole[i*stride+8*index:], packed(word))
				liveWords++
			}
		}
	})
	for i := range int(band.Height) {
		row := b.whole[(firstRow+i)*stride:][:length]
		b.tally.AddHash(xxh3.Hash128Seed(row, uint64(band.Y-b.frame.Y)+uint64(i)))
		clear(row)
	}
	return liveWords
}

// eachColumn visits the columns of the frame's words that may have live cells, from the west.
func (b *bandHasher) eachColumn(band plane.Rect, visit func(index int, words *plane.Square)) {
	// A square lies across two columns. Its eastern part waits for the next square.
	var waiting plane.Square
	waitingIndex := 0
	for corner, square := range b.plane.Squares(band) {
		index, shift := int((corner.X-band.X)>>6), uint((corner.X-band.X)&63)
		if shift == 0 {
			visit(index, square)
			continue
		}
		if index != waitingIndex {
			visit(waitingIndex, &waiting)
			waiting = plane.Square{}
		}
		for i, row := range square {
			waiting[i] |= row << shift
		}
		visit(index, &waiting)
		for i, row := range square {
			waiting[i] = row >> (64 - shift)
		}
		waitingIndex = index + 1
	}
	visit(waitingIndex, &waiting)
}

// packed puts the leftmost cell of each byte in its top bit, as a grid's digest has it.
func packed(word uint64) uint64 { return bits.ReverseBytes64(bits.Reverse64(word)) }
