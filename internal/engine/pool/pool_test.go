package pool

import (
	"errors"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

func TestEachDoesEveryTaskOnce(t *testing.T) {
	for _, workers := range []int{1, 2, 3, 64} {
		p := New(workers)
		busy := make([]atomic.Bool, workers)
		for batch := range 2000 {
			// Plain counters, so that the race detector checks the hand-over.
			done := make([]int, batch%131)
			p.Each(len(done), func(worker, task int) error {
				if busy[worker].Swap(true) {
					t.Errorf("worker %d has two tasks at once", worker)
				}
				done[task]++
				busy[worker].Store(false)
				return nil
			})
			for task, times := range done {
				if times != 1 {
					t.Fatalf("%d workers: task %d of %d was done %d times", workers, task, len(done), times)
				}
			}
		}
		p.Close()
	}
}

func TestIdleWorkersTakeFromASlowOne(t *testing.T) {
	const tasks = 40
	p := New(2)
	defer p.Close()
	var done atomic.Int32
	restAreDone := make(chan struct{})
	p.Each(tasks, func(_, task int) error {
		if task == 0 {
			<-restAreDone // half of which were this worker's share
		} else if done.Add(1) == tasks-1 {
			close(restAreDone)
		}
		return nil
	})
	if done.Load() != tasks-1 {
		t.Errorf("%d other tasks were done", done.Load())
	}
}

func TestListedTasksStayWithTheirWorkers(t *testing.T) {
	p := New(2)
	defer p.Close()
	// Each worker waits in its first task until the other has begun, so neither can take that one.
	var begun sync.WaitGroup
	begun.Add(2)
	list, firsts := []int32{1, 2, 3, 4, 5, 90}, [2]int32{}
	p.EachListed(list, 100, func(worker, task int) error {
		if firsts[worker] == 0 {
			firsts[worker] = list[task]
			begun.Done()
			begun.Wait()
		}
		return nil
	})
	if firsts != [2]int32{1, 90} {
		t.Errorf("the workers began with %v", firsts)
	}
}

func TestOnEachReachesEveryWorker(t *testing.T) {
	for _, workers := range []int{1, 2, 64} {
		p, calls := New(workers), make([]int, workers)
		p.OnEach(func(worker, _ int) error {
			calls[worker]++
			return nil
		})
		if p.Close(); slices.Min(calls) != 1 || slices.Max(calls) != 1 {
			t.Errorf("the workers were called %v times", calls)
		}
	}
}

func TestAFailureReachesTheCallerAndStopsTheRest(t *testing.T) {
	broken := errors.New("broken")
	for name, fail := range map[string]func() error{"error": func() error { return broken }, "panic": func() error { panic(broken) }} {
		for _, workers := range []int{1, 2, 7} {
			for failing := range min(workers, 2) {
				p := New(workers)
				var begun atomic.Int32
				job := func(worker, _ int) error {
					if begun.Add(1); worker == failing {
						return fail()
					}
					for !p.failed.Load() {
						runtime.Gosched()
					}
					return nil
				}
				p.Each(1000, job)
				p.Each(1000, job)
				if p.Close(); p.Err() == nil || !strings.Contains(p.Err().Error(), "broken") || int(begun.Load()) > workers {
					t.Errorf("%s in worker %d of %d: got %v, after %d tasks", name, failing, workers, p.Err(), begun.Load())
				}
			}
		}
	}
}

// BenchmarkEmptyBatch is the serial cost of starting and ending one batch.
func BenchmarkEmptyBatch(b *testing.B) {
	p := New(2)
	defer p.Close()
	for b.Loop() {
		p.Each(2, func(int, int) error { return nil })
	}
}
