package kernel

import (
	"testing"

	"github.com/lifebatch/lifebatch/internal/grid/rule"
)

// The rows are so long that the distance to the chunk to prefetch overflows a
// 32-bit int. Only the first page of each is touched.
func TestLoadChunkFromVeryLongRows(t *testing.T) {
	const stride = 30_000_000
	lines := make([]byte, (BlockSide-1)*stride+ChunkReads)
	for y := range BlockSide {
		lines[y*stride] = 1
	}
	for _, name := range Names() {
		k, _ := Choose(name)
		board := k.NewBoard(rule.Life)
		board.LoadChunk(4, 4, lines, stride)
		for pair, rows := range board.Block(0, PlaceOf(4, 4)) {
			if rows != 1<<BlockMargin*(1<<32+1) {
				t.Errorf("%s: pair %d of rows is %#x", name, pair, rows)
			}
		}
		board.Release()
	}
}
