package engine

import (
	"sync"
	"time"

	"github.com/lifebatch/lifebatch/internal/base/progress"
)

// Status is worker.Status, which describes its fields.
type Status struct {
	Workers    int
	Kernel     string
	Halo       int
	Generation int64
	Active     float64
	Repeats    bool
	Stepping   time.Duration
	Waiting    time.Duration
}

// A gauge is the status as other goroutines see it.
type gauge struct {
	mu       sync.Mutex
	status   Status
	stepping progress.Stopwatch

	hashlifeWorkers int // or 0, unless Hashlife was the last to step
}

// Status may be called at any time, from any goroutine.
func (e *Engine) Status() Status {
	e.gauge.mu.Lock()
	defer e.gauge.mu.Unlock()
	status := e.gauge.status
	status.Waiting = e.pool.Waited()
	if e.gauge.hashlifeWorkers > 0 {
		status.Workers, status.Halo = e.gauge.hashlifeWorkers, 0
	}
	status.Stepping = e.gauge.stepping.Elapsed()
	return status
}

// Publish shows the present generation in the status.
func (e *Engine) Publish() {
	e.gauge.mu.Lock()
	defer e.gauge.mu.Unlock()
	if e.grid.Generation() != e.gauge.status.Generation {
		e.gauge.hashlifeWorkers = 0
	}
	e.gauge.status.Generation, e.gauge.status.Active = e.grid.Generation(), e.active
}

// PublishAhead shows a generation that Hashlife has reached, and the grid has not. The
// status has Hashlife's workers, and no halo, until the engine itself steps again.
func (e *Engine) PublishAhead(generation int64, workers int) {
	e.gauge.mu.Lock()
	defer e.gauge.mu.Unlock()
	e.gauge.status.Generation, e.gauge.hashlifeWorkers = generation, workers
}

// PublishRepeats shows in the status whether the torus is known to be in a cycle.
func (e *Engine) PublishRepeats(repeats bool) {
	e.gauge.mu.Lock()
	defer e.gauge.mu.Unlock()
	e.gauge.status.Repeats = repeats
}

func (g *gauge) setHalo(halo int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.status.Halo = halo
}
