package kernel

import (
	"encoding/binary"
	"image"
)

// MostRowsWithPrevious is [MostRows] for [Board.ShapeWithPrevious].
func MostRowsWithPrevious(rowSize int) int {
	return max(0, (planeStride-4*clearance(rowSize)-3*widest)/2/rowSize*RowMultiple)
}

// ShapeWithPrevious is [Board.Shape] for a board whose steps do not overwrite the previous generation.
func (b *Board) ShapeWithPrevious(rowSize, rows int) {
	if rows > MostRowsWithPrevious(rowSize) {
		panic("kernel: no such board")
	}
	b.Shape(rowSize, rows)
	b.rise = 2*clearance(rowSize) + (b.length()+widest-1)&^(widest-1)
	b.place(true)
}

// UndoMarked undoes the last step for the cells that a strip marks. The board must hold
// the previous generation. Here and below, whatever the strip has past the right edge must be zero.
func (b *Board) UndoMarked(marks Strip) {
	b.applyMarks(marks, func(l *loops) loop { return l.takeMarked })
}

// UndoUnmarked undoes the last step for all cells but those that a strip marks.
func (b *Board) UndoUnmarked(marks Strip) {
	b.place(!b.raised)
	b.UndoMarked(marks)
}

// FlipMarked flips the cells that a strip marks.
func (b *Board) FlipMarked(marks Strip) {
	b.applyMarks(marks, func(l *loops) loop { return l.flipMarked })
}

// FlipAll flips every cell.
func (b *Board) FlipAll() {
	for array := range 2 * Layers {
		cells := b.memory[b.origin+array*planeStride:][:(b.length()+7)&^7]
		for ; len(cells) >= 8; cells = cells[8:] {
			binary.NativeEndian.PutUint64(cells, ^binary.NativeEndian.Uint64(cells))
		}
	}
}

// applyMarks is like transfer, but ends a row with narrower vectors, since no cell may be flipped twice.
func (b *Board) applyMarks(s Strip, loopOf func(*loops) loop) {
	layers, other := b.clearCursors(), b.originWhen(!b.raised)
	for row, height := 0, 2*b.pairs; row < height; {
		var runs [Layers]Run
		rows := height - row
		for layer := range runs {
			runs[layer] = s.RunAt(layer*height + row)
			rows = min(rows, runs[layer].Rows())
		}
		for done := 0; done < s.Size; {
			fitting := b.fitting(s.Size - done)
			apply, vectors := loopOf(fitting), (s.Size-done)/fitting.vectorSize
			for i := range rows {
				for layer := range runs {
					layers[layer] = &runs[layer].Bytes[i*runs[layer].Stride()+done]
				}
				at := b.rowOffset(row+i) + s.Left + done
				b.at[atSource], b.at[atTarget] = &b.memory[other+at], &b.memory[b.origin+at]
				apply(&b.at, vectors, fitting.vectorSize, 0)
			}
			done += vectors * fitting.vectorSize
		}
		row += rows
	}
	b.clearCursors()
}

// rowOffset returns where plane 0 of a row of the layers lies, from the origin.
func (b *Board) rowOffset(row int) int { return row&1*Layers*planeStride + row>>1*b.rowSize }

// A Cell is one cell of a board, and a state for it.
type Cell struct {
	offset     int32 // from the origin
	bit, state byte  // the state is the bit, or 0
}

// AppendCells lists the cells at some points, which count from a corner, with their present states.
func (b *Board) AppendCells(list []Cell, points []image.Point, corner image.Point) []Cell {
	height := uint32(2 * b.pairs)
	for _, p := range points {
		x, y := corner.X+p.X, uint32(corner.Y+p.Y)
		offset, bit := b.rowOffset(int(y%height))+x&7*planeStride+x>>3, byte(1)<<(y/height&7)
		list = append(list, Cell{int32(offset), bit, b.memory[b.origin+offset] & bit})
	}
	return list
}

// Restore gives cells the states with which they were listed, or the opposite ones.
func (b *Board) Restore(list []Cell, opposite bool) {
	var flip byte
	if opposite {
		flip = 0xff
	}
	cells := b.memory[b.origin:]
	for _, c := range list {
		cells[c.offset] = cells[c.offset]&^c.bit | (c.state^flip)&c.bit
	}
}
