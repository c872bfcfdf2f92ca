package search

import (
	"context"
	"sync"
	"sync/atomic"
)

// mostTaken is how many soups a worker takes at once: enough that 128 seldom meet at the lock.
const mostTaken = 32

// A depot is where a rank's workers take soups and leave results, between meetings.
type depot struct {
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

func newDepot(job Job) *depot {
	return &depot{workers: int64(job.Workers), leastStock: job.pace.stock * int64(job.Workers), supplied: make(chan struct{})}
}

// want returns how many more soups would last for several meetings.
func (d *depot) want() int64 {
	d.mu.Lock()
	defer d.mu.Unlock()
	return max(d.leastStock, 4*d.used, d.stocked) - d.stocked
}

func (d *depot) supply(soups spans, last bool, leastLifespan int64) {
	d.leastLifespan.Store(leastLifespan)
	d.mu.Lock()
	defer d.mu.Unlock()
	d.stock, d.stocked, d.used, d.last = append(d.stock, soups...), d.stocked+soups.count(), 0, last
	d.stock.tidy()
	close(d.supplied)
	d.supplied = make(chan struct{})
}

// take returns some soups, fewer as the stock runs out, or none if it has.
func (d *depot) take() span {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.stocked == 0 {
		return span{}
	}
	taken := d.stock.take(min(1+d.stocked/(mostTaken*d.workers), mostTaken))
	d.stocked, d.used = d.stocked-(taken[1]-taken[0]), d.used+taken[1]-taken[0]
	return taken
}

// wait reports whether there may be more to take, after the next meeting if need be.
func (d *depot) wait(ctx context.Context) bool {
	d.mu.Lock()
	stocked, last, supplied := d.stocked > 0, d.last, d.supplied
	d.mu.Unlock()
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

func (d *depot) leave(found *tally) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.found.merge(found)
}

// collect returns the results since the last call.
func (d *depot) collect() (found tally) {
	d.mu.Lock()
	defer d.mu.Unlock()
	found, d.found = d.found, tally{}
	return found
}
