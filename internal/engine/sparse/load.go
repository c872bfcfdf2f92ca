package sparse

import (
	"encoding/binary"
	"image"

	"github.com/lifebatch/lifebatch/internal/base/integer"
	"github.com/lifebatch/lifebatch/internal/engine/blockstep"
	"github.com/lifebatch/lifebatch/internal/grid/edge"
	"github.com/lifebatch/lifebatch/internal/kernel"
)

// Blocks come from the grid by chunks, which are three words wide and start at
// the tile's corner.
const chunkWords = kernel.ChunkBlocks * side / 64

// load copies the chunks with some blocks of a row to both copies on the board.
func (w *workspace) load(y int, blocks uint64) {
	grid, top := w.grid, w.area.Min.Y+(y-ring)*side
	lines, rows := grid.HaloLines(top)
	inOrder := rows >= side && top >= w.area.Min.Y-w.halo && top+side <= w.area.Max.Y+w.halo
	if grid.Topology() != edge.Plain {
		whole := grid.Paving().Whole()
		inOrder = inOrder && top >= whole.Min.Y && top+side <= whole.Max.Y
	}
	end := min(grid.Width()/64, integer.CeilDiv(w.area.Max.X, 64)+1) // of the words that can be read as they are
	for blocks != 0 {
		x := (blockstep.Lowest(blocks)+ring)&^(kernel.ChunkBlocks-1) - ring
		if word := w.area.Min.X/64 + (x-ring)/kernel.ChunkBlocks*chunkWords; inOrder && x >= ring && word+kernel.ChunkReads/8 <= end {
			w.Board.LoadChunk(x, y, lines[8*word:], grid.Stride())
		} else {
			w.gatherChunk(word, top)
			w.Board.LoadChunk(x, y, w.chunk[:], kernel.ChunkReads)
		}
		chunk := uint64(1<<kernel.ChunkBlocks-1) << max(x, 0) >> max(-x, 0)
		w.Loaded.AddRow(y, chunk)
		blocks &^= chunk
	}
}

// gatherChunk puts together a chunk that is partly beyond the grid's edges or the
// tile's halo. Cells beyond the halo are taken as dead: they do not matter, and
// other workers may be writing them.
func (w *workspace) gatherChunk(first, top int) {
	grid, stride := w.grid, w.grid.Stride()
	clear(w.chunk[:])
	if grid.Topology() != edge.Plain {
		chunk := image.Rect(64*first, top, 64*(first+chunkWords), top+side)
		grid.Gather(w.chunk[:], kernel.ChunkReads, chunk.Min, chunk.Intersect(w.area.Inset(-w.halo)))
		return
	}
	from, to := max(first, w.area.Min.X/64-1), min(first+chunkWords, integer.CeilDiv(w.area.Max.X, 64)+1)
	last := grid.LineSize()/8 - 1
	for y, end := max(top, w.area.Min.Y-w.halo), min(top+side, w.area.Max.Y+w.halo); y < end; {
		lines, rows := grid.HaloLines(y)
		var all [side]edge.Sides
		sides := all[:min(rows, end-y)]
		if from < 0 || to > last {
			grid.Boundary().ReadSides(sides, lines, stride)
		}
		for word := from; word < to; word++ {
			column := w.chunk[kernel.ChunkReads*(y-top)+8*(word-first):]
			for i := range sides {
				var cells uint64
				switch {
				case uint(word) < uint(last):
					cells = binary.LittleEndian.Uint64(lines[i*stride+8*word:])
				case word < 0:
					cells = sides[i].West
				case word == last:
					cells = sides[i].Last
				default:
					cells = sides[i].East
				}
				binary.LittleEndian.PutUint64(column[kernel.ChunkReads*i:], cells)
			}
		}
		y += len(sides)
	}
}
