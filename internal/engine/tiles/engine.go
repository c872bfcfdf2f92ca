// Package tiles steps a pattern on the infinite plane by computing its cells, which
// is the fastest way where little repeats.
//
// The plane is cut into tiles, and each tile into blocks of 24x24 cells. A map holds
// the tiles that have live cells, and a tile only its live blocks, so memory follows
// the content: a glider far from all else takes about a kilobyte.
//
// Blocks sleep and wake as they do on a torus (see package sparse), and by the same
// code. A pass is up to 64 generations. A tile is due for it if a block is awake in
// it or in its halo, and is made then if need be. A worker takes it through the pass
// on its own board, fetching a block only when it is needed (workspace.go). If much
// of the tile is awake, all of it is stepped densely instead (dense.go).
//
// Each tile's next content is made beside the present one, and takes its place only
// when all are done. So a pass that is cancelled, outgrows the memory limit or leaves
// the plane's range is dropped, and the pattern stays at a whole generation.
package tiles

import (
	"context"
	"runtime"
	"sync/atomic"

	"github.com/lifebatch/lifebatch/internal/base/memory"
	"github.com/lifebatch/lifebatch/internal/engine/pool"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/grid/rule"
	"github.com/lifebatch/lifebatch/internal/kernel"
)

// Options change the speed, and never the cells. All must be set.
type Options struct {
	Workers int // the most that step at once
	Kernel  *kernel.Kernel
	Memory  int64 // the most bytes in the tiles
}

// An Engine holds one pattern, under a rule without B0. It is for one goroutine at a
// time, and must be closed. After any error it is at a whole generation.
type Engine struct {
	layout
	options    Options
	rule       rule.Rule
	generation int64
	tiles      map[key]*tile
	size

	pool    *pool.Pool
	workers []*workspace // nil until they are needed
	step    pool.Job     // made once, since making one allocates

	pass         pass    // the one under way
	passes       uint64  // that have been begun
	due, lastDue []*tile // due includes every tile with a block that is awake
	knowsAwake   bool    // which blocks are; otherwise all that are near live cells may be
	counts       bool    // no block whose population varies within a step is asleep
	isLight      bool    // the last pass was too short to be worth sharing

	_      [memory.CacheLine]byte
	growth atomic.Int64 // in bytes, so far in the pass
}

// New returns an engine that holds a plane, unless the context ends first. It fails with
// [plane.ErrMemory], and quickly however large the plane, if the live blocks do not fit.
func New(ctx context.Context, p plane.Plane, options Options) (*Engine, error) {
	options.Workers = min(options.Workers, max(64, 4*runtime.GOMAXPROCS(0))) // each costs a megabyte
	return newEngine(ctx, p, options, layoutFor(p.Box(), options.Workers))
}

func newEngine(ctx context.Context, p plane.Plane, options Options, l layout) (*Engine, error) {
	e := &Engine{layout: l, options: options, rule: p.Rule, generation: p.Generation, tiles: map[key]*tile{}}
	if err := e.load(ctx, p); err != nil {
		return nil, err
	}
	e.pool, e.workers, e.step = pool.New(options.Workers), make([]*workspace, options.Workers), e.stepTask
	return e, nil
}

// Close ends the workers. Only [Engine.Generation] and Close may follow.
func (e *Engine) Close() {
	e.pool.Close()
	for _, w := range e.workers {
		if w != nil {
			w.board.Release()
		}
	}
	e.workers, e.tiles, e.due, e.lastDue = nil, nil, nil, nil
}

// Generation returns the generation that the pattern has reached.
func (e *Engine) Generation() int64 { return e.generation }

// Workers returns how many have stepped a tile, and at least 1.
func (e *Engine) Workers() (count int) {
	for _, w := range e.workers {
		if w != nil {
			count++
		}
	}
	return max(count, 1)
}

// Population counts the live cells, reading only the tiles that have changed.
func (e *Engine) Population() (population plane.Count) {
	var changed []*tile
	for _, t := range e.tiles {
		if t.isCounted {
			population.Low += uint64(t.population)
		} else {
			changed = append(changed, t)
		}
	}
	e.share(len(changed), func(_, task int) error {
		changed[task].count()
		return nil
	})
	for _, t := range changed {
		population.Low += uint64(t.population)
	}
	return population
}

func (e *Engine) share(tasks int, job pool.Job) {
	if e.isLight {
		e.pool.Alone(tasks, job)
	} else {
		e.pool.Each(tasks, job)
	}
}

// tileAt makes the tile if there is none.
func (e *Engine) tileAt(k key) *tile {
	t := e.tiles[k]
	if t != nil {
		return t
	}
	t = &tile{key: k}
	e.tiles[k], e.bytes = t, e.bytes+tileBytes
	for which := range t.near {
		if other := e.tiles[k.beside(which)]; other != nil {
			t.near[which], other.near[2*middle-which] = other, t
		}
	}
	return t
}

func (e *Engine) remove(t *tile) {
	for which, other := range t.near {
		if other != nil {
			other.near[2*middle-which] = nil
		}
	}
	delete(e.tiles, t.key)
	e.bytes -= tileBytes
}
