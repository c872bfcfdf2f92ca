package frame

import (
	"encoding/hex"
	"math/bits"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
)

// Digest returns the digest of a grid that has the frame's cells, without making
// one, or else [plane.Plane.Digest]; see [HasGridDigest].
func Digest(p plane.Plane, frame plane.Rect) string {
	var digest [16]byte
	if HasGridDigest(frame) {
		digest = tally(p, frame).Digest(int(frame.Width), int(frame.Height))
	} else {
		digest = p.Digest()
	}
	return hex.EncodeToString(digest[:])
}

// HasGridDigest reports whether the frame [Fits], or would on a usual machine, so
// that few digests depend on the memory at hand.
func HasGridDigest(frame plane.Rect) bool {
	return Fits(frame) || max(frame.Width, frame.Height) <= 1<<22 && frame.Width*frame.Height <= 1<<37
}

// tally shares the frame among the CPUs, in bands that are one square high.
func tally(p plane.Plane, frame plane.Rect) (total cells.Tally) {
	const bandsATurn = 16
	first := plane.SquareCorner(plane.Point{Y: frame.Y}).Y
	bands := (frame.Y + frame.Height - first + plane.SquareSide - 1) / plane.SquareSide
	var taken atomic.Int64
	parts := make([]cells.Tally, min(int64(runtime.GOMAXPROCS(0)), bands/bandsATurn+1))
	var workers sync.WaitGroup
	for i := range parts {
		workers.Go(func() {
			hasher := bandHasher{plane: p, frame: frame}
			for end := taken.Add(bandsATurn); end-bandsATurn < bands; end = taken.Add(bandsATurn) {
				for band := end - bandsATurn; band < min(end, bands); band++ {
					hasher.add(first + band*plane.SquareSide)
				}
			}
			parts[i] = hasher.tally
		})
	}
	workers.Wait()
	for _, part := range parts {
		total.Add(part)
	}
	return total
}

type bandHasher struct {
	plane plane.Plane
	frame plane.Rect
	rows  [plane.SquareSide]sparseHash
	tally cells.Tally
}

// add hashes the rows of the frame that lie in the squares whose top is at y.
func (b *bandHasher) add(y int64) {
	band := b.frame.Intersect(plane.Rect{X: b.frame.X, Y: y, Width: b.frame.Width, Height: plane.SquareSide})
	rows := b.rows[band.Y-y:][:band.Height]
	for i := range rows {
		rows[i].start(int((band.Width+7)/8), uint64(band.Y-b.frame.Y)+uint64(i))
	}
	// A square lies across two of the frame's words. Its eastern part waits for the next square.
	var waiting plane.Square
	waitingIndex := 0
	for corner, square := range b.plane.Squares(band) {
		index, shift := int((corner.X-band.X)>>6), uint((corner.X-band.X)&63)
		if index != waitingIndex {
			b.setWords(waitingIndex, &waiting)
			waiting = plane.Square{}
		}
		for i, row := range square {
			waiting[i] |= row << shift
		}
		b.setWords(index, &waiting)
		for i, row := range square {
			waiting[i] = row >> (64 - shift)
		}
		waitingIndex = index + 1
	}
	b.setWords(waitingIndex, &waiting)
	for i := range rows {
		b.tally.AddHash(rows[i].finish())
	}
}

func (b *bandHasher) setWords(index int, words *plane.Square) {
	for i, word := range words {
		if word != 0 {
			// A packed row has its leftmost cell in the top bit of each byte.
			b.rows[i].set(index, bits.ReverseBytes64(bits.Reverse64(word)))
		}
	}
}
