package cells

import (
	"bytes"
	"encoding/binary"
	"image"

	"github.com/lifebatch/lifebatch/internal/base/memory"
)

// WordAt returns up to 64 cells from (x,y) rightwards, the first in bit 0. The column may
// be any of the grid's, and the cells go on round the right edge, but no more than once.
func (g *Grid) WordAt(x, y, count int) uint64 {
	if beyond := x + count - g.width; beyond > 0 {
		return g.WordAt(x, y, count-beyond) | g.WordAt(0, y, beyond)<<(count-beyond)
	}
	shift := x & 63
	word := g.Word(x-shift, y) >> shift
	if shift+count > 64 {
		word |= g.Word(x-shift+64, y) << (64 - shift)
	}
	return word & (^uint64(0) >> (64 - count))
}

// AddWord makes the cell (x+i, y) alive for each bit i that is set. The place must be in
// the grid, and the cells go on round the right edge.
func (g *Grid) AddWord(x, y int, word uint64) {
	for word != 0 {
		count := min(64-x&63, g.width-x)
		g.SetWord(x&^63, y, g.Word(x&^63, y)|word&(^uint64(0)>>(64-count))<<(x&63))
		x, word = (x+count)%g.width, word>>count
	}
}

// Clone returns a copy that shares no memory.
func (g *Grid) Clone() *Grid {
	clone := &Grid{
		width: g.width, height: g.height, top: g.top, end: g.end, lineSize: g.lineSize, stride: g.stride, ghosts: g.ghosts,
		data: memory.Allocate(len(g.data)), rule: g.rule, topology: g.topology, chance: g.chance, generation: g.generation, ranks: g.ranks,
		paving: g.topology.Pave(g.width, g.height, g.top, g.end, g.ghosts),
	}
	copy(clone.data, g.data)
	return clone
}

// Equal reports whether two whole grids have the same size and cells.
func (g *Grid) Equal(other *Grid) bool {
	equal := g.width == other.width && g.height == other.height
	for y := 0; equal && y < g.height; y++ {
		equal = bytes.Equal(g.Line(y), other.Line(y))
	}
	return equal
}

// Crop shrinks a whole grid to a region, within the memory that it has. The region starts in
// the grid and is no larger, but may lie across the edges. The error is that of
// [Grid.SetTopology], for edges that do not suit the new size.
func (g *Grid) Crop(region image.Rectangle) error {
	width, height, top := region.Dx(), region.Dy(), region.Min.Y
	row := make([]byte, strideOf(width))
	if top+height > g.height {
		// Three reversals bring the region's first row to the top.
		g.reverseRows(0, top)
		g.reverseRows(top, g.height)
		g.reverseRows(0, g.height)
		top = 0
	}
	// A row moves only towards the start of the data, over rows that have been read.
	for y := range height {
		for x := 0; x < width; x += 64 {
			binary.LittleEndian.PutUint64(row[x/8:], g.WordAt((region.Min.X+x)%g.width, top+y, min(64, width-x)))
		}
		copy(g.data[y*len(row):], row)
	}
	g.width, g.height, g.end = width, height, height
	g.lineSize, g.stride, g.data = lineSizeOf(width), len(row), g.data[:height*len(row)]
	return g.SetTopology(g.topology)
}

func (g *Grid) reverseRows(top, end int) {
	spare := make([]byte, g.lineSize)
	for bottom := end - 1; top < bottom; top, bottom = top+1, bottom-1 {
		copy(spare, g.Line(top))
		copy(g.Line(top), g.Line(bottom))
		copy(g.Line(bottom), spare)
	}
}
