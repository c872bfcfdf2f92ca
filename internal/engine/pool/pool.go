// Package pool runs batches of tasks on long-lived workers.
//
// Batches follow each other within microseconds, so workers spin briefly before
// they sleep. Each worker starts on its own share of a batch, which tends to keep
// a tile in the same cache from pass to pass, and then takes from the
// shares of others. A batch is over when its tasks are done, not when every
// worker has reported, so a worker without a CPU holds nobody up.
//
// The workers are an errgroup. The first task that fails, or panics, ends them
// all: no further task is started, and [Pool.Err] tells why.
package pool

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// A Job does one task of a batch. No two calls at once have the same worker.
type Job func(worker, task int) error

// A Pool is a fixed set of workers. Worker 0 is the goroutine that calls Each.
type Pool struct {
	members []member
	group   errgroup.Group
	spin    time.Duration
	job     Job
	closed  atomic.Bool
	failed  atomic.Bool
	err     error // the group's, once it has ended
	waited  atomic.Int64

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

// New starts a pool. One of a single worker starts no goroutine.
func New(workers int) *Pool {
	p := &Pool{members: make([]member, workers)}
	if workers <= runtime.GOMAXPROCS(0) {
		p.spin = 200 * time.Microsecond // otherwise spinning takes a CPU from a worker with work
	}
	for i := range p.members {
		p.members[i].alarm = make(chan struct{}, 1)
	}
	for worker := 1; worker < workers; worker++ {
		p.group.Go(func() error { return p.serve(worker) })
	}
	return p
}

// Size returns the number of workers.
func (p *Pool) Size() int { return len(p.members) }

// Close ends the workers, and waits for them.
func (p *Pool) Close() {
	p.closed.Store(true)
	p.batches.Add(1)
	for i := range p.members {
		p.members[i].wake()
	}
	p.err = p.group.Wait()
}

// Err returns the error of the first task that failed.
func (p *Pool) Err() error { return p.err }

// Each calls job for every task from 0 to tasks-1, and returns when all are done.
func (p *Pool) Each(tasks int, job Job) {
	workers := min(len(p.members), tasks)
	p.share(tasks, workers, job, func(worker int) int { return int(int64(tasks) * int64(worker) / int64(workers)) })
}

// EachListed is Each for a rising list of some of the numbers below total. The
// tasks are places in the list. A number goes first to the worker that would
// have it if all were listed, so that it stays with that worker.
func (p *Pool) EachListed(list []int32, total int, job Job) {
	workers := len(p.members)
	if len(list) < workers {
		p.Each(len(list), job)
		return
	}
	p.share(len(list), workers, job, func(worker int) int {
		first, _ := slices.BinarySearch(list, int32(int64(total)*int64(worker)/int64(workers)))
		return first
	})
}

// OnEach calls job once on every worker, with the worker's number as the task.
func (p *Pool) OnEach(job Job) {
	// No worker can take a second task while it waits for the others to have one.
	var begun sync.WaitGroup
	begun.Add(len(p.members))
	p.Each(len(p.members), func(worker, _ int) error {
		begun.Done()
		begun.Wait()
		return job(worker, worker)
	})
}

// Alone is Each on worker 0 only, for tasks that take less time than waking the others.
func (p *Pool) Alone(tasks int, job Job) {
	p.job = job
	for task := 0; task < tasks && !p.failed.Load(); task++ {
		p.endIfFailed(p.run(0, task))
	}
}

// share runs a batch, of which each worker's share starts at its first task.
func (p *Pool) share(tasks, workers int, job Job, firstTask func(worker int) int) {
	if workers <= 1 || p.failed.Load() {
		p.Alone(tasks, job)
		return
	}
	began := time.Now()
	p.job = job
	p.busy.Store(0)
	p.undone.Store(int64(tasks))
	for worker, first := 0, 0; worker < workers; worker++ {
		end := firstTask(worker + 1)
		p.members[worker].share.Store(uint64(first)<<32 | uint64(end))
		first = end
	}
	p.sharers.Store(int64(workers))
	p.batches.Add(1)
	err := p.work(0)
	p.await(0, func() bool { return p.undone.Load() == 0 })
	p.waited.Add(int64(time.Since(began)) - p.busy.Load()/int64(len(p.members)))
	p.endIfFailed(err)
}

// endIfFailed follows a batch, in which worker 0 met that error or none.
func (p *Pool) endIfFailed(err error) {
	if p.failed.Load() {
		p.group.Go(func() error { return err })
		p.Close()
	}
}

// Exchange calls do, and counts all of its time as waiting.
func (p *Pool) Exchange(do func()) {
	began, before := time.Now(), p.waited.Load()
	do()
	p.waited.Store(before + int64(time.Since(began)))
}

// Waited returns the time that the average worker has spent on exchanges and
// on waiting for the others. It may be called from any goroutine.
func (p *Pool) Waited() time.Duration { return time.Duration(p.waited.Load()) }

func (p *Pool) serve(worker int) (err error) {
	for seen := uint64(0); err == nil && !p.closed.Load(); {
		p.await(worker, func() bool { return p.batches.Load() != seen })
		seen = p.batches.Load()
		err = p.work(worker)
	}
	return err
}

// work takes tasks until none is left. A task taken proves that its batch is
// still open, so p.job is safe to read then, however late the worker comes.
func (p *Pool) work(worker int) (err error) {
	sharers := int(p.sharers.Load())
	if worker >= sharers {
		return nil
	}
	// Waking spreads as a tree, so that no one worker has to wake a hundred.
	for child := 2*worker + 1; child <= 2*worker+2 && child < sharers; child++ {
		p.members[child].wake()
	}
	for i := range sharers {
		err = cmp.Or(err, p.drain(worker, &p.members[(worker+i)%sharers], i == 0))
	}
	return err
}

func (p *Pool) drain(worker int, owner *member, isOwner bool) (err error) {
	task, ok := owner.take(isOwner)
	if !ok {
		return nil
	}
	began, done := time.Now(), int64(0)
	for ; ok; task, ok = owner.take(isOwner) {
		if !p.failed.Load() {
			err = p.run(worker, task)
		}
		done++
	}
	p.busy.Add(int64(time.Since(began)))
	if p.undone.Add(-done) == 0 {
		p.members[0].wake()
	}
	return err
}

// run does one task. A panic becomes an error, so that the other ranks hear of
// it and the caller can close its files.
func (p *Pool) run(worker, task int) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("worker %d panicked, which is a fault in lifebatch; please report it: %v\n%s", worker, cause, debug.Stack())
		}
		if err != nil {
			p.failed.Store(true)
		}
	}()
	return p.job(worker, task)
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
func (p *Pool) await(worker int, ready func() bool) {
	for began := time.Now(); time.Since(began) < p.spin; {
		if ready() {
			return
		}
	}
	m := &p.members[worker]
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
