package tiles

import (
	"fmt"
	"unsafe"

	"github.com/dustin/go-humanize"

	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/kernel"
)

const (
	tileBytes  = int64(unsafe.Sizeof(tile{})) + 64 // with its place in the map and the lists
	rowBytes   = 2 * int64(unsafe.Sizeof(row{}))   // in both contents
	blockBytes = int64(unsafe.Sizeof(kernel.Block{}))
)

// A size is the memory that something holds, and its live blocks.
type size struct{ bytes, liveBlocks int64 }

func (s size) plus(t size) size  { return size{s.bytes + t.bytes, s.liveBlocks + t.liveBlocks} }
func (s size) minus(t size) size { return size{s.bytes - t.bytes, s.liveBlocks - t.liveBlocks} }

func (r *row) size() size {
	return size{rowBytes + blockBytes*int64(cap(r.items)+cap(r.spare)), int64(len(r.items))}
}

// Bytes returns the memory that the tiles hold.
func (e *Engine) Bytes() int64 { return e.bytes }

// PatternBytes returns about the size of [Engine.Plane]'s copy, or more if squares repeat.
func (e *Engine) PatternBytes() int64 { return e.liveBlocks * blockBytes }

// checkSize returns an error if the engine may not grow to a size.
func (e *Engine) checkSize(s size) error {
	if s.bytes > e.options.Memory {
		return e.tooLarge()
	}
	return plane.CheckRoomToSave(s.liveBlocks * blockBytes)
}

func (e *Engine) tooLarge() error {
	return fmt.Errorf("%w: its tiles need more than %s", plane.ErrMemory, humanize.IBytes(uint64(e.options.Memory)))
}

// MakeRoomForCopy lets go of the blocks that are kept for the next pass, if a copy of the
// pattern would otherwise pass the limit. It returns about how many bytes are now garbage.
func (e *Engine) MakeRoomForCopy() (garbage int64) {
	const copyOverBlocks = 2 // with the index that it is made with
	if e.bytes+copyOverBlocks*e.PatternBytes() <= e.options.Memory {
		return 0
	}
	for _, t := range e.tiles {
		t.next = content{}
		for _, r := range t.now.rows.all {
			spare := blockBytes * int64(cap(r.spare))
			r.spare, t.now.bytes, garbage = nil, t.now.bytes-spare, garbage+spare
		}
	}
	e.bytes -= garbage
	return garbage + max(e.growth.Swap(0), 0) // that of a pass that was dropped
}
