package dense

import (
	"github.com/lifebatch/lifebatch/internal/base/integer"
	"github.com/lifebatch/lifebatch/internal/grid/edge"
	"github.com/lifebatch/lifebatch/internal/kernel"
)

// This file says what board a plan's tiles need.

func (p Problem) words() int { return integer.CeilDiv(p.Width, 64) }

func (p Problem) shape(plan Plan) (columns, rows int) {
	return integer.CeilDiv(p.words(), plan.TileWords), integer.CeilDiv(p.Rows, plan.TileHeight)
}

// spansWidth reports whether a board holds whole rows, and so needs no halo at the sides.
func (p Problem) spansWidth(plan Plan) bool {
	return plan.TileWords == p.words() && p.Edges.StraightSides()
}

// spansHeight reports whether nobody else reads a tile's top and bottom rows.
func (p Problem) spansHeight(plan Plan) bool {
	return p.Ghosts == 0 && plan.TileHeight == p.Rows && p.Edges.StraightEnds()
}

// fillsBoard reports whether a board's top and bottom are the torus's own, so
// that it needs no halo there.
func (p Problem) fillsBoard(plan Plan) bool {
	return p.spansHeight(plan) && p.Rows%kernel.RowMultiple == 0 && p.Edges != edge.Dead
}

// hasDeadEnds reports whether a board needs only a dead row above the tile, and one below.
func (p Problem) hasDeadEnds(plan Plan) bool { return p.spansHeight(plan) && p.Edges == edge.Dead }

// fitsWithoutHalo reports whether a board can hold whole columns, for a pass of any length.
func (p Problem) fitsWithoutHalo(plan Plan) bool {
	return (p.fillsBoard(plan) || p.hasDeadEnds(plan)) && p.boardRows(plan, p.Rows) <= p.mostRows(p.rowSize(plan))
}

func (p Problem) rowSize(plan Plan) int {
	if p.spansWidth(plan) {
		return p.Width/8 + 2
	}
	return 8 * (plan.TileWords + 2)
}

func (p Problem) boardRows(plan Plan, height int) int {
	if p.fillsBoard(plan) {
		return height
	} else if p.hasDeadEnds(plan) {
		return integer.RoundUp(height+2, kernel.RowMultiple)
	}
	return integer.RoundUp(height+2*plan.Halo, kernel.RowMultiple)
}

func (p Problem) mostRows(rowSize int) int {
	most, copies := kernel.MostRows(rowSize), 1
	if p.Fields.needsPrevious() {
		most, copies = kernel.MostRowsWithPrevious(rowSize), 2
	}
	return min(most, p.CacheSize/copies/rowSize/kernel.RowMultiple*kernel.RowMultiple)
}
