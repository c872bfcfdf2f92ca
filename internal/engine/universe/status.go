package universe

import (
	"sync"
	"time"

	"github.com/lifebatch/lifebatch/internal/base/progress"
)

// Status describes a universe and how far it has come.
type Status struct {
	Engine     Engine // the one in use: Dense or Hashlife, or Auto until it has had to choose
	Workers    int    // those in use, which may be fewer than were asked for
	Kernel     string
	Generation int64         // the last whole generation
	Bytes      int64         // what the engines hold
	Stepping   time.Duration // wall time inside Run and Advance
}

// A gauge is the status as other goroutines see it.
type gauge struct {
	mu       sync.Mutex
	status   Status
	stepping progress.Stopwatch
}

// Status may be called at any time, from any goroutine.
func (u *Universe) Status() Status {
	u.gauge.mu.Lock()
	defer u.gauge.mu.Unlock()
	status := u.gauge.status
	status.Stepping = u.gauge.stepping.Elapsed()
	return status
}

func (u *Universe) publish() {
	engine, workers, bytes := u.current.describe()
	if engine == Auto {
		engine = u.options.Engine
	}
	u.gauge.mu.Lock()
	defer u.gauge.mu.Unlock()
	s := &u.gauge.status
	s.Engine, s.Workers, s.Bytes, s.Generation = engine, workers, bytes, u.Generation()
}
