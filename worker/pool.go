package worker

import (
	"context"
	"fmt"

	"github.com/lifebatch/lifebatch/internal/engine"
	"github.com/lifebatch/lifebatch/internal/engine/cycle"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/kernel"
	"github.com/lifebatch/lifebatch/tile"
)

// Kernels lists the kernels that this CPU can run, the fastest first.
func Kernels() []string { return kernel.Names() }

// A Pool steps one torus with long-lived workers. Only [Pool.Status] may be
// called concurrently with its other methods.
//
// Between calls the torus may be read, changed, or given to another pool. Once
// something else has changed it, the pool forgets what it has learnt about repeats,
// and no longer uses Options.Rewind.
type Pool struct{ runner *cycle.Runner }

// New makes a pool for a torus. Close it when done.
func New(t *tile.Torus, options Options) (*Pool, error) {
	if t == nil || t.Width() == 0 {
		return nil, fmt.Errorf("%w: the torus must come from tile.New", ErrOption)
	}
	internal := cycle.Options{
		Engine:   engine.Options{Workers: options.Workers, Dense: options.Dense, Hashlife: options.Hashlife, Memory: options.Memory, Kernel: options.Kernel, Halo: options.Halo},
		Recorder: options.Census, UntilStable: options.UntilStable,
	}
	if options.Rewind != nil {
		internal.Archive = rewindArchive{t, options.Rewind}
	}
	runner, err := cycle.New((*cells.Grid)(t), internal)
	if err != nil {
		return nil, err
	}
	return &Pool{runner}, nil
}

// A rewindArchive has one generation: the pool's first.
type rewindArchive struct {
	torus  *tile.Torus
	rewind func(*tile.Torus) error
}

func (a rewindArchive) Load(int64) error { return a.rewind(a.torus) }

func (rewindArchive) Before(int64, bool) (int64, error) { return -1, nil }

// Close ends the workers. The torus stays as it is.
func (p *Pool) Close() { p.runner.Close() }

// Run steps the torus to generation to, which must not be in its past. If ctx ends
// first, Run finishes the pass that it is in and returns the context's error. The
// torus is then at a whole generation, from which it can go on.
//
// With UntilStable, Run returns nil early once Status().Repeats is true.
func (p *Pool) Run(ctx context.Context, to int64) error { return p.runner.Run(ctx, to) }

// A Cycle is where a torus ends up.
type Cycle struct {
	Period    int64 // the least number of generations after which it repeats; 0 if it has not
	SettledAt int64 // the first generation that recurs, of those since the pool was made
}

// Settle decides exactly whether the torus has repeated by its present
// generation. If so, it takes the torus back to the first generation that
// recurs. If not, or if there is an error, the torus stays as it was. The census
// is not called. The pool must have the option UntilStable.
func (p *Pool) Settle(ctx context.Context) (Cycle, error) {
	verdict, err := p.runner.Settle(ctx)
	if err != nil {
		return Cycle{}, err
	}
	return Cycle{Period: verdict.Period, SettledAt: verdict.SettledAt}, nil
}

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
