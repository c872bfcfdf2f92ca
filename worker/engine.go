package worker

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync/atomic"

	"github.com/lifebatch/lifebatch/internal/base/memory"
	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/engine/checkpoint"
	"github.com/lifebatch/lifebatch/internal/engine/dense"
	"github.com/lifebatch/lifebatch/internal/engine/pool"
	"github.com/lifebatch/lifebatch/internal/engine/sparse"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/rule"
	"github.com/lifebatch/lifebatch/internal/kernel"
)

// An engine takes one pass at a time, dense or sparse as it sees fit. On a band
// of a torus every decision rests on values that all ranks share, so that they
// take the same passes.
type engine struct {
	grid   *cells.Grid
	plan   dense.Plan
	pool   *pool.Pool
	boards []*kernel.Board
	dense  *dense.Stepper
	sparse *sparse.Stepper // nil if skipping is off, or cannot pay
	store  *checkpoint.Store

	id         uint64 // tells this engine's changes to the grid from others'
	skipping   bool
	fullPasses int     // sparse ones, in a row
	active     float64 // the share of the torus that is being computed
	untilProbe int64   // generations until skipping is next considered
	retryAfter int64   // generations to wait the next time that skipping fails

	wanted      []int // the generations of this pass that the census asks for
	populations []uint64
}

// probeInterval is the generations between looks at whether skipping would pay.
const probeInterval = 128

var enginesMade atomic.Uint64

func newEngine(grid *cells.Grid, k *kernel.Kernel, options Options) *engine {
	problem := problemOf(grid, k, options)
	e := &engine{grid: grid, id: enginesMade.Add(1), active: 1, plan: dense.Choose(problem)}
	e.pool = pool.New(e.plan.Workers)
	for range e.plan.Workers {
		e.boards = append(e.boards, k.NewBoard(grid.Rule()))
	}
	copies := 1
	if options.UntilStable {
		copies = 3 // the start, the present, and one on the way between
	}
	e.store = checkpoint.NewStore(grid, e.pool, copies)

	e.dense = dense.New(grid, e.pool, e.boards, problem, e.plan)
	if options.Dense || !sparse.Suits(grid) {
		e.dense.SetScratch(memory.Allocate(e.dense.ScratchSize()))
	} else {
		e.sparse = sparse.New(grid, e.pool, e.boards, options.Census != nil)
		held := memory.Allocate(max(e.dense.ScratchSize(), e.sparse.ScratchSize()))
		e.dense.SetScratch(held)
		e.sparse.SetScratch(held)
	}
	if options.Census != nil {
		longest := max(e.plan.Halo, sparse.Period)
		e.wanted, e.populations = make([]int, 0, longest), make([]uint64, longest)
	}
	return e
}

// problemOf says what to plan for. It is collective: ranks need one halo depth.
func problemOf(grid *cells.Grid, k *kernel.Kernel, options Options) dense.Problem {
	cpus := runtime.GOMAXPROCS(0)
	problem := dense.Problem{
		Width: grid.Width(), Rows: grid.Rows(), Ghosts: grid.Ghosts(),
		Workers: min(cmp.Or(options.Workers, cpus), max(64, 4*cpus)), // each costs a megabyte
		Halo:    options.Halo, OtherRule: grid.Rule() != rule.Life,
		VectorSize: k.VectorSize(), CacheSize: dense.CacheSize(),
	}
	if ranks := grid.Comm(); ranks.Size() > 1 {
		depths := ranks.Gather([]byte{byte(dense.Choose(problem).Halo)})
		problem.Halo = int(slices.Min(slices.Concat(depths...)))
	}
	return problem
}

// claim reports whether nothing but this engine has changed the torus since the last claim.
func (e *engine) claim() bool { return !e.agreeOn(!e.grid.Claim(e.id)) }

func (e *engine) close() {
	e.pool.Close()
	for _, board := range e.boards {
		board.Release()
	}
}

