package worker

import (
	"context"
	"errors"
	"fmt"

	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/kernel"
	"github.com/lifebatch/lifebatch/tile"
)

// Kernels lists the kernels that this CPU can run, the fastest first.
func Kernels() []string { return kernel.Names() }

// A Pool steps one torus with long-lived workers. Only [Pool.Status] may be
// called concurrently with its other methods.
//
// Between calls the torus may be read, changed, or given to another pool. After
// the last two the pool starts afresh, but without Options.Rewind.
type Pool struct {
	options Options
	grid    *cells.Grid
	engine  *engine
	watcher *watcher // nil if repeats are not looked for
	past    *past    // nil without UntilStable
	table   populationTable
	settled Cycle // once Settle has found it
	gauge   gauge
	started bool
	closed  bool
}

// New makes a pool for a torus. Close it when done.
func New(t *tile.Torus, options Options) (*Pool, error) {
	if t == nil || t.Width() == 0 {
		return nil, fmt.Errorf("%w: the torus must come from tile.New", ErrOption)
	}
	grid := (*cells.Grid)(t)
	chosen, err := chooseKernel(options)
	if err = comm.FirstError(grid.Comm(), err, ErrOption); err != nil {
		return nil, err
	}
	p := &Pool{options: options, grid: grid, engine: newEngine(grid, chosen, options)}
	p.engine.claim()
	p.gauge.status = Status{Workers: p.engine.plan.Workers, Kernel: chosen.Name(), Halo: p.engine.plan.Halo}
	p.publish()
	return p, nil
}

// chooseKernel checks the options, and the kernel that they name.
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

// Close ends the workers. The torus stays as it is.
func (p *Pool) Close() {
	if !p.closed {
		p.closed = true
		p.engine.close()
	}
}

// Run steps the torus to generation to. If ctx ends first, Run finishes the
// pass that it is in and returns the context's error. The torus is then at a
// whole generation, from which it can go on.
//
// With UntilStable, Run returns nil early once Status().Repeats is true.
func (p *Pool) Run(ctx context.Context, to int64) error {
	if to < p.grid.Generation() {
		return fmt.Errorf("%w: the torus is at generation %d, past the target of %d", ErrOption, p.grid.Generation(), to)
	}
	p.gauge.start()
	defer p.gauge.stop()
	if err := p.prepare(ctx); err != nil {
		return err
	}
	defer p.publish()
	for p.watcher != nil && !p.repeats() && p.grid.Generation() < to {
		if err := p.watcher.pass(ctx, to, p.options.Census); err != nil {
			return err
		}
		if err := p.observe(ctx); err != nil {
			return err
		}
	}
	if p.repeats() {
		if p.options.UntilStable {
			return nil
		}
		return p.jump(ctx, to)
	}
	return p.advance(ctx, to, p.options.Census)
}

// prepare forgets all that was known of the torus, if it is new or has changed.
func (p *Pool) prepare(ctx context.Context) error {
	if p.closed {
		return errors.New("worker: the pool is closed")
	}
	if !p.engine.claim() {
		p.started, p.options.Rewind = false, nil
	}
	if p.started {
		return nil
	}
	p.engine.reset()
	p.table, p.settled = populationTable{}, Cycle{}
	if p.options.UntilStable || !p.options.Dense {
		p.watcher = newWatcher(p.engine, p.options.UntilStable)
	}
	if p.options.UntilStable {
		var err error
		if p.past, err = newPast(ctx, p.engine, p.options.Rewind); err != nil {
			return err
		}
		p.watcher.history.add(p.engine.fingerprint(), p.grid.Generation())
	}
	p.started = true
	return nil
}

// observe follows each pass that may reveal a repeat.
func (p *Pool) observe(ctx context.Context) error {
	err := p.watcher.observe(ctx)
	switch {
	case p.past != nil && err == nil:
		p.past.mark(ctx)
	case p.past == nil && p.watcher.outOfRoom:
		err = nil // jumping is a saving, not a need
	}
	p.publish()
	return err
}

// advance steps to a generation without looking for repeats.
func (p *Pool) advance(ctx context.Context, to int64, census Census) error {
	for p.grid.Generation() < to {
		if err := p.engine.pass(ctx, to, to, census); err != nil {
			return err
		}
		p.publish()
	}
	return nil
}

func (p *Pool) repeats() bool { return p.watcher != nil && p.watcher.period > 0 }

// Run steps a torus to generation to, with a pool of its own. See [Pool.Run].
func Run(ctx context.Context, t *tile.Torus, to int64, options Options) error {
	pool, err := New(t, options)
	if err != nil {
		return err
	}
	defer pool.Close()
	return pool.Run(ctx, to)
}

// Settle steps a torus until it repeats, with a pool of its own, and leaves it
// at the first generation that recurs. If it has not repeated by generation
// limit, it is left there and the cycle's Period is 0.
func Settle(ctx context.Context, t *tile.Torus, limit int64, options Options) (Cycle, error) {
	options.UntilStable = true
	pool, err := New(t, options)
	if err != nil {
		return Cycle{}, err
	}
	defer pool.Close()
	if err := pool.Run(ctx, limit); err != nil {
		return Cycle{}, err
	}
	return pool.Settle(ctx)
}
