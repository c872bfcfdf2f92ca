package raster

import (
	"bytes"
	"encoding/binary"
	"image"
	"math/bits"
	"runtime"
	"sync"

	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/tile"
)

// countBlocks calls emit with the live cells in each block of each row of
// blocks. The calls are concurrent, and must not keep the slice. Only the rows
// of the torus for which mayLive is true are read.
func countBlocks(t *tile.Torus, region image.Rectangle, block image.Point, mayLive func(y int) bool, emit func(y int, live []int64)) {
	blocks := Blocks(region.Size(), block)
	corner := region.Min.Mod(Whole(t))
	inParallel(blocks.Y, region.Dx()*region.Dy(), func(first, end int) {
		live := make([]int64, blocks.X)
		for y := first; y < end; y++ {
			clear(live)
			for dy := y * block.Y; dy < min((y+1)*block.Y, region.Dy()); dy++ {
				if at := (corner.Y + dy) % t.Height(); mayLive(at) {
					rowOf(t, at).addCounts(live, corner.X, region.Dx(), block.X)
				}
			}
			emit(y, live)
		}
	})
}

func anyRow(int) bool { return true }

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

// A row is one of a torus's own, in the layout of package cells. It is read in
// place, so that the cost follows the columns that are wanted, and a row of a
// flat torus takes no memory.
type row struct {
	width int
	line  []byte
}

func rowOf(t *tile.Torus, y int) row { return row{t.Width(), (*cells.Grid)(t).Line(y)} }

// word has its leftmost cell in bit 0.
func (r row) word(i int) uint64 { return binary.LittleEndian.Uint64(r.line[i*8:]) }

// words returns the bytes of the words that hold columns [from, to).
func (r row) words(from, to int) []byte { return r.line[from/64*8 : (to+63)/64*8] }

func allZero(b []byte) bool {
	// The bytes are all alike if they equal themselves shifted by one.
	return b[0] == 0 && bytes.Equal(b[1:], b[:len(b)-1])
}

// addCounts cuts that many columns, from left on, into blocks, and adds the
// cells of each to live.
func (r row) addCounts(live []int64, left, columns, blockWidth int) {
	if beyond := left + columns - r.width; allZero(r.words(left, min(left+columns, r.width))) && (beyond <= 0 || allZero(r.words(0, beyond))) {
		return
	}
	for x := range live {
		live[x] += r.count(left+x*blockWidth, left+min((x+1)*blockWidth, columns))
	}
}

// count returns the live cells in columns [from, to), which may run past the
// right edge once.
func (r row) count(from, to int) int64 {
	switch {
	case from >= r.width:
		from, to = from-r.width, to-r.width
	case to > r.width:
		return r.count(from, r.width) + r.count(0, to-r.width)
	}
	i, last := from>>6, (to-1)>>6
	word, live := r.word(i)&(^uint64(0)<<(from&63)), 0
	for i < last {
		live += bits.OnesCount64(word)
		i++
		word = r.word(i)
	}
	return int64(live + bits.OnesCount64(word<<(-to&63)))
}

// span returns the least columns [from, to) that hold the live cells of the
// words that hold [left, right). There must be one.
func (r row) span(left, right int) (from, to int) {
	first, last := left/64, (right-1)/64
	for r.word(first) == 0 {
		first++
	}
	for r.word(last) == 0 {
		last--
	}
	return first*64 + bits.TrailingZeros64(r.word(first)), (last+1)*64 - bits.LeadingZeros64(r.word(last))
}
