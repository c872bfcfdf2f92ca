package tiles

import (
	"image"
	"math/bits"

	"github.com/lifebatch/lifebatch/internal/base/integer"
	"github.com/lifebatch/lifebatch/internal/engine/blockstep"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/kernel"
)

// A key is the column and the row of a tile.
type key struct{ x, y int64 }

// beside returns the key of one of a tile's near tiles.
func (k key) beside(which int) key { return key{k.x + int64(which%3-1), k.y + int64(which/3-1)} }

// A layout cuts the plane into equal tiles.
type layout struct {
	origin        plane.Point // the top left cell of tile (0, 0)
	width, height int         // of a tile, in blocks; at least ring
}

// The sides of tiles, in blocks. A smaller one would be mostly halo.
const (
	longestSide  = kernel.BlocksAcross - 2*ring
	shortestSide = 20
)

// layoutFor fits tiles to the box of the first generation. If that is a soup, it then
// fills the tiles that are stepped densely, and what escapes from it lies in others.
func layoutFor(box plane.Rect, workers int) layout {
	columns, rows := integer.CeilDiv(max(box.Width, 1), side), integer.CeilDiv(max(box.Height, 1), side)
	var across, down int64
	for longest := int64(longestSide); longest >= shortestSide; longest -= 4 {
		across, down = integer.CeilDiv(columns, longest), integer.CeilDiv(rows, longest)
		if workers == 1 || float64(across)*float64(down) >= float64(2*workers) {
			break
		}
	}
	width, height := max(integer.CeilDiv(columns, across), shortestSide), max(integer.CeilDiv(rows, down), shortestSide)
	origin := plane.Point{X: box.X - (across*width*side-box.Width)/2, Y: box.Y - (down*height*side-box.Height)/2}
	return layout{origin, int(width), int(height)}
}

// cornerOf returns the top left cell of a tile.
func (l *layout) cornerOf(k key) plane.Point {
	return plane.Point{X: l.origin.X + k.x*int64(l.width*side), Y: l.origin.Y + k.y*int64(l.height*side)}
}

// within returns the blocks on a board that have cells in its tile, or no further from it than depth.
func (l *layout) within(depth int) blockstep.Frame {
	return blockstep.FrameOf(image.Rect(0, 0, l.width*side, l.height*side).Inset(-depth))
}

// reachOf returns a bit for each near tile that lies within so many blocks of some
// blocks of a tile's row. The tile itself is one of them.
func (l *layout) reachOf(y int, blocks uint64, depth int) uint16 {
	if blocks == 0 {
		return 0
	}
	across := uint16(2)
	if blockstep.Lowest(blocks) < depth {
		across |= 1
	}
	if bits.Len64(blocks) > l.width-depth {
		across |= 4
	}
	reach := across << 3
	if y < depth {
		reach |= across
	}
	if y >= l.height-depth {
		reach |= across << 6
	}
	return reach
}

// onBoard moves the blocks of a row of the tile to the west (-1), of the board's
// own (0) or of that to the east (1) to their columns on the board.
func (l *layout) onBoard(blocks uint64, column int) uint64 {
	switch column {
	case -1:
		return blocks >> (l.width - ring)
	case 0:
		return blocks << ring
	}
	return blocks % (1 << ring) << (l.width + ring)
}

// floorDiv rounds down, so that the remainder is never negative.
func floorDiv(a int64, b int) (quotient int64, remainder int) {
	quotient, remainder = a/int64(b), int(a%int64(b))
	if remainder < 0 {
		return quotient - 1, remainder + b
	}
	return quotient, remainder
}
