package engine

import (
	"cmp"
	"image"
	"runtime"

	"github.com/lifebatch/lifebatch/internal/engine/dense"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/chance"
	"github.com/lifebatch/lifebatch/internal/grid/edge"
	"github.com/lifebatch/lifebatch/internal/grid/rule"
	"github.com/lifebatch/lifebatch/internal/kernel"
)

// planInputs are what a plan rests on that may change between passes.
type planInputs struct {
	topology edge.Topology
	rule     rule.Table
	chance   chance.Chance
}

func planInputsOf(grid *cells.Grid) planInputs {
	return planInputs{grid.Topology(), grid.Rule().Table(), grid.Chance()}
}

// A pace bounds the passes that would delay a stop. Both its fields count generations.
type pace struct {
	perSecond int // stepped densely, up to the deepest halo
	shortest  int // see [dense.Problem.ShortestPass]
}

// planFor plans dense passes. Ranks must agree on their pace, and on the depth of halos.
func planFor(grid *cells.Grid, k *kernel.Kernel, options Options) (dense.Plan, pace) {
	cpus, fields := runtime.GOMAXPROCS(0), dense.NewFields(grid.Chance())
	problem := dense.Problem{
		Width: grid.Width(), Rows: grid.Rows(), Edges: grid.Topology(), Ghosts: grid.Ghosts(), DeepestHalo: grid.DeepestHalo(),
		Workers: min(cmp.Or(options.Workers, cpus), max(64, 4*cpus)), // each costs a megabyte
		Halo:    options.Halo, Tile: options.Tile, Fields: fields, Slowdown: k.Slowdown(grid.Rule()) + fields.Slowdown(),
		VectorSize: k.VectorSize(), CacheSize: kernel.CacheSize(),
	}
	plan := dense.Choose(problem)
	p := pace{int(min(problem.GenerationsPerSecond(plan.Workers), cells.MaxHalo)), problem.ShortestPass()}
	if grid.Comm().Size() == 1 {
		return plan, p
	}
	problem.Halo = plan.Halo
	for _, other := range grid.Comm().Gather([]byte{byte(plan.Halo), byte(p.perSecond), byte(p.shortest)}) {
		problem.Halo, p = min(problem.Halo, int(other[0])), pace{min(p.perSecond, int(other[1])), min(p.shortest, int(other[2]))}
	}
	return dense.Choose(problem), p
}

// Tile returns the cells of a whole tile of this rank's dense passes.
func (e *Engine) Tile() image.Point { return e.dense.Tile() }

// replan makes the steppers anew, for the same workers, if the edges, the rule or the chance have changed.
func (e *Engine) replan() {
	if e.planInputs != planInputsOf(e.grid) {
		options := e.options
		options.Workers = e.pool.Size()
		e.makeSteppers(planFor(e.grid, e.kernel, options))
	}
}

func (e *Engine) makeSteppers(plan dense.Plan, pace pace) {
	e.planInputs, e.chooser = planInputsOf(e.grid), newChooser(e.grid, e.pool, e.boards, plan, pace, e.options)
	longest := 0
	if e.options.Counting {
		longest = max(plan.Halo, cells.MaxHalo)
	}
	e.wanted, e.sums = make([]int, 0, longest), make([]uint64, sumPopulations+longest)
	e.gauge.setHalo(plan.Halo)
}
