package sparse

import (
	"image"
	"math/bits"

	"github.com/lifebatch/lifebatch/internal/base/integer"
	"github.com/lifebatch/lifebatch/internal/engine/blockstep"
	"github.com/lifebatch/lifebatch/internal/kernel"
)

// A blockSet is some blocks of one tile, counted from its corner.
type blockSet struct {
	words []uint64
	box   image.Rectangle // holds them all
}

func newBlockSet(area image.Rectangle) blockSet {
	return blockSet{words: make([]uint64, integer.CeilDiv(area.Dy(), side))}
}

func (s *blockSet) clear() {
	clear(s.words[s.box.Min.Y:s.box.Max.Y])
	s.box = image.Rectangle{}
}

func (s *blockSet) addRow(y int, word uint64) {
	if word != 0 {
		s.words[y] |= word
		s.box = s.box.Union(image.Rect(blockstep.Lowest(word), y, bits.Len64(word), y+1))
	}
}

// addBitmap adds the blocks of a bitmap that lie in the tile, which fills a frame.
func (s *blockSet) addBitmap(b *blockstep.Bitmap, tile blockstep.Frame) {
	for rows := b.Rows & tile.Rows; rows != 0; rows &= rows - 1 {
		y := blockstep.Lowest(rows)
		s.addRow(y-ring, b.Words[y]&tile.Columns>>ring)
	}
}

// addTo adds to a bitmap the blocks that overlap any of the set. Its tile's corner
// lies so far from the corner of the tile on the board.
func (s *blockSet) addTo(b *blockstep.Bitmap, offset image.Point) {
	const bias = 2 * kernel.BlocksAcross // makes the divisions round down
	x, y := offset.X+bias*side, offset.Y+bias*side
	columns, rows := x/side-bias+ring, y/side-bias+ring
	shift := func(word uint64, by int) uint64 { return word << uint(max(by, 0)) >> uint(max(-by, 0)) }
	for row := max(s.box.Min.Y, -rows-1); row < min(s.box.Max.Y, kernel.BlocksAcross-rows); row++ {
		word := shift(s.words[row], columns)
		if x%side != 0 {
			word |= shift(s.words[row], columns+1)
		}
		if b.AddRow(row+rows, word); y%side != 0 {
			b.AddRow(row+rows+1, word)
		}
	}
}
