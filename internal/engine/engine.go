// Package engine takes a grid through one pass at a time, with whichever stepper
// is fastest for it just then.
//
// On a band of a torus every decision rests on values that all ranks share, so
// that they take the same passes. The methods are collective, unless they only
// report.
package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"runtime"
	"sync/atomic"

	"github.com/lifebatch/lifebatch/internal/base/memory"
	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/engine/checkpoint"
	"github.com/lifebatch/lifebatch/internal/engine/pool"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/kernel"
)

// ErrOption is matched by the error for options or a target that cannot be used.
var ErrOption = errors.New("bad option")

// Options tunes an engine. The first six are those of worker.Options, and package
// cycle acts on Hashlife and Memory.
type Options struct {
	Workers  int
	Dense    bool
	Hashlife bool
	Memory   int64
	Kernel   string
	Halo     int

	Tile        image.Point // the cells of a dense tile, which are rounded to what can be; zero to have them tuned
	Counting    bool        // passes may be given a recorder
	Checkpoints int         // the most that will be held at once
}

// An Engine steps one grid.
type Engine struct {
	grid       *cells.Grid
	kernel     *kernel.Kernel
	options    Options
	planInputs planInputs // for which the steppers were made
	pool       *pool.Pool
	boards     []*kernel.Board
	store      *checkpoint.Store
	chooser
	gauge gauge

	id       uint64 // tells this engine's changes to the grid from others'
	stopping bool   // some rank's context had ended when the ranks last met

	wanted []int // the generations of this pass that the recorder asks for
	sums   []uint64
}

var enginesMade atomic.Uint64

// New makes an engine, which must be closed.
func New(grid *cells.Grid, options Options) (*Engine, error) {
	k, err := chooseKernel(options)
	if err = comm.FirstError(grid.Comm(), err, ErrOption); err != nil {
		return nil, err
	}
	plan, pace := planFor(grid, k, options)
	e := &Engine{grid: grid, kernel: k, options: options, id: enginesMade.Add(1), pool: pool.New(plan.Workers)}
	for range plan.Workers {
		e.boards = append(e.boards, k.NewBoard(grid.Rule()))
	}
	if memory.Nodes() > 1 {
		e.bringRowsToWorkers()
	}
	e.store = checkpoint.NewStore(grid, e.pool, max(options.Checkpoints, 1))
	e.gauge.status = Status{Workers: plan.Workers, Kernel: k.Name(), Generation: grid.Generation(), Active: 1}
	e.makeSteppers(plan, pace)
	grid.Claim(e.id)
	return e, nil
}

// bringRowsToWorkers is for a machine with several memory nodes. A worker's tiles
// are one stretch of the rows, and stay with it from pass to pass. Whoever filled
// the grid touched those rows first, so each worker now moves its own to its node.
func (e *Engine) bringRowsToWorkers() {
	const leastBytes = 32 << 20 // less stays in the caches
	workers, rows := int64(e.pool.Size()), int64(e.grid.Rows())
	if workers == 1 || rows*int64(e.grid.Stride()) < leastBytes {
		return
	}
	e.pool.OnEach(func(worker, _ int) error {
		if worker > 0 {
			runtime.LockOSThread() // the system keeps a thread near its memory, but knows nothing of goroutines
		}
		memory.MoveHere(e.grid.Lines(int(rows*int64(worker)/workers), int(rows*int64(worker+1)/workers)))
		return nil
	})
}

// chooseKernel checks the options, and returns the kernel that they name.
func chooseKernel(options Options) (*kernel.Kernel, error) {
	if options.Workers < 0 || options.Halo < 0 {
		return nil, fmt.Errorf("%w: workers and halo must be positive, or 0 for the default", ErrOption)
	}
	chosen, err := kernel.Choose(options.Kernel)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrOption, err)
	}
	return chosen, chosen.Check()
}

// Close ends the workers. It is not collective.
func (e *Engine) Close() {
	e.pool.Close()
	for _, board := range e.boards {
		board.Release()
	}
}

// Grid returns the grid. Its cells may be read only after [Engine.Sync].
func (e *Engine) Grid() *cells.Grid { return e.grid }

// Begin starts a series of passes under a context, which [Engine.End] must end.
// It reports whether nothing but this engine has changed the grid since the last.
func (e *Engine) Begin(ctx context.Context) (unchanged bool) {
	e.gauge.stepping.Start()
	sums := e.newSums(ctx, 0)
	sums[sumChanged] = comm.Vote(!e.grid.Claim(e.id))
	e.allReduce(sums)
	return sums[sumChanged] == 0
}

// End brings the grid up to date, and returns any worker's failure, or else err.
// After a failure the cells belong to no one generation.
func (e *Engine) End(err error) error {
	defer e.gauge.stepping.Stop()
	e.Sync()
	e.Publish()
	return cmp.Or(e.agreeOnError(e.pool.Err()), err)
}

// Sync writes to the grid any cells that the stepper holds back.
func (e *Engine) Sync() { e.current.Sync() }

// Reset follows any change to the grid that was not a pass.
func (e *Engine) Reset() {
	e.grid.Claim(e.id)
	for _, board := range e.boards {
		board.SetRule(e.grid.Rule())
	}
	e.replan()
	e.chooser.reset()
}

// Fingerprint returns a number that differs only if the cells do.
func (e *Engine) Fingerprint() uint64 {
	e.sums[0] = e.current.Fingerprint()
	e.grid.Comm().Sum(e.sums[:1])
	return e.sums[0]
}

// CopiesCheaply reports whether checkpoints are plain copies, and not compressed.
func (e *Engine) CopiesCheaply() bool { return e.store.Cheap() }

// Checkpoint copies the cells. It fails if ctx ends first, or with [checkpoint.ErrNoRoom].
func (e *Engine) Checkpoint(ctx context.Context) (*checkpoint.Checkpoint, error) {
	e.Sync()
	if e.Quiet() && !e.CopiesCheaply() {
		memory.Discard(e.scratch) // little of it is still in use, and it is about as large as the copy
	}
	return e.store.Take(ctx)
}

// Matches reports whether every cell is as at a checkpoint.
func (e *Engine) Matches(c *checkpoint.Checkpoint) bool {
	e.Sync()
	return e.store.Matches(c)
}

// Restore takes the grid back to a checkpoint.
func (e *Engine) Restore(c *checkpoint.Checkpoint) {
	e.Sync()
	e.store.Restore(c)
	e.Reset()
}
