package progress

import (
	"sync"
	"time"
)

// A Stopwatch adds up the time between each Start and Stop. Any goroutine may read it.
type Stopwatch struct {
	mu    sync.Mutex
	total time.Duration
	since time.Time // zero unless it is running
}

func (s *Stopwatch) Start() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.since = time.Now()
}

func (s *Stopwatch) Stop() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.total, s.since = s.total+time.Since(s.since), time.Time{}
}

// Elapsed includes the stretch that is under way.
func (s *Stopwatch) Elapsed() time.Duration {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.since.IsZero() {
		return s.total
	}
	return s.total + time.Since(s.since)
}
