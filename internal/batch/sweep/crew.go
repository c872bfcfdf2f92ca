package sweep

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/lifebatch/lifebatch/internal/base/memory"
)

// A crew runs one rank's soups.
type crew struct {
	job      Job
	order    *order
	stages   []stage
	workers  int
	first    int64    // the soups before this were done by an earlier run,
	ahead    []result // and so were these
	horizon  atomic.Int64
	outboxes []outbox // one for each lane
}

// An outbox holds a lane's results until the next meeting.
type outbox struct {
	mu      sync.Mutex
	results []result
}

func newCrew(job Job, o *order, first int64, ahead []result) *crew {
	c := &crew{job: job, order: o, first: first, ahead: ahead, workers: cmp.Or(job.Engine.Workers, runtime.GOMAXPROCS(0))}
	c.stages = planStages(o, c.workers, memory.Limit()/2) // garbage may take the other half
	widest := slices.MaxFunc(c.stages, func(a, b stage) int { return cmp.Compare(a.lanes, b.lanes) })
	c.outboxes = make([]outbox, widest.lanes)
	c.allowFrom(first)
	return c
}

// allowFrom tells the crew which soup is the first without a row. It bounds
// the results that pile up behind one slow soup.
func (c *crew) allowFrom(index int64) {
	c.horizon.Store(index + c.job.pace.lead*int64(c.job.Comm.Size()))
}

// collect returns the results since the last call.
func (c *crew) collect() (results []result) {
	for i := range c.outboxes {
		box := &c.outboxes[i]
		box.mu.Lock()
		results = append(results, box.results...)
		box.results = box.results[:0]
		box.mu.Unlock()
	}
	return results
}

func (c *crew) run(ctx context.Context) error {
	for _, s := range c.stages {
		if err := c.runStage(ctx, s); err != nil {
			return err
		}
	}
	return nil
}

func (c *crew) runStage(ctx context.Context, s stage) error {
	rank, ranks := int64(c.job.Comm.Rank()), int64(c.job.Comm.Size())
	first := max(s.first, c.first)
	first += (rank - first%ranks + ranks) % ranks
	if first >= s.end {
		return nil
	}
	// Where soups are fewer than lanes, each gets more workers.
	lanes := int(min(int64(s.lanes), (s.end-first-1)/ranks+1))

	// Small soups leave so small a heap that, with many lanes, the collector would
	// pause them all every millisecond. These bytes, never touched, space it out.
	ballast := make([]byte, (lanes-1)*laneBytes)
	defer runtime.KeepAlive(ballast)

	var taken atomic.Int64
	next := func() (index int64, ok bool) {
		index = first + (taken.Add(1)-1)*ranks
		return index, index < s.end
	}
	group, ctx := errgroup.WithContext(ctx)
	for i := range lanes {
		options := c.job.Engine
		options.Workers = (c.workers + i) / lanes
		group.Go(func() error { return c.runLane(ctx, newLane(c.order.Plan, options), &c.outboxes[i], next) })
	}
	return group.Wait()
}

func (c *crew) runLane(ctx context.Context, l *lane, box *outbox, next func() (int64, bool)) error {
	// With a context of its own, a lane's pools share no lock with other lanes'.
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	for index, ok := next(); ok; index, ok = next() {
		if _, done := slices.BinarySearchFunc(c.ahead, index, func(r result, index int64) int { return cmp.Compare(r.Index, index) }); done {
			continue
		}
		for index >= c.horizon.Load() && ctx.Err() == nil {
			time.Sleep(c.job.pace.meet / 4)
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		outcome, err := l.run(ctx, c.order.soup(index))
		if err != nil {
			return err
		}
		box.mu.Lock()
		box.results = append(box.results, result{index, outcome})
		box.mu.Unlock()
	}
	return nil
}
