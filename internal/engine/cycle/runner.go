// Package cycle notices that a torus repeats, and uses that: to jump to any later
// generation, and to find the first generation that recurs.
//
// It sees the engine only as passes, fingerprints and checkpoints, and knows none
// of its steppers. A fingerprint only ever suggests a repeat; the cells prove it.
// Hashlife finds repeats of its own, so it too is run from here (hashlife.go).
// Every method but Status is collective.
package cycle

import (
	"context"
	"fmt"
	"image"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/engine"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/chance"
)

// Options says what a runner is for.
type Options struct {
	Engine   engine.Options  // the runner sets Counting and Checkpoints
	Recorder engine.Recorder // or nil

	// UntilStable makes Run end at a repeat rather than jump, and allows Settle.
	UntilStable bool
	Archive     Archive // or nil

	// NeedsRepeats is for a caller that acts on Status().Repeats. Hashlife does not
	// report that, so it is then used only if it is asked for.
	NeedsRepeats bool

	// NoRoom, if set, is called when a repeat that is suspected cannot be proved
	// for want of memory, and so the run must step on.
	NoRoom func()
}

// An Archive has earlier generations of the run, outside memory.
type Archive interface {
	// Load puts a generation in the grid: the one at which the runner was made, or
	// one from Before. After an error the grid may hold anything.
	Load(generation int64) error

	// Before returns the next generation, going back from the given one, from which
	// it is worth searching again, or a negative number. If the run is known to be
	// in a cycle there, the search is for where that began, and otherwise for any.
	Before(generation int64, inCycle bool) (int64, error)
}

// A Runner steps one grid, and looks for repeats as it goes.
type Runner struct {
	options  Options
	grid     *cells.Grid
	engine   *engine.Engine
	detector *detector       // nil if repeats are not looked for
	rewinder *rewinder       // nil without UntilStable
	hashlife *hashlifeRunner // nil if Hashlife is not to be used
	table    populationTable
	verdict  Verdict // once Settle has found a cycle
	started  bool
	closed   bool
}

// New makes a runner, which must be closed.
func New(grid *cells.Grid, options Options) (*Runner, error) {
	if err := checkOptions(grid, options); err != nil {
		return nil, err
	}
	options.Engine.Counting, options.Engine.Checkpoints = options.Recorder != nil, 1
	if options.UntilStable {
		options.Engine.Checkpoints = 3 // the start, the present, and one on the way between
	}
	e, err := engine.New(grid, options.Engine)
	if err != nil {
		return nil, err
	}
	return &Runner{options: options, grid: grid, engine: e}, nil
}

// checkOptions refuses options that do not suit the grid as it now is.
func checkOptions(grid *cells.Grid, options Options) error {
	if err := grid.Chance().CheckUntilStable(); options.UntilStable && err != nil {
		return exit.Mark(engine.ErrOption, err)
	}
	return checkHashlife(grid, options)
}

// Close ends the workers.
func (r *Runner) Close() {
	if !r.closed {
		r.closed = true
		r.engine.Close()
		r.hashlife.drop()
	}
}

// Status may be called at any time, from any goroutine.
func (r *Runner) Status() engine.Status { return r.engine.Status() }

// Tile is [engine.Engine.Tile].
func (r *Runner) Tile() image.Point { return r.engine.Tile() }

// Run steps to a generation, as worker.Pool.Run describes.
func (r *Runner) Run(ctx context.Context, to int64) error {
	if to < r.grid.Generation() {
		return fmt.Errorf("%w: the grid is at generation %d, past the target of %d", engine.ErrOption, r.grid.Generation(), to)
	}
	return r.call(ctx, func() error {
		var err error
		switch {
		case r.options.Engine.Hashlife:
			return r.hashlife.run(ctx, to)
		case r.detector == nil:
			return r.engine.Advance(ctx, to, r.options.Recorder)
		case r.hashlife != nil:
			err = r.detectOrTryHashlife(ctx, to)
		default:
			err = r.detect(ctx, to, r.options.Recorder)
		}
		if err != nil || !r.repeats() || r.options.UntilStable {
			return err
		}
		return r.jump(ctx, to)
	})
}

// call does some stepping, from scratch if the grid is new or has been changed.
func (r *Runner) call(ctx context.Context, do func() error) (err error) {
	if r.closed {
		return fmt.Errorf("%w: the pool is closed", engine.ErrOption)
	}
	if !r.engine.Begin(ctx) {
		r.started, r.options.Archive = false, nil
	}
	if !r.started {
		err = r.start(ctx)
	}
	if err == nil {
		err = do()
	}
	r.engine.PublishRepeats(r.repeats())
	return r.engine.End(err)
}

// start forgets all that was known of the torus.
func (r *Runner) start(ctx context.Context) (err error) {
	r.hashlife.drop()
	if err := checkOptions(r.grid, r.options); err != nil {
		return err
	}
	r.hashlife = newHashlifeRunner(r.engine, r.options)
	r.engine.Reset()
	r.engine.PublishRepeats(false)
	r.table, r.verdict, r.detector, r.rewinder = populationTable{}, Verdict{}, nil, nil
	if r.options.UntilStable || !r.options.Engine.Dense && !r.options.Engine.Hashlife && r.grid.Chance() == chance.None {
		r.detector = newDetector(r.engine, r.options)
	}
	if r.options.UntilStable {
		r.detector.remember(r.engine.Fingerprint())
		r.rewinder, err = newRewinder(ctx, r.engine, r.options.Archive)
	}
	r.started = err == nil
	return err
}

// detect steps to a generation, or until the torus is known to repeat.
func (r *Runner) detect(ctx context.Context, to int64, recorder engine.Recorder) error {
	for !r.repeats() && r.grid.Generation() < to {
		if err := r.detector.pass(ctx, to, recorder); err != nil {
			return err
		}
		if r.rewinder != nil {
			r.rewinder.mark(ctx)
		}
		r.engine.Publish()
	}
	r.engine.PublishRepeats(r.repeats())
	return nil
}

func (r *Runner) repeats() bool { return r.detector != nil && r.detector.period > 0 }
