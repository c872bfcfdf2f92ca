package sparse

import (
	"encoding/binary"
	"math/bits"

	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/edge"
	"github.com/lifebatch/lifebatch/internal/kernel"
)

// A block's window is the block and all that can reach it within a pass. A row
// of a window is one word, starting a byte before the block, and its even rows
// are three AVX-512 vectors.
const (
	blockWidth   = 48
	blockBytes   = blockWidth / 8
	blockHeight  = 36
	windowHeight = blockHeight + 2*Period
	windowSize   = 8 * windowHeight / 2 // bytes in each of a layer's two arrays
)

// A block is a small rectangle of the band. Those in the last column and the
// last row may be cut short.
type block struct {
	column        int
	top           int
	width, height int
}

// mask marks the block's own cells in a row that has been shifted to start with them.
func (b block) mask() uint64 { return 1<<b.width - 1 }

// geometry cuts a band into blocks, numbered along the rows.
type geometry struct {
	grid          *cells.Grid
	columns, rows int
}

func geometryOf(grid *cells.Grid) geometry {
	return geometry{grid, (grid.Width()-1)/blockWidth + 1, (grid.Rows()-1)/blockHeight + 1}
}

func (g geometry) blocks() int { return g.columns * g.rows }

func (g geometry) block(number int32) block {
	column, top := int(uint32(number)%uint32(g.columns)), int(uint32(number)/uint32(g.columns))*blockHeight
	return block{column, top, min(blockWidth, g.grid.Width()-column*blockWidth), min(blockHeight, g.grid.Rows()-top)}
}

// A window is the rows of one, as they lie on a board.
type window struct{ even, odd *[windowSize]byte }

// windowAt returns the i-th window in a layer.
func windowAt(layer kernel.Layer, i int) window {
	return window{(*[windowSize]byte)(layer.Even[i*windowSize:]), (*[windowSize]byte)(layer.Odd[i*windowSize:])}
}

// pair returns two rows of the block at the window's middle, from an even one
// on, with the block's first cell in bit 8.
func (w window) pair(y int) (even, odd uint64) {
	at := 4 * (y + Period)
	return binary.LittleEndian.Uint64(w.even[at : at+8]), binary.LittleEndian.Uint64(w.odd[at : at+8])
}

// population counts the block at the window's middle.
func (w window) population(b block) (count int) {
	mask := b.mask() << 8
	for y := 0; y < b.height; y += 2 {
		even, odd := w.pair(y)
		count += bits.OnesCount64(even & mask)
		if y+1 < b.height {
			count += bits.OnesCount64(odd & mask)
		}
	}
	return count
}

// A change is the rows and columns of a block in which a pass flips cells.
type change struct{ rows, columns uint64 }

// flips is a word for each row of a block, with a bit for each cell that flips.
type flips = [8 * blockHeight]byte

// compare finds the cells of a block that differ between two windows.
func compare(b block, before, after window, to *flips) (c change) {
	mask := b.mask()
	for y := blockHeight - 2; y >= 0; y -= 2 {
		oldEven, oldOdd := before.pair(y)
		newEven, newOdd := after.pair(y)
		even, odd := (oldEven^newEven)>>8&mask, (oldOdd^newOdd)>>8&mask
		binary.LittleEndian.PutUint64(to[8*y:8*y+8], even)
		binary.LittleEndian.PutUint64(to[8*y+8:8*y+16], odd)
		c.columns |= even | odd
		c.rows = c.rows<<2 | -odd>>63<<1 | -even>>63 // negating sets the top bit of all but 0
	}
	// Rows past a short block's end may widen c.columns, which only wakes more.
	c.rows &= 1<<b.height - 1
	return c
}

// gather fills a block's window from the grid.
func (g geometry) gather(b block, w window) {
	grid, left, top := g.grid, b.column*blockWidth-8, b.top-Period
	if left < 0 || left+64 > grid.Width() || top < 0 || top+windowHeight > grid.Rows() {
		for y := 0; y < windowHeight; y += 2 {
			binary.LittleEndian.PutUint64(w.even[4*y:], g.wordAt(grid.HaloLine(top+y), left))
			binary.LittleEndian.PutUint64(w.odd[4*y:], g.wordAt(grid.HaloLine(top+y+1), left))
		}
		return
	}
	lines, stride := grid.Lines(top, top+windowHeight), grid.Stride()
	for at, from := 0, left/8; at < windowSize; at, from = at+8, from+2*stride {
		*(*[8]byte)(w.even[at : at+8]) = [8]byte(lines[from : from+8])
		*(*[8]byte)(w.odd[at : at+8]) = [8]byte(lines[from+stride : from+stride+8])
	}
}

// wordAt returns the 64 cells of a line from column x on, which is at least -64.
func (g geometry) wordAt(line []byte, x int) uint64 {
	boundary, start := g.grid.Boundary(), x>>6*8
	var words [2]uint64
	for i := range words {
		switch at := start + 8*i; {
		case at < 0:
			words[i] = boundary.West(line)
		case at < len(line)-8:
			words[i] = binary.LittleEndian.Uint64(line[at:])
		case at < len(line):
			words[i], _ = boundary.East(line)
		default:
			_, words[i] = boundary.East(line)
		}
	}
	return words[0]>>(x&63) | words[1]<<(64-x&63)
}

// flip inverts the marked cells in a block's row, which is the start of bytes,
// and returns the row as it was. It touches no byte of another block.
func flip(bytes []byte, marks uint64) (before uint64) {
	if len(bytes) < blockBytes {
		for i := range bytes {
			before |= uint64(bytes[i]) << (8 * i)
			bytes[i] ^= byte(marks >> (8 * i))
		}
		return before
	}
	before = uint64(binary.LittleEndian.Uint32(bytes)) | uint64(binary.LittleEndian.Uint16(bytes[4:]))<<32
	binary.LittleEndian.PutUint32(bytes, uint32(before^marks))
	binary.LittleEndian.PutUint16(bytes[4:], uint16((before^marks)>>32))
	return before
}

// addNear adds every block that a change in a rectangle can reach within a
// pass. The bounds are inclusive, and may be ghost rows.
func (g geometry) addNear(blocks set, left, right, top, bottom int) {
	width, rows := g.grid.Width(), g.grid.Rows()
	left, right, top, bottom = left-Period, right+Period, top-Period, bottom+Period
	if g.grid.Ghosts() > 0 {
		top, bottom = max(top, 0), min(bottom, rows-1) // other ranks see the change for themselves
	}
	for y := top; y <= bottom; {
		row, rowsLeft := locate(y, rows, blockHeight)
		for x := left; x <= right; {
			column, columnsLeft := locate(x, width, blockWidth)
			blocks.add(row*g.columns + column)
			x += columnsLeft
		}
		y += rowsLeft
	}
}

// locate wraps a coordinate, and returns its block and the distance to the next.
func locate(at, side, blockSide int) (index, left int) {
	at = edge.Wrap(at, side)
	index = int(uint(at) / uint(blockSide))
	return index, min((index+1)*blockSide, side) - at
}
