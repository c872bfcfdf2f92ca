package sweep

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/lifebatch/lifebatch/internal/base/memory"
)

// A dispatcher shares one rank's soups among runners.
type dispatcher struct {
	job      Job
	order    *order
	stages   []stage
	workers  int
	first    int64        // the soups before this were done by an earlier run,
	ahead    []result     // and so were these
	horizon  atomic.Int64 // no soup from this index on may start yet
	outboxes []outbox     // one for each runner
}

// An outbox holds a runner's results until the next meeting.
type outbox struct {
	mu      sync.Mutex
	results []result
	_       [128]byte // keeps the next runner off these cache lines
}

func (o *outbox) add(r result) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.results = append(o.results, r)
}

func newDispatcher(job Job, o *order, first int64, ahead []result) *dispatcher {
	d := &dispatcher{job: job, order: o, first: first, ahead: ahead, workers: job.workers()}
	d.stages = planStages(o, d.workers, memory.Limit()/2, job.historyBytes()) // garbage may take the other half
	widest := slices.MaxFunc(d.stages, func(a, b stage) int { return cmp.Compare(a.runners, b.runners) })
	d.outboxes = make([]outbox, widest.runners)
	d.allowFrom(first)
	return d
}

// allowFrom tells the dispatcher which soup is the first without a row. It bounds
// the results that pile up behind one slow soup.
func (d *dispatcher) allowFrom(index int64) {
	d.horizon.Store(index + d.job.pace.lead*int64(d.job.Comm.Size()))
}

// collect returns the results since the last call.
func (d *dispatcher) collect() (results []result) {
	for i := range d.outboxes {
		box := &d.outboxes[i]
		box.mu.Lock()
		results = append(results, box.results...)
		box.results = box.results[:0]
		box.mu.Unlock()
	}
	return results
}

func (d *dispatcher) run(ctx context.Context) error {
	for _, s := range d.stages {
		if err := d.runStage(ctx, s); err != nil {
			return err
		}
	}
	return nil
}

func (d *dispatcher) runStage(ctx context.Context, s stage) error {
	rank, ranks := int64(d.job.Comm.Rank()), int64(d.job.Comm.Size())
	first := max(s.first, d.first)
	first += (rank - first%ranks + ranks) % ranks
	if first >= s.end {
		return nil
	}
	// Where soups are fewer than runners, each gets more workers.
	runners := int(min(int64(s.runners), (s.end-first-1)/ranks+1))

	var taken atomic.Int64
	next := func() (index int64, ok bool) {
		index = first + (taken.Add(1)-1)*ranks
		return index, index < s.end
	}
	group, ctx := errgroup.WithContext(ctx)
	for i := range runners {
		group.Go(func() error {
			r, err := newRunner(d.job, d.order, (d.workers+i)/runners, ranks*int64(runners), &d.outboxes[i])
			if err != nil {
				return err
			}
			defer r.close()
			return d.feed(ctx, r, next)
		})
	}
	return group.Wait()
}

// feed gives a runner one soup after another.
func (d *dispatcher) feed(ctx context.Context, r *runner, next func() (index int64, ok bool)) error {
	// With a context of its own, a runner's pools share no lock with others'.
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	for index, ok := next(); ok; index, ok = next() {
		if _, done := slices.BinarySearchFunc(d.ahead, index, func(r result, index int64) int { return cmp.Compare(r.Index, index) }); done {
			continue
		}
		for index >= d.horizon.Load() && ctx.Err() == nil {
			// The first unfinished soup may be in this runner's own ensemble.
			if err := r.drain(ctx); err != nil {
				return err
			}
			time.Sleep(d.job.pace.meet / 4)
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := r.take(ctx, index); err != nil {
			return err
		}
	}
	return r.drain(ctx)
}
