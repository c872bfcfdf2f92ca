package engine

import (
	"image"

	"github.com/lifebatch/lifebatch/internal/engine/dense"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/chance"
	"github.com/lifebatch/lifebatch/internal/grid/edge"
)

// premises are what a plan rests on that may change between passes.
type premises struct {
	topology    edge.Topology
	deepestHalo int
	chance      chance.Chance
}

func premisesOf(grid *cells.Grid) premises {
	return premises{grid.Topology(), grid.DeepestHalo(), grid.Chance()}
}

// Tile returns the cells of a whole tile of this rank's dense passes.
func (e *Engine) Tile() image.Point { return e.dense.Tile() }

// replan makes the steppers anew, for the same workers, if the edges or the chance call for it.
func (e *Engine) replan() {
	if e.premises != premisesOf(e.grid) {
		options := e.options
		options.Workers = e.pool.Size()
		e.makeSteppers(planFor(e.grid, e.kernel, options))
	}
}

func (e *Engine) makeSteppers(plan dense.Plan, perSecond int) {
	e.premises, e.chooser = premisesOf(e.grid), newChooser(e.grid, e.pool, e.boards, plan, perSecond, e.options)
	longest := 0
	if e.options.Counting {
		longest = max(plan.Halo, cells.MaxHalo)
	}
	e.wanted, e.sums = make([]int, 0, longest), make([]uint64, sumPopulations+longest)
	e.gauge.setHalo(plan.Halo)
}
