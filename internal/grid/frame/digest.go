package frame

import (
	"encoding/hex"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
)

// Digest returns the digest of a grid that has the frame's cells, without making
// one, or else [plane.Plane.Digest]; see [HasGridDigest]. The frame must hold all the
// live cells.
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
	const bandsPerTask = 16
	first := plane.SquareCorner(plane.Point{Y: frame.Y}).Y
	bands := (frame.Y + frame.Height - first + plane.SquareSide - 1) / plane.SquareSide
	var taken atomic.Int64
	parts := make([]cells.Tally, min(int64(runtime.GOMAXPROCS(0)), bands/bandsPerTask+1))
	var workers sync.WaitGroup
	for i := range parts {
		workers.Go(func() {
			hasher := bandHasher{plane: p, frame: frame}
			for end := taken.Add(bandsPerTask); end-bandsPerTask < bands; end = taken.Add(bandsPerTask) {
				for band := end - bandsPerTask; band < min(end, bands); band++ {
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
