package hashlife

import (
	"context"
	"encoding/binary"
	"fmt"
	"math/bits"

	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/chance"
	"github.com/lifebatch/lifebatch/internal/grid/edge"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/kernel"
)

// A torus is the size of one. The root is a square tiled with copies of it, and
// stands for a plane tiled with copies of itself.
type torus struct{ width, height int }

// repeats returns the base-2 logarithm of the number of copies in a root.
func (t torus) repeats(level int) int {
	return 2*level - bits.TrailingZeros(uint(t.width)) - bits.TrailingZeros(uint(t.height))
}

// FitsTorus reports whether Hashlife can step a grid: a plain torus in one process,
// whose sides are powers of two, under a rule without B0.
func FitsTorus(grid *cells.Grid) bool {
	return grid.Topology() == edge.Plain && grid.Chance() == chance.None && grid.Rows() == grid.Height() && !grid.Rule().HasB0() &&
		bits.OnesCount(uint(grid.Width())) == 1 && bits.OnesCount(uint(grid.Height())) == 1
}

// NewTorus returns an engine that holds a copy of a torus.
func NewTorus(ctx context.Context, grid *cells.Grid, options Options) (*Engine, error) {
	if !FitsTorus(grid) {
		return nil, fmt.Errorf("%w on this %dx%d grid: it takes the plane, or in one process a plain torus whose sides are powers of two",
			ErrOption, grid.Width(), grid.Height())
	}
	level := max(bits.TrailingZeros(uint(max(grid.Width(), grid.Height()))), plane.MinRootLevel)
	return newEngine(grid.Rule(), options, func(e *Engine) error {
		e.isTorus, e.torus = true, torus{grid.Width(), grid.Height()}
		return e.load(ctx, level, grid.Generation(), func(l *loader) id { return l.tile(grid, level, 0, 0) })
	})
}

// tile returns the square of the tiling that has its top left at (x, y).
func (l *loader) tile(grid *cells.Grid, level, x, y int) id {
	if l.err != nil {
		return 0
	}
	if level == leafLevel {
		var cells leaf
		for i := range kernel.LeafSide {
			row := binary.LittleEndian.Uint32(grid.Line((y + i) & (grid.Height() - 1))[x/8:])
			for width := grid.Width(); width < kernel.LeafSide; width *= 2 {
				row |= row << width
			}
			cells.AddToRow(i, row)
		}
		return l.addLeaf(&cells)
	}
	var q [4]id
	half := 1 << (level - 1)
	for i := range q {
		switch {
		case i%2 == 1 && half >= grid.Width():
			q[i] = q[i-1]
		case i/2 == 1 && half >= grid.Height():
			q[i] = q[i-2]
		default:
			q[i] = l.tile(grid, level-1, x+i%2*half, y+i/2*half)
		}
	}
	return l.addNode(q)
}

// CopyTo puts the cells and the generation of the engine's torus on a grid of its size.
func (e *Engine) CopyTo(grid *cells.Grid) {
	if !e.isTorus || e.torus != (torus{grid.Width(), grid.Rows()}) {
		panic("hashlife: the engine holds no such torus")
	}
	clear(grid.Lines(0, grid.Rows()))
	e.drawOnGrid(grid, e.roots[0], e.level, 0, 0)
	grid.SetGeneration(e.generation)
}

func (s *store) drawOnGrid(grid *cells.Grid, square id, level, x, y int) {
	switch {
	case square == 0 || x >= grid.Width() || y >= grid.Height():
	case level == leafLevel:
		columns := ^uint32(0) >> max(0, kernel.LeafSide-grid.Width())
		for i := range min(kernel.LeafSide, grid.Height()) {
			binary.LittleEndian.PutUint32(grid.Line(y + i)[x/8:], s.leaf(square).Row(i)&columns)
		}
	default:
		for i, q := range s.nodes.Items[square].quadrants {
			s.drawOnGrid(grid, q, level-1, x+i%2<<(level-1), y+i/2<<(level-1))
		}
	}
}

// stepTorus takes the second root to the third.
func (e *Engine) stepTorus(generations int64) bool {
	w, level := e.workers[0], e.level
	problem, result := &e.roots[1], &e.roots[2]
	for ; level < max(e.level+1, log2(generations)+2); level++ {
		if !w.checkIn() {
			return false
		}
		*problem = w.join([4]id{*problem, *problem, *problem, *problem})
	}
	if !w.solve(step{level, generations}, e.roots[1:2], e.roots[2:]) || !w.checkIn() {
		return false
	}
	if level == e.level+1 { // the centre of four copies is half a copy out of line
		q := e.nodes.Items[*result].quadrants
		*result = w.join([4]id{q[se], q[sw], q[ne], q[nw]})
	}
	for ; level > e.level+1; level-- {
		*result = e.nodes.Items[*result].quadrants[nw]
	}
	return true
}
