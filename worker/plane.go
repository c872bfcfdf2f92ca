package worker

import (
	"cmp"
	"context"
	"fmt"
	"sync/atomic"

	"github.com/lifebatch/lifebatch/internal/engine/universe"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/tile"
)

// ErrMemory is matched by the error for a pattern that does not fit in Options.Memory.
var ErrMemory = plane.ErrMemory

// A PlanePool steps one plane, and keeps what it learns from one call to the next.
// Only [PlanePool.Status] may be called concurrently with its other methods. Between
// calls the plane may be read or changed.
type PlanePool struct {
	plane    *plane.Editable
	options  universe.Options
	universe atomic.Pointer[universe.Universe]
	loaded   plane.Plane // what the plane was when it last agreed with the universe
	isClosed bool
}

// NewPlanePool makes a pool for a plane, whose rule must not have B0. Close it when
// done. The options Halo and Rewind have no effect on a plane, and UntilStable is refused.
func NewPlanePool(p *tile.Plane, options Options) (*PlanePool, error) {
	pool := &PlanePool{plane: (*plane.Editable)(p), options: universe.Options{Workers: options.Workers, Kernel: options.Kernel, Memory: options.Memory}}
	switch {
	case p == nil:
		return nil, fmt.Errorf("%w: the plane must come from tile.NewPlane", ErrOption)
	case options.UntilStable:
		return nil, fmt.Errorf("%w: UntilStable is for a torus, not a plane", ErrOption)
	case options.Dense && options.Hashlife:
		return nil, fmt.Errorf("%w: choose Dense or Hashlife, not both", ErrOption)
	case options.Dense:
		pool.options.Engine = universe.Dense
	case options.Hashlife:
		pool.options.Engine = universe.Hashlife
	}
	if options.Census != nil {
		pool.options.Recorder = planeRecorder{options.Census}
	}
	if err := pool.catchUp(context.Background()); err != nil {
		return nil, err
	}
	return pool, nil
}

// catchUp takes in any change that was made to the plane.
func (p *PlanePool) catchUp(ctx context.Context) (err error) {
	now, u := p.plane.Load(), p.universe.Load()
	if u == nil || now.Rule != p.loaded.Rule {
		if u, err = universe.New(now, p.options); err != nil {
			return err
		}
		if old := p.universe.Swap(u); old != nil {
			old.Close()
		}
	} else if now != p.loaded {
		if err = u.Load(ctx, now); err != nil {
			return err
		}
	}
	p.loaded = now
	return nil
}

// Close gives the pool's memory back. The plane stays as it is.
func (p *PlanePool) Close() {
	p.universe.Load().Close()
	p.isClosed = true
}

// Run steps the plane to generation to. If ctx ends first, Run soon returns the
// context's error. After that error, or one that matches [ErrMemory] or
// [tile.ErrRange], the plane is at a whole generation, from which it can go on.
func (p *PlanePool) Run(ctx context.Context, to int64) error {
	if p.isClosed {
		return fmt.Errorf("%w: the pool is closed", ErrOption)
	}
	if err := p.catchUp(ctx); err != nil {
		return err
	}
	u := p.universe.Load()
	stopped := u.Run(ctx, to)
	reached, err := u.Plane()
	if err != nil {
		p.loaded.Generation = -1 // so that the universe is put back
		return cmp.Or(stopped, err)
	}
	p.plane.Store(reached)
	p.loaded = reached
	return stopped
}

// Status may be called at any time, from any goroutine. It gives Workers, Kernel,
// Generation and Stepping.
func (p *PlanePool) Status() Status {
	s := p.universe.Load().Status()
	return Status{Workers: s.Workers, Kernel: s.Kernel, Generation: s.Generation, Stepping: s.Stepping}
}

// RunPlane steps a plane to generation to, with a pool of its own. See [PlanePool.Run].
func RunPlane(ctx context.Context, p *tile.Plane, to int64, options Options) error {
	pool, err := NewPlanePool(p, options)
	if err != nil {
		return err
	}
	defer pool.Close()
	return pool.Run(ctx, to)
}

type planeRecorder struct{ Census }

func (c planeRecorder) Record(generation int64, population plane.Count) error {
	count, fits := population.Int64()
	if !fits {
		return fmt.Errorf("%w: a Census cannot take the %v cells of generation %d; use Plane.Population", ErrOption, population, generation)
	}
	return c.Census.Record(generation, count)
}
