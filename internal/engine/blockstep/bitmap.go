package blockstep

import (
	"image"
	"math/bits"

	"github.com/lifebatch/lifebatch/internal/kernel"
)

const (
	side = kernel.BlockSide
	// Ring is the blocks on a board before a tile's first: three of halo, and one
	// that the halo's windows look into.
	Ring = 4
)

// A Bitmap has a bit for each block of a board: a word for each row, with the
// western block lowest.
type Bitmap struct {
	Rows  uint64 // a bit for each word that may be other than zero
	Words [kernel.BlocksAcross]uint64
}

// A Frame is a rectangle of a board's blocks, as masks for a bitmap.
type Frame struct{ Rows, Columns uint64 }

// FrameOf returns the blocks that hold cells of an area, which counts from the
// corner of the tile on the board.
func FrameOf(area image.Rectangle) Frame {
	span := func(from, to int) uint64 {
		const whole = kernel.BlocksAcross * side
		from, to = min(max(from+Ring*side, 0), whole), min(max(to+Ring*side, 0), whole)
		return 1<<((to+side-1)/side) - 1<<(from/side)
	}
	return Frame{span(area.Min.Y, area.Max.Y), span(area.Min.X, area.Max.X)}
}

// Size returns the number of blocks.
func (f Frame) Size() int { return bits.OnesCount64(f.Rows) * bits.OnesCount64(f.Columns) }

// Lowest returns the place of the lowest bit that is set, as an index that needs no check.
func Lowest(word uint64) int { return bits.TrailingZeros64(word) & 63 }

// widen adds the bits on either side of each.
func widen(word uint64) uint64 { return word<<1 | word | word>>1 }

// Clear removes every block.
func (b *Bitmap) Clear() {
	for ; b.Rows != 0; b.Rows &= b.Rows - 1 {
		b.Words[Lowest(b.Rows)] = 0
	}
}

// AddRow adds the blocks of a word, unless its row is off the board.
func (b *Bitmap) AddRow(y int, word uint64) {
	if word != 0 && uint(y) < kernel.BlocksAcross {
		b.Rows |= 1 << y
		b.Words[y] |= word
	}
}

// AddFrame adds all the blocks of a frame.
func (b *Bitmap) AddFrame(f Frame) {
	for rows := f.Rows; rows != 0; rows &= rows - 1 {
		b.AddRow(Lowest(rows), f.Columns)
	}
}

// AddNear adds the blocks of a mask that are among some others, or next to them.
func (b *Bitmap) AddNear(others, mask *Bitmap) {
	for rows := widen(others.Rows) & mask.Rows; rows != 0; rows &= rows - 1 {
		y := Lowest(rows)
		b.AddRow(y, widen(others.Words[max(y-1, 0)]|others.Words[y]|others.Words[min(y+1, 63)])&mask.Words[y])
	}
}

// Count returns the number of blocks in a frame.
func (b *Bitmap) Count(within Frame) (blocks int) {
	for rows := b.Rows & within.Rows; rows != 0; rows &= rows - 1 {
		blocks += bits.OnesCount64(b.Words[Lowest(rows)] & within.Columns)
	}
	return blocks
}
