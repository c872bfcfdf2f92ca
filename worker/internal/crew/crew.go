// Package crew runs batches of tasks on long-lived workers.
//
// Batches follow each other within microseconds, so workers spin briefly before
// they sleep. Each worker starts on its own share of a batch, which tends to keep
// a tile in the same cache from pass to pass, and then takes from the
// shares of others. A batch is over when its tasks are done, not when every
// worker has reported, so a worker without a CPU holds nobody up.
package crew

import (
	"runtime"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// A Job does one task of a batch. No two calls at once have the same worker.
type Job func(worker, task int)

// A Crew is a fixed set of workers. Worker 0 is the goroutine that calls Each.
type Crew struct {
	members  []member
	group    errgroup.Group
	patience time.Duration
	job      Job
	closed   atomic.Bool
	waited   atomic.Int64

	_       padding
	batches atomic.Uint64
	sharers atomic.Int64 // the workers that have a share of this batch
	_       padding
	undone  atomic.Int64
	busy    atomic.Int64 // nanoseconds that all workers spent on this batch
	_       padding
}

// padding keeps two fields off one pair of cache lines, which CPUs fetch together.
type padding [128]byte

type member struct {
	share  atomic.Uint64 // tasks not yet taken: the first in the high half, the end in the low
	asleep atomic.Bool
	alarm  chan struct{}
	_      padding
}

// New starts a crew. One of a single worker starts no goroutine.
func New(workers int) *Crew {
	c := &Crew{members: make([]member, workers)}
	if workers <= runtime.GOMAXPROCS(0) {
		c.patience = 200 * time.Microsecond // otherwise spinning takes a CPU from a worker with work
	}
	for i := range c.members {
		c.members[i].alarm = make(chan struct{}, 1)
	}
	for worker := 1; worker < workers; worker++ {
		c.group.Go(func() error {
			c.serve(worker)
			return nil
		})
	}
	return c
}

// Size returns the number of workers.
func (c *Crew) Size() int { return len(c.members) }

// Close ends the workers, and waits for them.
func (c *Crew) Close() {
	c.closed.Store(true)
	c.batches.Add(1)
	for i := range c.members {
		c.members[i].wake()
	}
	_ = c.group.Wait() // serve cannot fail
}

// Each calls job for every task from 0 to tasks-1, and returns when all are done.
func (c *Crew) Each(tasks int, job Job) {
	workers := min(len(c.members), tasks)
	if workers <= 1 {
		for task := range tasks {
			job(0, task)
		}
		return
	}
	began := time.Now()
	c.job = job
	c.busy.Store(0)
	c.undone.Store(int64(tasks))
	for i := range uint64(workers) {
		first, end := uint64(tasks)*i/uint64(workers), uint64(tasks)*(i+1)/uint64(workers)
		c.members[i].share.Store(first<<32 | end)
	}
	c.sharers.Store(int64(workers))
	c.batches.Add(1)
	c.work(0)
	c.await(0, func() bool { return c.undone.Load() == 0 })
	c.waited.Add(int64(time.Since(began)) - c.busy.Load()/int64(len(c.members)))
}

// Exchange calls do, and counts all of its time as waiting.
func (c *Crew) Exchange(do func()) {
	began, before := time.Now(), c.waited.Load()
	do()
	c.waited.Store(before + int64(time.Since(began)))
}

// Waited returns the time that the average worker has spent on exchanges and
// on waiting for the others. It may be called from any goroutine.
func (c *Crew) Waited() time.Duration { return time.Duration(c.waited.Load()) }

func (c *Crew) serve(worker int) {
	for seen := uint64(0); !c.closed.Load(); {
		c.await(worker, func() bool { return c.batches.Load() != seen })
		seen = c.batches.Load()
		c.work(worker)
	}
}

// work takes tasks until none is left. A task taken proves that its batch is
// still open, so c.job is safe to read then, however late the worker comes.
func (c *Crew) work(worker int) {
	sharers := int(c.sharers.Load())
	if worker >= sharers {
		return
	}
	// Waking spreads as a tree, so that no one worker has to wake a hundred.
	for child := 2*worker + 1; child <= 2*worker+2 && child < sharers; child++ {
		c.members[child].wake()
	}
	for i := range sharers {
		c.drain(worker, &c.members[(worker+i)%sharers], i == 0)
	}
}

func (c *Crew) drain(worker int, owner *member, isOwner bool) {
	task, ok := owner.take(isOwner)
	if !ok {
		return
	}
	began, done := time.Now(), int64(0)
	for ; ok; task, ok = owner.take(isOwner) {
		c.job(worker, task)
		done++
	}
	c.busy.Add(int64(time.Since(began)))
	if c.undone.Add(-done) == 0 {
		c.members[0].wake()
	}
}

// take claims a task: the owner from the front of its share, others from the back.
func (m *member) take(isOwner bool) (task int, ok bool) {
	for {
		share := m.share.Load()
		first, end := int(share>>32), int(uint32(share))
		switch {
		case first == end:
			return 0, false
		case isOwner && m.share.CompareAndSwap(share, share+1<<32):
			return first, true
		case !isOwner && m.share.CompareAndSwap(share, share-1):
			return end - 1, true
		}
	}
}

// await returns once ready holds. Whoever makes it so must then call wake.
func (c *Crew) await(worker int, ready func() bool) {
	for began := time.Now(); time.Since(began) < c.patience; {
		if ready() {
			return
		}
	}
	m := &c.members[worker]
	for !ready() {
		m.asleep.Store(true)
		if !ready() || !m.asleep.Swap(false) {
			<-m.alarm
		}
	}
}

func (m *member) wake() {
	if m.asleep.Load() && m.asleep.Swap(false) {
		m.alarm <- struct{}{}
	}
}