// reset follows any change to the grid that was not a pass.
func (e *engine) reset() {
	e.skipping, e.fullPasses, e.untilProbe, e.retryAfter = false, 0, 0, probeInterval
	for _, board := range e.boards {
		board.SetRule(e.grid.Rule())
	}
}

func (e *engine) restore(c *checkpoint.Checkpoint) {
	e.store.Restore(c)
	e.reset()
}

// pass advances by at least one generation, and not past target. A dense pass
// also ends at stop. If any rank's context has ended it does nothing.
func (e *engine) pass(ctx context.Context, stop, target int64, census Census) error {
	if err := e.agreeOnError(ctx.Err()); err != nil {
		return err
	}
	start := e.grid.Generation()
	e.considerSkipping(target - start)

	length := int(min(target-start, sparse.Period))
	if !e.skipping {
		e.active = 1
	} else {
		e.skipping = e.sparsePass(length, census)
	}
	if !e.skipping {
		length = int(min(stop-start, int64(e.plan.Halo)))
		e.ask(census, length)
		e.dense.Pass(length, e.wanted, e.populations[:len(e.wanted)])
		e.untilProbe -= int64(length)
	}
	e.grid.SteppedTo(start + int64(length))
	return e.report(census, start)
}

// sparsePass reports false, having done nothing, if a dense pass is cheaper.
func (e *engine) sparsePass(length int, census Census) bool {
	e.ask(census, length)
	done := e.sparse.Pass(length, e.wanted, e.populations[:len(e.wanted)])
	switch {
	case length < sparse.Period:
		e.fullPasses = 0 // the last few generations to a target say nothing of what is awake
	case done:
		e.fullPasses, e.active = e.fullPasses+1, e.sparse.Active()
	default:
		e.fullPasses, e.active = 0, 1
		e.backOff()
	}
	return done
}

func (e *engine) considerSkipping(remaining int64) {
	if e.sparse == nil || e.skipping || e.untilProbe > 0 {
		return
	}
	if !e.sparse.Promising(remaining < probeInterval) {
		e.untilProbe = probeInterval
		return
	}
	e.skipping = e.sparse.Begin()
	if !e.skipping {
		e.backOff()
	}
}

// backOff keeps a torus on the edge from paying for Begin over and over.
func (e *engine) backOff() {
	e.untilProbe, e.retryAfter = e.retryAfter, min(2*e.retryAfter, 64*probeInterval)
}

// ask lists the generations of the coming pass that the census wants.
func (e *engine) ask(census Census, length int) {
	e.wanted = e.wanted[:0]
	if census == nil {
		return
	}
	start := e.grid.Generation()
	for last := start; last-start < int64(length); {
		next := census.Next(last)
		if next <= last || next-start > int64(length) {
			return
		}
		e.wanted, last = append(e.wanted, int(next-start)), next
	}
}

func (e *engine) report(census Census, start int64) (err error) {
	if len(e.wanted) == 0 {
		return nil
	}
	for i := 0; i < len(e.wanted) && err == nil; i++ {
		err = census.Record(start+int64(e.wanted[i]), int64(e.populations[i]))
	}
	return e.agreeOnError(err)
}

// fingerprint returns a number that differs only if the cells do.
func (e *engine) fingerprint() uint64 {
	switch {
	case e.sparse == nil:
		return e.store.Hash() // quicker, but no sparse pass could keep it up
	case e.skipping:
		return e.sparse.Current()
	}
	return e.sparse.Fingerprint()
}

// idle reports whether the last pass proved that the torus repeats.
func (e *engine) idle() bool { return e.fullPasses > 0 && e.sparse.Idle() }

func (e *engine) agreeOn(condition bool) bool { return comm.Any(e.grid.Comm(), condition) }

// agreeOnError is comm.FirstError, made cheap for the usual case of no error.
func (e *engine) agreeOnError(err error) error {
	if !e.agreeOn(err != nil) {
		return nil
	}
	return comm.FirstError(e.grid.Comm(), err, context.Canceled, context.DeadlineExceeded)
}
