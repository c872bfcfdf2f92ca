package sparse

import (
	"image"
	"math/bits"

	"github.com/lifebatch/lifebatch/internal/kernel"
)

// A bitmap has a bit for each block of a board: a word for each row, with the
// western block lowest.
type bitmap struct {
	rows  uint64 // a bit for each word that may be other than zero
	words [kernel.BlocksAcross]uint64
}

// A frame is a rectangle of a board's blocks, as masks for a bitmap.
type frame struct{ rows, columns uint64 }

// frameOf returns the blocks that hold cells of an area, which counts from the
// corner of the tile on the board.
func frameOf(area image.Rectangle) frame {
	span := func(from, to int) uint64 {
		const whole = kernel.BlocksAcross * side
		from, to = min(max(from+ring*side, 0), whole), min(max(to+ring*side, 0), whole)
		return 1<<((to+side-1)/side) - 1<<(from/side)
	}
	return frame{span(area.Min.Y, area.Max.Y), span(area.Min.X, area.Max.X)}
}

func (f frame) size() int { return bits.OnesCount64(f.rows) * bits.OnesCount64(f.columns) }

// lowest returns the place of the lowest bit that is set, as an index that needs no check.
func lowest(word uint64) int { return bits.TrailingZeros64(word) & 63 }

// widen adds the bits on either side of each.
func widen(word uint64) uint64 { return word<<1 | word | word>>1 }

func (b *bitmap) clear() {
	for ; b.rows != 0; b.rows &= b.rows - 1 {
		b.words[lowest(b.rows)] = 0
	}
}

func (b *bitmap) addRow(y int, word uint64) {
	if word != 0 && uint(y) < kernel.BlocksAcross {
		b.rows |= 1 << y
		b.words[y] |= word
	}
}

func (b *bitmap) addFrame(f frame) {
	for rows := f.rows; rows != 0; rows &= rows - 1 {
		b.addRow(lowest(rows), f.columns)
	}
}

// addSet adds the blocks that overlap any of a tile's set. That tile's corner
// lies so far from the corner of the tile on the board.
func (b *bitmap) addSet(s *blockSet, offset image.Point) {
	const bias = 2 * kernel.BlocksAcross // makes the divisions round down
	x, y := offset.X+bias*side, offset.Y+bias*side
	columns, rows := x/side-bias+ring, y/side-bias+ring
	shift := func(word uint64, by int) uint64 { return word << uint(max(by, 0)) >> uint(max(-by, 0)) }
	for row := max(s.box.Min.Y, -rows-1); row < min(s.box.Max.Y, kernel.BlocksAcross-rows); row++ {
		word := shift(s.words[row], columns)
		if x%side != 0 {
			word |= shift(s.words[row], columns+1)
		}
		if b.addRow(row+rows, word); y%side != 0 {
			b.addRow(row+rows+1, word)
		}
	}
}

// addNear adds the blocks of a mask that are among some others, or next to them.
func (b *bitmap) addNear(others, mask *bitmap) {
	for rows := widen(others.rows) & mask.rows; rows != 0; rows &= rows - 1 {
		y := lowest(rows)
		b.addRow(y, widen(others.words[max(y-1, 0)]|others.words[y]|others.words[min(y+1, 63)])&mask.words[y])
	}
}

func (b *bitmap) count(within frame) (blocks int) {
	for rows := b.rows & within.rows; rows != 0; rows &= rows - 1 {
		blocks += bits.OnesCount64(b.words[lowest(rows)] & within.columns)
	}
	return blocks
}

// A blockSet is some blocks of one tile, counted from its corner.
type blockSet struct {
	words []uint64
	box   image.Rectangle // holds them all
}

func newBlockSet(area image.Rectangle) blockSet {
	return blockSet{words: make([]uint64, ceilDiv(area.Dy(), side))}
}

func (s *blockSet) clear() {
	clear(s.words[s.box.Min.Y:s.box.Max.Y])
	s.box = image.Rectangle{}
}

func (s *blockSet) addRow(y int, word uint64) {
	if word != 0 {
		s.words[y] |= word
		s.box = s.box.Union(image.Rect(lowest(word), y, bits.Len64(word), y+1))
	}
}

// addBitmap adds the blocks of a bitmap that lie in the tile, which fills a frame.
func (s *blockSet) addBitmap(b *bitmap, tile frame) {
	for rows := b.rows & tile.rows; rows != 0; rows &= rows - 1 {
		y := lowest(rows)
		s.addRow(y-ring, b.words[y]&tile.columns>>ring)
	}
}
