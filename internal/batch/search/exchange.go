package search

import (
	"context"
	"sync"
	"sync/atomic"
)

// mostTaken is how many soups a worker takes at once: enough that 128 seldom meet at the lock.
const mostTaken = 32

// An exchange is where a rank's workers take soups and leave results, between meetings.
type exchange struct {
	workers, leastStock int64
	leastLifespan       atomic.Int64 // that can still be among the longest

	mu       sync.Mutex
	stock    spans
	stocked  int64         // soups in it
	used     int64         // since the last meeting
	last     bool          // no more will come
	supplied chan struct{} // is closed at the next meeting
	found    tally
}

func newExchange(job Job) *exchange {
	return &exchange{workers: int64(job.Workers), leastStock: job.pace.stock * int64(job.Workers), supplied: make(chan struct{})}
}

// want returns how many more soups would last for several meetings.
func (e *exchange) want() int64 {
	e.mu.Lock()
	defer e.mu.Unlock()
	return max(e.leastStock, 4*e.used, e.stocked) - e.stocked
}

func (e *exchange) supply(soups spans, last bool, leastLifespan int64) {
	e.leastLifespan.Store(leastLifespan)
	e.mu.Lock()
	defer e.mu.Unlock()
	e.stock, e.stocked, e.used, e.last = append(e.stock, soups...), e.stocked+soups.count(), 0, last
	e.stock.tidy()
	close(e.supplied)
	e.supplied = make(chan struct{})
}

// take returns some soups, fewer as the stock runs out, or none if it has.
func (e *exchange) take() span {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.stocked == 0 {
		return span{}
	}
	taken := e.stock.take(min(1+e.stocked/(mostTaken*e.workers), mostTaken))
	e.stocked, e.used = e.stocked-(taken[1]-taken[0]), e.used+taken[1]-taken[0]
	return taken
}

// wait reports whether there may be more to take, after the next meeting if need be.
func (e *exchange) wait(ctx context.Context) bool {
	e.mu.Lock()
	stocked, last, supplied := e.stocked > 0, e.last, e.supplied
	e.mu.Unlock()
	if stocked || last {
		return stocked
	}
	select {
	case <-supplied:
		return true
	case <-ctx.Done():
		return false
	}
}

func (e *exchange) leave(found *tally) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.found.merge(found)
}

// collect returns the results since the last call.
func (e *exchange) collect() (found tally) {
	e.mu.Lock()
	defer e.mu.Unlock()
	found, e.found = e.found, tally{}
	return found
}
