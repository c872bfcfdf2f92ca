package tiles

import (
	"cmp"
	"context"
	"iter"
	"maps"
	"slices"

	"github.com/lifebatch/lifebatch/internal/base/memory"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/kernel"
)

// Squares counts the squares of a plane that have live cells, and those of them that
// are distinct, at the cost of its distinct nodes. Tiles cost what the first do.
func Squares(p plane.Plane) (live, distinct float64) {
	known := map[plane.Node]float64{}
	var count func(n plane.Node) float64
	count = func(n plane.Node) float64 {
		squares, isKnown := known[n]
		switch {
		case isKnown || n.IsEmpty():
			return squares
		case n.Level() == plane.SquareLevel:
			squares, distinct = 1, distinct+1
		default:
			for _, quadrant := range n.Quadrants() {
				squares += count(quadrant)
			}
		}
		known[n] = squares
		return squares
	}
	root, _ := p.Root()
	live = count(root)
	return live, distinct
}

// load fills an engine that has no tiles.
func (e *Engine) load(ctx context.Context, p plane.Plane) error {
	const squaresOfBlock = 4 // at most
	if live, _ := Squares(p); live/squaresOfBlock*float64(blockBytes) > float64(e.options.Memory) {
		return e.tooLarge()
	}
	for corner, square := range p.Squares(plane.Everywhere()) {
		e.addSquare(corner, square)
		if err := cmp.Or(ctx.Err(), e.checkSize(e.size)); err != nil {
			return err
		}
	}
	return nil
}

func (e *Engine) addSquare(corner plane.Point, s *plane.Square) {
	firstColumn, left := floorDiv(corner.X-e.origin.X, side)
	firstRow, top := floorDiv(corner.Y-e.origin.Y, side)
	// The block has its top left cell at (x, y) of the square.
	for row, y := firstRow, -top; y < plane.SquareSide; row, y = row+1, y+side {
		for column, x := firstColumn, -left; x < plane.SquareSide; column, x = column+1, x+side {
			var block kernel.Block
			for i := max(-y, 0); i < min(side, plane.SquareSide-y); i++ {
				block[i/2] |= s[y+i] >> max(x, 0) << max(-x, 0) % (1 << side) << (margin + i%2*32)
			}
			if !block.IsEmpty() {
				e.addBlock(column, row, &block)
			}
		}
	}
}

// addBlock makes some cells of one of the plane's blocks alive.
func (e *Engine) addBlock(column, row int64, cells *kernel.Block) {
	tileX, x := floorDiv(column, e.width)
	tileY, y := floorDiv(row, e.height)
	content := &e.tileAt(key{tileX, tileY}).now
	var before size
	if content.rows.has(y) {
		before = content.rows.at(y).size()
	}
	r := content.rows.make(y)
	block := r.make(x)
	for i := range block {
		block[i] |= cells[i]
	}
	growth := r.size().minus(before)
	content.size, e.size = content.size.plus(growth), e.size.plus(growth)
}

// Plane returns a copy of the pattern, which does not count towards the engine's memory.
func (e *Engine) Plane() (plane.Plane, error) {
	b := plane.NewBuilder(memory.Limit())
	// In reading order, a square that lies across tiles is seldom made twice.
	keys := slices.SortedFunc(maps.Keys(e.tiles), func(a, b key) int { return cmp.Or(cmp.Compare(a.y, b.y), cmp.Compare(a.x, b.x)) })
	for _, k := range keys {
		for corner, block := range e.blocksOf(k, &e.tiles[k].now) {
			// The builder is fastest if it is given one square's cells at a time.
			west := uint64(1)<<(plane.SquareSide-corner.X&(plane.SquareSide-1)) - 1
			for _, columns := range [...]uint64{west, ^west} {
				for y := 0; y < side && columns%(1<<side) != 0; y++ {
					if cells := rowOf(block, y) & columns; cells != 0 {
						b.AddBits(corner.X, corner.Y+int64(y), cells)
					}
				}
			}
		}
	}
	p, err := b.Plane()
	p.Rule, p.Generation = e.rule, e.generation
	return p, err
}

// blocksOf yields the live blocks of a tile's content, each with its top left cell.
func (l *layout) blocksOf(k key, c *content) iter.Seq2[plane.Point, *kernel.Block] {
	return func(yield func(plane.Point, *kernel.Block) bool) {
		corner := l.cornerOf(k)
		for y, r := range c.rows.all {
			for x, block := range r.all {
				if !yield(plane.Point{X: corner.X + int64(x*side), Y: corner.Y + int64(y*side)}, block) {
					return
				}
			}
		}
	}
}

// rowOf returns a row of a block, with its western cell in bit 0.
func rowOf(block *kernel.Block, y int) uint64 { return block[y/2] >> (margin + y%2*32) % (1 << side) }
