package dense

import (
	"cmp"
	"image"
	"math"
	"slices"

	"github.com/lifebatch/lifebatch/internal/base/integer"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
)

// Tile returns the cells of a whole tile.
func (s *Stepper) Tile() image.Point {
	return image.Pt(min(64*s.plan.TileWords, s.grid.Width()), s.plan.TileHeight)
}

// force returns the plan whose tiles are as near to p.Tile as tiles can be. They
// must fit a board, but need not fit the cache.
func (p Problem) force() Plan {
	p.CacheSize = math.MaxInt
	asked := Plan{Workers: 1, TileWords: p.widthNear(integer.CeilDiv(p.Tile.X, 64)), TileHeight: min(p.Tile.Y, p.Rows)}
	if asked.TileHeight == p.Rows && p.spansWidth(asked) && p.fitsWithoutHalo(asked) && p.rowSize(asked) <= widestRow {
		asked.Halo = p.passOfOneTile()
		return asked
	}
	// A halo takes room on the board, so a tuned one gives way to the tile if that helps.
	var plans, uncut []Plan
	deepest := cmp.Or(p.DeepestHalo, cells.MaxHalo)
	for halo := min(cmp.Or(p.Halo, 1), deepest); halo <= min(cmp.Or(p.Halo, deepest), deepest); halo *= 2 {
		asked.Halo = halo
		plan := p.cutToBoard(asked)
		columns, rows := p.shape(plan)
		plan.Workers = min(p.Workers, columns*rows)
		if plans = append(plans, plan); plan.TileWords == asked.TileWords && plan.TileHeight == asked.TileHeight {
			uncut = append(uncut, plan)
		}
	}
	if uncut != nil {
		plans = uncut
	}
	return slices.MinFunc(plans, func(a, b Plan) int { return cmp.Compare(p.cost(a), p.cost(b)) })
}

// cutToBoard shrinks a plan's tiles until a board holds one with its halo.
func (p Problem) cutToBoard(plan Plan) Plan {
	tallest := func() int { return p.mostRows(p.rowSize(plan)) - 2*plan.Halo }
	for words := min(plan.TileWords, widestRow/8); 8*plan.TileWords > widestRow || tallest() < 1; words-- {
		plan.TileWords = p.widthNear(words)
	}
	if !p.fitsWithoutHalo(plan) {
		plan.TileHeight = min(plan.TileHeight, tallest())
	}
	return plan
}
