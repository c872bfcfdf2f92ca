package pool

import (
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
			p.Each(len(done), func(worker, task int) {
				if busy[worker].Swap(true) {
					t.Errorf("worker %d has two tasks at once", worker)
				}
				done[task]++
				busy[worker].Store(false)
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
	p.Each(tasks, func(_, task int) {
		if task == 0 {
			<-restAreDone // half of which were this worker's share
		} else if done.Add(1) == tasks-1 {
			close(restAreDone)
		}
	})
	if done.Load() != tasks-1 {
		t.Errorf("%d other tasks were done", done.Load())
	}
}

// BenchmarkEmptyBatch is the serial cost of starting and ending one batch.
func BenchmarkEmptyBatch(b *testing.B) {
	p := New(2)
	defer p.Close()
	for b.Loop() {
		p.Each(2, func(int, int) {})
	}
}
