package sparse

import (
	"encoding/binary"

	"github.com/lifebatch/lifebatch/internal/grid/cells"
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
	grid, stride, top := w.grid, w.grid.Stride(), w.area.Min.Y+(y-ring)*side
	first, end := max(top, w.area.Min.Y-w.halo), min(top+side, w.area.Max.Y+w.halo)
	lines, rows := grid.HaloLines(top)
	inOrder := rows >= side && end-first == side
	leftmost, rightmost := max(0, w.area.Min.X/8-8), min(grid.LineSize(), 8*ceilDiv(w.area.Max.X, 64)+8)-4

	w.loaded.addRow(y, blocks)
	for own := blocks >> ring; inOrder && own != 0; {
		// Chunks start at the tile's corner, so none has a block that is loaded already.
		x := lowest(own) &^ (kernel.ChunkBlocks - 1)
		at, chunk := (w.area.Min.X+x*side)/8, uint64(1<<kernel.ChunkBlocks-1)<<x
		if at+kernel.ChunkReads > rightmost+4 || 8*at+kernel.ChunkBlocks*side > grid.Width() {
			break
		}
		w.Board.LoadChunk(kernel.PlaceOf(x+ring, y), lines[at:], stride)
		w.loaded.addRow(y, chunk<<ring)
		own, blocks = own&^chunk, blocks&^(chunk<<ring)
	}
	for ; blocks != 0; blocks &= blocks - 1 {
		x := lowest(blocks)
		place, left := kernel.PlaceOf(x, y), w.area.Min.X+(x-ring)*side
		// A row is read as four bytes, which must all lie within the halo.
		at, inside := min(max(left/8, leftmost), rightmost), left >= 0 && left+side <= grid.Width()
		if inside && inOrder {
			w.Board.LoadBlock(place, lines[at:], stride, 8*at-left)
			continue
		}
		var gathered [4 * side]byte
		for row := first; row < end; {
			lines, rows := grid.HaloLines(row)
			rows = min(rows, end-row)
			to := gathered[4*(row-top):][:4*rows]
			if row += rows; !inside {
				readAtEdge(grid, to, lines, left)
				continue
			}
			for i := range rows {
				*(*[4]byte)(to[4*i:]) = [4]byte(lines[i*stride+at:])
			}
		}
		if inside {
			w.Board.LoadBlock(place, gathered[:], 4, 8*at-left)
		} else {
			w.Board.LoadBlock(place, gathered[:], 4, 0)
		}
	}
}

// readAtEdge reads some rows of a block that lies west of the grid, or reaches past its end.
func readAtEdge(grid *cells.Grid, to []byte, lines []byte, left int) {
	var all [side]edge.Sides
	sides, size, stride := all[:len(to)/4], grid.LineSize(), grid.Stride()
	grid.Boundary().ReadSides(sides, lines, stride)
	fromLastWord := left - (8*size - 64)
	for i := range sides {
		var row uint64
		switch {
		case left < 0:
			row = window(0, sides[i].West, left+128)
		case fromLastWord < 0:
			row = window(binary.LittleEndian.Uint64(lines[i*stride+size-16:]), sides[i].Last, fromLastWord+64)
		default:
			row = window(sides[i].Last, sides[i].East, fromLastWord)
		}
		binary.LittleEndian.PutUint32(to[4*i:], uint32(row))
	}
}

// window returns the bits of a 128-bit number from one place up.
func window(low, high uint64, from int) uint64 {
	if from >= 64 {
		return high >> uint(from-64)
	}
	return low>>uint(from) | high<<uint(64-from)
}
