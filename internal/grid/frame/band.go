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
	plane  plane.Plane
	frame  plane.Rect
	tally  cells.Tally
	cutter cutter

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
	b.eachColumn(band, func(index int, west, east *part) {
		live := west.liveRows | east.liveRows
		for liveWords += int64(bits.OnesCount64(live)); live != 0; live &= live - 1 {
			y := bits.TrailingZeros64(live)
			b.sparse[y].set(index, west.words[y]|east.words[y])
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
	b.eachColumn(band, func(index int, west, east *part) {
		live := west.liveRows | east.liveRows
		for liveWords += int64(bits.OnesCount64(live)); live != 0; live &= live - 1 {
			y := bits.TrailingZeros64(live)
			binary.LittleEndian.PutUint64(b.whole[y*stride+8*index:], west.words[y]|east.words[y])
		}
	})
	for i := range int(band.Height) {
		row := b.whole[(firstRow+i)*stride:][:length]
		b.tally.AddHash(xxh3.Hash128Seed(row, uint64(band.Y-b.frame.Y)+uint64(i)))
		clear(row)
	}
	return liveWords
}

// eachColumn visits the columns of the frame's words that may have live cells, from the
// west. Each has the end of one square, and the start of the next.
func (b *bandHasher) eachColumn(band plane.Rect, visit func(index int, west, east *part)) {
	end, endIndex := &noPart, 0
	for corner, n := range b.plane.Nodes(plane.SquareLevel, band) {
		index := int((corner.X - band.X) >> 6)
		if index != endIndex {
			visit(endIndex, end, &noPart)
			end = &noPart
		}
		if b.cutter.trim() {
			end = new(*end)
		}
		parts := b.cutter.cut(n, uint((corner.X-band.X)&63))
		visit(index, end, &parts[0])
		end, endIndex = &parts[1], index+1
	}
	visit(endIndex, end, &noPart)
}
