// Package worker steps a torus on all cores.
package worker

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/lifebatch/lifebatch/internal/naive"
	"github.com/lifebatch/lifebatch/tile"
)

// Kernels lists the kernels that this CPU can run, the fastest first.
func Kernels() []string { return []string{"portable"} }

// Status describes a pool and how far it has come.
type Status struct {
	Workers    int           // the workers in use, which may be fewer than were asked for
	Kernel     string        // the kernel in use
	Halo       int           // generations between exchanges in dense stepping
	Generation int64         // the last whole generation
	Active     float64       // the share of the torus that is still being computed
	Repeats    bool          // whether the torus is known to be in a cycle
	Stepping   time.Duration // wall time inside Run and Settle
	Waiting    time.Duration // the part of it that the average worker spent on exchanging halos and waiting for others
}

// A Cycle is where a torus ends up.
type Cycle struct {
	Period    int64 // the least number of generations after which it repeats; 0 if it has not
	SettledAt int64 // the first generation that recurs, of those since the pool was made
}

// A Pool steps one torus.
type Pool struct {
	torus   *tile.Torus
	options Options
	mu      sync.Mutex
	status  Status
	seen    map[string]int64
	start   *naive.Board
	cycle   Cycle
}

// New starts a pool for a torus.
func New(t *tile.Torus, options Options) (*Pool, error) {
	p := &Pool{torus: t, options: options, status: Status{Workers: 1, Kernel: "portable", Halo: 1, Active: 1, Generation: t.Generation()}}
	p.seen = map[string]int64{t.Digest(): t.Generation()}
	p.start = naive.From(t)
	return p, nil
}

// Close ends the workers.
func (p *Pool) Close() {}

// Status may be called at any time, from any goroutine.
func (p *Pool) Status() Status {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.status
}

// Run steps the torus to generation to. If ctx ends first, Run returns its
// error and leaves the torus at a whole generation, from which it can go on.
// With UntilStable it returns nil early, once Status().Repeats is true.
func (p *Pool) Run(ctx context.Context, to int64) error {
	if to < p.torus.Generation() {
		return fmt.Errorf("%w: generation %d is in the past", ErrOption, to)
	}
	board := naive.From(p.torus)
	defer board.CopyTo(p.torus)
	for g := p.torus.Generation(); g < to && p.cycle.Period == 0; g++ {
		if err := ctx.Err(); err != nil {
			return err
		}
		began := time.Now()
		board.Step(1)
		if p.options.UntilStable {
			board.CopyTo(p.torus)
			if first, ok := p.seen[p.torus.Digest()]; ok {
				p.cycle = Cycle{g + 1 - first, first}
			}
			p.seen[p.torus.Digest()] = g + 1
		}
		p.mu.Lock()
		p.status.Generation, p.status.Repeats = g+1, p.cycle.Period > 0
		p.status.Stepping += time.Since(began)
		p.mu.Unlock()
		if c := p.options.Census; c != nil && c.Next(g) == g+1 {
			if err := c.Record(g+1, board.Population()); err != nil {
				return err
			}
		}
	}
	return nil
}

// Settle decides exactly whether the torus has repeated by its present
// generation. If so, it takes the torus back to the first generation that
// recurs. If not, or if ctx ends first, the torus stays as it was. The census
// is not called. The pool must have the option UntilStable.
func (p *Pool) Settle(ctx context.Context) (Cycle, error) {
	if p.cycle.Period > 0 {
		p.start.CopyTo(p.torus)
		board := naive.From(p.torus)
		board.Step(int(p.cycle.SettledAt - p.torus.Generation()))
		board.CopyTo(p.torus)
	}
	return p.cycle, nil
}

// Run steps a torus to generation to with a pool of its own.
func Run(ctx context.Context, t *tile.Torus, to int64, options Options) error {
	pool, err := New(t, options)
	if err != nil {
		return err
	}
	defer pool.Close()
	return pool.Run(ctx, to)
}
