package worker

import (
	"context"
	"runtime"
	"slices"

	"github.com/lifebatch/lifebatch/internal/cells"
	"github.com/lifebatch/lifebatch/internal/kernel"
	"github.com/lifebatch/lifebatch/internal/memory"
	"github.com/lifebatch/lifebatch/internal/ring"
	"github.com/lifebatch/lifebatch/worker/internal/checkpoint"
	"github.com/lifebatch/lifebatch/worker/internal/crew"
	"github.com/lifebatch/lifebatch/worker/internal/dense"
	"github.com/lifebatch/lifebatch/worker/internal/sparse"
)

// An engine takes one pass at a time, dense or sparse as it sees fit. On a band
// of a torus every decision rests on values that all ranks share, so that they
// take the same passes.
type engine struct {
	grid   *cells.Grid
	plan   dense.Plan
	crew   *crew.Crew
	boards []*kernel.Board
	dense  *dense.Stepper
	sparse *sparse.Stepper // nil if skipping is off, or cannot pay
	keeper *checkpoint.Keeper

	skipping   bool
	active     float64 // the share of the torus that is being computed
	lastFull   bool    // whether the last pass was a full sparse one
	untilProbe int64   // generations until skipping is next considered
	patience   int64   // how long to wait after skipping has failed

	wanted      []int // the generations of this pass that the census asks for
	populations []uint64
}

// probeInterval is the generations between looks at whether skipping would pay.
const probeInterval = 128

func newEngine(grid *cells.Grid, k *kernel.Kernel, options Options) (*engine, error) {
	if err := ring.Agree(grid.Ring(), k.Check()); err != nil {
		return nil, err
	}
	problem := dense.Problem{
		Width: grid.Width(), Rows: grid.Rows(), Ghosts: grid.Ghosts(),
		Workers: options.Workers, Halo: options.Halo, OtherRule: grid.Rule() != cells.Life,
		VectorSize: k.VectorSize(), CacheSize: dense.CacheSize(),
	}
	if problem.Workers == 0 {
		problem.Workers = runtime.GOMAXPROCS(0)
	}
	if r := grid.Ring(); r.Size() > 1 {
		problem.Halo = int(slices.Min(slices.Concat(r.Gather([]byte{byte(dense.Choose(problem).Halo)})...)))
	}

	e := &engine{grid: grid, active: 1, plan: dense.Choose(problem)}
	e.crew = crew.New(e.plan.Workers)
	for range e.plan.Workers {
		e.boards = append(e.boards, k.NewBoard(grid.Rule()))
	}
	e.dense = dense.New(grid, e.crew, e.boards, problem, e.plan)
	e.keeper = checkpoint.NewKeeper(grid, e.crew)
	heldSize := e.dense.HeldSize()
	if !options.Dense && sparse.Suits(grid) {
		e.sparse = sparse.New(grid, e.crew, e.boards, options.Census != nil)
		heldSize = max(heldSize, e.sparse.HeldSize())
	}
	held := memory.Allocate(heldSize)
	if e.dense.Hold(held); e.sparse != nil {
		e.sparse.Hold(held)
	}
	if options.Census != nil {
		longest := max(e.plan.Halo, sparse.Period)
		e.wanted, e.populations = make([]int, 0, longest), make([]uint64, longest)
	}
	return e, nil
}

func (e *engine) close() {
	e.crew.Close()
	for _, board := range e.boards {
		board.Release()
	}
}

// reset follows any change to the grid that was not a pass.
func (e *engine) reset() {
	e.skipping, e.lastFull, e.untilProbe, e.patience = false, false, 0, probeInterval
	for _, board := range e.boards {
		board.SetRule(e.grid.Rule())
	}
}

func (e *engine) restore(c *checkpoint.Checkpoint) {
	e.keeper.Restore(c)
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

	length, wasSkipping := int(min(target-start, sparse.Period)), e.skipping
	if e.skipping {
		e.ask(census, length)
		e.skipping = e.sparse.Pass(length, e.wanted, e.populations[:len(e.wanted)])
	}
	// The few generations left to a target say nothing of how much is awake.
	windingUp := wasSkipping && length < sparse.Period
	if e.lastFull = e.skipping && !windingUp; e.lastFull {
		e.active = e.sparse.Active()
	}
	if !e.skipping {
		if !windingUp {
			e.active = 1
		}
		if wasSkipping && !windingUp {
			e.backOff()
		}
		length = int(min(stop-start, int64(e.plan.Halo)))
		e.ask(census, length)
		e.dense.Pass(length, e.wanted, e.populations[:len(e.wanted)])
		e.untilProbe -= int64(length)
	}
	e.grid.SteppedTo(start + int64(length))
	return e.report(census, start)
}

func (e *engine) considerSkipping(remaining int64) {
	if e.sparse == nil || e.skipping || e.untilProbe > 0 {
		return
	}
	if !e.sparse.Promising(remaining < probeInterval) {
		e.untilProbe = probeInterval
	} else if e.skipping = e.sparse.Begin(); !e.skipping {
		e.backOff()
	}
}

// backOff keeps a torus on the edge from paying for Begin over and over.
func (e *engine) backOff() {
	const mostPatience = 64 * probeInterval
	e.untilProbe, e.patience = e.patience, min(2*e.patience, mostPatience)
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
		return e.keeper.Hash() // quicker, but no sparse pass could keep it up
	case e.skipping:
		return e.sparse.Current()
	}
	return e.sparse.Fingerprint()
}

// idle reports whether the last pass proved that the torus repeats.
func (e *engine) idle() bool { return e.lastFull && e.sparse.Idle() }

func (e *engine) agreeOn(condition bool) bool { return ring.Any(e.grid.Ring(), condition) }

// agreeOnError is ring.Agree, made cheap for the usual case of no error.
func (e *engine) agreeOnError(err error) error {
	if !e.agreeOn(err != nil) {
		return nil
	}
	return ring.Agree(e.grid.Ring(), err, context.Canceled, context.DeadlineExceeded)
}
