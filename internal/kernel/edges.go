package kernel

import (
	"encoding/binary"
	"image"
)

// Beside a dead edge, cells that are born outside the grid must be killed before
// the next generation can see them.

// ClearAround kills the cells that touch a rectangle from outside, as far as they
// lie on the board. Whatever is further out then cannot reach it in a step.
func (b *Board) ClearAround(r image.Rectangle) {
	for _, x := range [...]int{r.Min.X - 1, r.Max.X} {
		if 0 <= x && x < 8*b.rowSize {
			b.clearColumn(x)
		}
	}
	for _, y := range [...]int{r.Min.Y - 1, r.Max.Y} {
		if 0 <= y && y < RowMultiple*b.pairs {
			b.clearRow(y)
		}
	}
}

func (b *Board) clearColumn(x int) {
	first, length, rowSize := b.origin+x&7*planeStride+x>>3, uint(b.length()), uint(b.rowSize)
	even, odd := b.memory[first:][:length], b.memory[first+Layers*planeStride:][:length]
	for i := uint(0); i < length; i += rowSize {
		even[i], odd[i] = 0, 0
	}
}

func (b *Board) clearRow(y int) {
	layer, row := y/(2*b.pairs), y%(2*b.pairs)
	first, others := b.origin+row&1*Layers*planeStride+row>>1*b.rowSize, ^(uint64(0x0101010101010101) << layer)
	for plane := range 8 {
		cells := b.memory[first+plane*planeStride:][:b.rowSize]
		for ; len(cells) >= 8; cells = cells[8:] {
			binary.NativeEndian.PutUint64(cells, binary.NativeEndian.Uint64(cells)&others)
		}
		for i := range cells {
			cells[i] &= byte(others)
		}
	}
}

// A Fence says which cells of one lane's window may live.
type Fence struct {
	Lane          int
	Rows, Columns uint32 // a bit for each
}

// FenceOf returns the fence round a rectangle, which counts from the corner of a
// lane's block.
func FenceOf(lane int, r image.Rectangle) Fence {
	span := func(from, to int) uint32 {
		from, to = min(max(from+BlockMargin, 0), windowSide), min(max(to+BlockMargin, 0), windowSide)
		return uint32(uint64(1)<<to - uint64(1)<<from)
	}
	return Fence{lane, span(r.Min.Y, r.Max.Y), span(r.Min.X, r.Max.X)}
}

// clearOutside kills what lies outside a fence in one generation's window.
func (b *Board) clearOutside(f Fence, generation int) {
	first, shift := b.windowRow(generation, 0), f.Lane&1*32
	for row := generation; row < windowSide-generation; row++ {
		outside := ^(f.Columns & -(f.Rows >> row & 1))
		*wordAt(first, row*b.vectorSize+f.Lane>>1*8) &^= uint64(outside) << shift
	}
}
