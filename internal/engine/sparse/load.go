package sparse

import (
	"encoding/binary"
	"math/bits"

	"github.com/lifebatch/lifebatch/internal/grid/edge"
	"github.com/lifebatch/lifebatch/internal/kernel"
)

// load copies some blocks of a row from the grid to both copies on the board.
// Cells beyond the tile's halo are taken as dead: they do not matter, and other
// workers may be writing them.
func (w *workspace) load(y int, blocks uint64) {
	if blocks == 0 {
		return
	}
	w.loaded.addRow(y, blocks)
	grid, top := w.grid, w.area.Min.Y+(y-ring)*side
	first, end := max(top, w.area.Min.Y-w.halo), min(top+side, w.area.Max.Y+w.halo)
	lines, rows := grid.HaloLines(top)
	inOrder := rows >= side && end-first == side
	leftmost, rightmost := max(0, w.area.Min.X/8-8), min(grid.LineSize(), 8*ceilDiv(w.area.Max.X, 64)+8)-4

	for ; blocks != 0; blocks &= blocks - 1 {
		x := lowest(blocks)
		place, left := kernel.PlaceOf(x, y), w.area.Min.X+(x-ring)*side
		// A row is read as four bytes, which must all lie within the halo.
		at, inside := min(max(left/8, leftmost), rightmost), left >= 0 && left+side <= grid.Width()
		if inside && inOrder {
			w.putBlock(place, lines[at:], grid.Stride(), 8*at-left)
			continue
		}
		var gathered [4 * side]byte
		for row := first; row < end; {
			lines, rows := grid.HaloLines(row)
			for ; rows > 0 && row < end; rows, row, lines = rows-1, row+1, lines[grid.Stride():] {
				cells := binary.LittleEndian.Uint32(lines[at:])
				if !inside {
					cells = cellsAtEdge(grid.Boundary(), lines[:grid.LineSize()], left)
				}
				binary.LittleEndian.PutUint32(gathered[4*(row-top):], cells)
			}
		}
		if inside {
			w.putBlock(place, gathered[:], 4, 8*at-left)
		} else {
			w.putBlock(place, gathered[:], 4, 0)
		}
	}
}

// putBlock makes a block from 32 cells of each row, the first of which lies in
// the given column of the block.
func (w *workspace) putBlock(place kernel.Place, lines []byte, stride, column int) {
	shift := column + kernel.BlockMargin
	given := uint64(^uint32(0) << uint(max(shift, 0)) >> uint(max(-shift, 0)))
	mask := (given<<32 | given) & kernel.BlockCells
	first, second := w.Board.Block(0, place), w.Board.Block(1, place)
	for i, at := 0, 0; i < len(first); i, at = i+1, at+2*stride {
		upper, lower := binary.LittleEndian.Uint32(lines[at:at+4]), binary.LittleEndian.Uint32(lines[at+stride:at+stride+4])
		pair := bits.RotateLeft64(uint64(lower)<<32|uint64(upper), shift) & mask
		first[i], second[i] = pair, pair
	}
}

// cellsAtEdge returns a block's row that lies west of a line, or reaches past its end.
func cellsAtEdge(boundary edge.Boundary, line []byte, left int) uint32 {
	if left < 0 {
		return uint32(window(0, boundary.West(line), left+128))
	}
	last, next := boundary.East(line)
	if left -= 8*len(line) - 64; left < 0 {
		return uint32(window(binary.LittleEndian.Uint64(line[len(line)-16:]), last, left+64))
	}
	return uint32(window(last, next, left))
}

// window returns the bits of a 128-bit number from one place up.
func window(low, high uint64, from int) uint64 {
	if from >= 64 {
		return high >> uint(from-64)
	}
	return low>>uint(from) | high<<uint(64-from)
}
