package raster

import (
	"bytes"
	"encoding/binary"
	"image"
	"math/bits"
	"runtime"
	"sync"

	"github.com/lifebatch/lifebatch/tile"
)

// countBlocks calls emit with the live cells in each block of each row of
// blocks. The calls are concurrent, and must not keep the slice.
func countBlocks(t *tile.Torus, region image.Rectangle, block image.Point, emit func(y int, live []int64)) {
	blocks := Blocks(region.Size(), block)
	left := region.Min.Mod(Whole(t)).X
	inParallel(blocks.Y, t.Width()*region.Dy(), func(first, end int) {
		row := newRow(t)
		live := make([]int64, blocks.X)
		for y := first; y < end; y++ {
			clear(live)
			for dy := y * block.Y; dy < min((y+1)*block.Y, region.Dy()); dy++ {
				if !row.load(region.Min.Y + dy) {
					continue
				}
				for x := range live {
					live[x] += row.count(left+x*block.X, left+min((x+1)*block.X, region.Dx()))
				}
			}
			emit(y, live)
		}
	})
}

// inParallel shares n jobs, which read that many cells in all, among the CPUs.
func inParallel(n, cells int, do func(first, end int)) {
	const cellsWorthAGoroutine = 1 << 20
	parts := min(runtime.GOMAXPROCS(0), n, cells/cellsWorthAGoroutine+1)
	var workers sync.WaitGroup
	for part := range parts {
		workers.Go(func() { do(n*part/parts, n*(part+1)/parts) })
	}
	workers.Wait()
}

// A row holds one row of a torus at a time, padded to whole words. Read
// big-endian, a word has its leftmost cell in the top bit.
type row struct {
	torus  *tile.Torus
	width  int
	packed []byte
}

func newRow(t *tile.Torus) *row {
	return &row{torus: t, width: t.Width(), packed: make([]byte, (t.Width()+63)/64*8)}
}

// load reads row y, and reports whether any of it is alive.
func (r *row) load(y int) bool {
	r.torus.Row(y, r.packed)
	// The bytes are all alike if they equal themselves shifted by one.
	return r.packed[0] != 0 || !bytes.Equal(r.packed[1:], r.packed[:len(r.packed)-1])
}

func (r *row) word(i int) uint64 { return binary.BigEndian.Uint64(r.packed[i*8:]) }

// count returns the live cells in columns [from, to), which may run past the
// right edge once.
func (r *row) count(from, to int) int64 {
	switch {
	case from >= r.width:
		from, to = from-r.width, to-r.width
	case to > r.width:
		return r.count(from, r.width) + r.count(0, to-r.width)
	}
	i, last := from>>6, (to-1)>>6
	word, live := r.word(i)&(^uint64(0)>>(from&63)), 0
	for i < last {
		live += bits.OnesCount64(word)
		i++
		word = r.word(i)
	}
	return int64(live + bits.OnesCount64(word>>(-to&63)))
}

// span returns the columns [from, to) that hold the live cells. There must be one.
func (r *row) span() (from, to int) {
	first, last := 0, len(r.packed)/8-1
	for r.word(first) == 0 {
		first++
	}
	for r.word(last) == 0 {
		last--
	}
	return first*64 + bits.LeadingZeros64(r.word(first)), (last+1)*64 - bits.TrailingZeros64(r.word(last))
}
