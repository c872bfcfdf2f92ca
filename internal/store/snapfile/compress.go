package snapfile

import (
	"runtime"
	"slices"
	"sync"

	"github.com/lifebatch/lifebatch/internal/grid/cells"
)

// frameBytes is the size at which this release cuts frames. Readers take any cut.
const frameBytes = 512 << 10

// workerCount returns how many frames of some rows to work on at once: one for
// each CPU, while their buffers stay small beside the cells.
func workerCount(rowSize, rows int) int {
	const buffersPerWorker = 6 // the codec's included
	size, frame := int64(rowSize)*int64(rows), int64(max(frameBytes, rowSize))
	// The buffers may take 24 MiB, and 1/64 of the cells' size besides.
	affordable := (24<<20 + size/64) / (buffersPerWorker * frame)
	return int(max(1, min(int64(runtime.GOMAXPROCS(0)), affordable, (size-1)/frame+1)))
}

// compressBand hands emit each frame of a band, after its label, in order.
// The bytes are good until emit returns.
func compressBand(g *cells.Grid, emit func(labelled []byte) error) error {
	top, end := g.Band()
	workers := workerCount(g.PackedSize(), g.Rows())
	rowsPerFrame := min(max(1, frameBytes/g.PackedSize()), g.Rows())
	frames := (g.Rows()-1)/rowsPerFrame + 1
	matcher, err := newMatcher(workers)
	if err != nil {
		return err
	}
	defer matcher.Close()

	var working sync.WaitGroup
	defer working.Wait()
	quit := make(chan struct{})
	defer close(quit)
	ready := make([]chan []byte, workers)
	for worker := range ready {
		ready[worker] = make(chan []byte)
		working.Go(func() {
			c, rows := &codec{matcher: matcher}, make([]byte, rowsPerFrame*g.PackedSize())
			// One frame is filled while the one before is written.
			var filling, writing []byte
			for frame := worker; frame < frames; frame += workers {
				first := top + frame*rowsPerFrame
				filling = compressRows(c, g, first, min(rowsPerFrame, end-first), rows, filling)
				select {
				case ready[worker] <- filling:
					filling, writing = writing, filling
				case <-quit:
					return
				}
			}
		})
	}
	for frame := range frames {
		if err := emit(<-ready[frame%workers]); err != nil {
			return err
		}
	}
	return nil
}

// compressRows returns a label and a frame, reusing the buffers rows and out.
func compressRows(c *codec, g *cells.Grid, top, count int, rows, out []byte) []byte {
	rows = rows[:count*g.PackedSize()]
	for i := range count {
		g.Pack(top+i, rows[i*g.PackedSize():])
	}
	out = slices.Grow(out[:0], labelSize+int(maxCompressed(int64(len(rows)))))
	out = c.appendFrame(out[:labelSize], rows)
	frame := out[labelSize:]
	entry{uint32(count), uint32(len(frame)), checksumOf(frame, top)}.appendLabel(out[:0])
	return out
}
