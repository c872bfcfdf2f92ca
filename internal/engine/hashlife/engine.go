package hashlife

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/base/memory"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/grid/rule"
	"github.com/lifebatch/lifebatch/internal/kernel"
)

// ErrOption is matched by the error for options, a rule, a torus or a target that
// Hashlife cannot use.
var ErrOption = exit.Input(errors.New("cannot use Hashlife"))

// LeastMemory is the lowest limit that an engine accepts.
const LeastMemory = 64 << 10

// Options change the speed, and never the cells.
type Options struct {
	Workers int    // the most that step at once; by default, and at most, GOMAXPROCS
	Kernel  string // as for [kernel.Choose]
	Memory  int64  // the most bytes in the tables; by default half of what the process may use
}

// An Engine holds one pattern, and what it has learnt of its rule. It is for one
// goroutine at a time, and must be closed, since its tables lie outside Go's heap.
// After any error it is at a whole generation, from which it can go on.
type Engine struct {
	store
	rule          rule.Rule
	generation    int64
	loadedAt      int64 // the generation from which steps are aligned
	everSolved    int64 // problems
	level         int   // of the root, which is roots[0]
	skipsAligning bool  // since there was once no room to keep an earlier generation
	isTorus       bool
	torus         torus
	sizeCheck
	pace
}

// New returns an engine that holds a plane, unless the context ends first.
func New(ctx context.Context, p plane.Plane, options Options) (*Engine, error) {
	return newEngine(p.Rule, options, func(e *Engine) error { return e.Load(ctx, p) })
}

func newEngine(r rule.Rule, options Options, load func(*Engine) error) (*Engine, error) {
	k, err := kernel.Choose(options.Kernel)
	switch {
	case err != nil:
		return nil, fmt.Errorf("%w: %w", ErrOption, err)
	case r.HasB0():
		return nil, fmt.Errorf("%w under %v: a rule with B0 fills empty space; use a bounded grid and another engine", ErrOption, r)
	case options.Workers < 0:
		return nil, fmt.Errorf("%w with %d workers: give a positive number, or 0 for the default", ErrOption, options.Workers)
	case options.Memory != 0 && options.Memory < LeastMemory:
		return nil, fmt.Errorf("%w in %d bytes of memory: allow at least 64 KiB", ErrOption, options.Memory)
	}
	if err := k.Check(); err != nil {
		return nil, err
	}
	e := &Engine{rule: r, level: plane.MinRootLevel}
	e.ctx, e.roots, e.grain = context.Background(), []id{0}, defaultGrain
	e.limit = min(memory.ForEngine(options.Memory), memory.Unreserved()/4*3)

	// The workers' reserve may take a sixteenth of the memory.
	const leastBatch, mostBatch = 2, 512
	problems := e.limit / 16 / size{10, 10}.bytes()
	cpus := runtime.GOMAXPROCS(0)
	e.tuner = newTuner(int(min(int64(cmp.Or(options.Workers, cpus)), int64(cpus), problems/leastBatch)))
	e.batchSize = int(min(problems/int64(e.tuner.most), mostBatch))
	e.newBoard = func() *kernel.Board { return k.NewBoard(r) }
	e.addWorker()
	e.nodes.used.Store(1)
	e.leaves.used.Store(1)
	if err = e.grow(); err == nil {
		err = load(e)
	}
	if err != nil {
		e.Close()
		return nil, err
	}
	return e, nil
}

// Close gives the memory back. Only [Engine.Generation] and Close may follow.
func (e *Engine) Close() {
	e.nodes.release()
	e.leaves.release()
	e.populations.Release()
	for _, w := range e.workers {
		w.board.Release()
	}
	e.workers = nil
}

// Generation returns the generation that the pattern has reached.
func (e *Engine) Generation() int64 { return e.generation }

// Workers returns how many have been started.
func (e *Engine) Workers() int { return len(e.workers) }

// Bytes returns the size of the items in the tables, garbage included.
func (e *Engine) Bytes() int64 { return e.used().bytes() }
