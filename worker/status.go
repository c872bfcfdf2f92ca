package worker

import "time"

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
func (p *Pool) Status() Status { return Status(p.runner.Status()) }
