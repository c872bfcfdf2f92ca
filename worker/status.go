package worker

import (
	"sync"
	"time"
)

// Status describes a pool and how far it has come.
type Status struct {
	Workers    int           // the workers in use, which may be fewer than were asked for
	Kernel     string        // the kernel in use
	Halo       int           // generations between exchanges in dense stepping
	Generation int64         // the last whole generation
	Active     float64       // the share of the torus that is still being computed
	Repeats    bool          // whether the torus is known to be in a cycle
	Stepping   time.Duration // wall time inside Run and Settle
	Waiting    time.Duration // the part of it that the average worker spent at the exchange: waiting, and passing on its tiles' edges
}

// Status may be called at any time, from any goroutine.
func (p *Pool) Status() Status {
	p.gauge.mu.Lock()
	defer p.gauge.mu.Unlock()
	status := p.gauge.status
	status.Waiting = p.engine.pool.Waited()
	if !p.gauge.since.IsZero() {
		status.Stepping += time.Since(p.gauge.since)
	}
	return status
}

// A gauge is the status as other goroutines see it.
type gauge struct {
	mu     sync.Mutex
	status Status
	since  time.Time // when the call under way began, if there is one
}

func (p *Pool) publish() {
	p.gauge.mu.Lock()
	defer p.gauge.mu.Unlock()
	status := &p.gauge.status
	status.Generation, status.Active, status.Repeats = p.grid.Generation(), p.engine.active, p.repeats()
}

func (g *gauge) start() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.since = time.Now()
}

func (g *gauge) stop() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.status.Stepping += time.Since(g.since)
	g.since = time.Time{}
}
