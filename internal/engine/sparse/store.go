package sparse

import (
	"encoding/binary"
	"image"
	"math/bits"

	"github.com/lifebatch/lifebatch/internal/base/integer"
	"github.com/lifebatch/lifebatch/internal/engine/blockstep"
	"github.com/lifebatch/lifebatch/internal/engine/dense"
	"github.com/lifebatch/lifebatch/internal/engine/fingerprint"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/kernel"
)

// Cells go back to the grid by pieces: one word of each row of a row of blocks.

// store writes the blocks that may have changed to the grid, holding back
// changes to the rim, and notes which have live cells.
func (w *workspace) store(t *tile) {
	t.changed = image.Rectangle{}
	t.next.occupied.clear()
	words := integer.CeilDiv(t.area.Dx(), 64)
	for row, occupied := range t.now.occupied.words {
		altered := w.Altered.Words[(row+ring)&63] & w.own.Columns >> ring
		occupied &^= altered
		var given [longestSide/8 + 8]byte // marks the cells of w.rows that count
		var pieces uint64
		for stored := 0; altered != 0; altered &= altered - 1 {
			x := blockstep.Lowest(altered)
			if x >= stored {
				first := min(x, kernel.BlocksAcross-ring-kernel.ChunkBlocks)
				w.Board.StoreChunk(w.Current, kernel.PlaceOf(first+ring, row+ring), &w.rows, first)
				stored = first + kernel.ChunkBlocks
			}
			if !w.Board.Block(w.Current, kernel.PlaceOf(x+ring, row+ring)).IsEmpty() {
				occupied |= 1 << x
			}
			binary.LittleEndian.PutUint32(given[x*side/8:], 1<<side-1)
			pieces |= 1<<(x*side/64) | 1<<((x*side+side-1)/64)
		}
		for pieces &= 1<<words - 1; pieces != 0; pieces &= pieces - 1 {
			word := blockstep.Lowest(pieces)
			w.storePiece(t, word, row, binary.LittleEndian.Uint64(given[8*word:]))
		}
		t.next.occupied.addRow(row, occupied)
	}
}

// storePiece takes the given columns of a piece from w.rows.
func (w *workspace) storePiece(t *tile, word, row int, given uint64) {
	left, top := t.area.Min.X+64*word, t.area.Min.Y+row*side
	given &= 1<<uint(min(t.area.Max.X-left, 64)) - 1
	height, stride := min(side, t.area.Max.Y-top), w.grid.Stride()
	lines := w.grid.Lines(top, top+height)[left/8:]

	rows, inRim := kernel.RunOf(lines, stride, height), t.rim.rowsIn(word, row*side)&(1<<height-1)
	if inRim == 0 && !w.pass.hashing {
		if w.rows.Merge(word, given, rows) {
			t.changed = t.changed.Union(image.Rect(left, top, left+bits.Len64(given), top+height))
		}
		return
	}

	var flips [side]uint64
	changed := w.rows.Compare(word, given, rows, &flips)
	if changed == 0 {
		return
	}
	t.changed = t.changed.Union(image.Rect(left, top+blockstep.Lowest(changed), left+bits.Len64(given), top+bits.Len64(changed)))

	held := changed & inRim
	if held != 0 {
		t.held = binary.LittleEndian.AppendUint64(t.held, held<<32|uint64(row)<<8|uint64(word))
	}
	first, nextRow := fingerprint.PlaceOf(w.grid, left/64, top)
	var difference uint64
	for ; changed != 0; changed &= changed - 1 {
		y := blockstep.Lowest(changed)
		cells, place := lines[y*stride:y*stride+8], first+fingerprint.Place(y)*nextRow
		before := binary.LittleEndian.Uint64(cells)
		after := before ^ flips[y]
		difference += fingerprint.Term(after, place) - fingerprint.Term(before, place)
		if held>>y&1 != 0 {
			t.held = binary.LittleEndian.AppendUint64(t.held, after)
		} else {
			binary.LittleEndian.PutUint64(cells, after)
		}
	}
	t.fingerprint += difference
	w.tally.fingerprint += difference
}

// writeRim writes what was held back: for each piece a word that says which it
// is and which of its rows follow, and then those.
func (t *tile) writeRim(grid *cells.Grid) {
	for held := t.held; len(held) > 0; {
		header := binary.LittleEndian.Uint64(held)
		held = held[8:]
		at, top := t.area.Min.X/8+8*int(uint8(header)), t.area.Min.Y+side*int(uint8(header>>8))
		for rows := header >> 32; rows != 0; rows &= rows - 1 {
			*(*[8]byte)(grid.Line(top + blockstep.Lowest(rows))[at:]) = [8]byte(held)
			held = held[8:]
		}
	}
	t.held = t.held[:0]
}

// A rim is the part of a tile that other tiles read as their halo.
type rim struct {
	words, height int // of the tile
	rows          int // at the top, and at the bottom
	west, east    int // in words
}

func (l *layout) rimOf(area image.Rectangle) rim {
	r := rim{words: integer.CeilDiv(area.Dx(), 64), height: area.Dy()}
	r.rows, r.west, r.east = dense.Rim(l.grid, area, l.halo)
	return r
}

// rowsIn returns a bit for each row of a piece that lies in the rim.
func (r *rim) rowsIn(word, top int) uint64 {
	if word < r.west || word >= r.words-r.east {
		return 1<<side - 1
	}
	below := func(y int) uint64 { return 1<<uint(min(max(y-top, 0), side)) - 1 }
	return below(r.rows) | ^below(r.height-r.rows)
}

// scratchSize is enough for a change to every word of the rim, stepped either way.
func (r *rim) scratchSize() int {
	sides := r.west + r.east
	words := sides*(r.height+integer.CeilDiv(r.height, side)) + (r.words-sides)*2*(r.rows+integer.CeilDiv(r.rows+side, side))
	return integer.RoundUp(8*words+dense.ScratchSlack, 128)
}

// ScratchSize returns the bytes that wait for the end of each pass.
func (s *Stepper) ScratchSize() (size int) {
	for i := range s.ownTiles() {
		rim := s.rimOf(s.area(i))
		size += rim.scratchSize()
	}
	return size
}
