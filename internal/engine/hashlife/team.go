package hashlife

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/lifebatch/lifebatch/internal/base/memory"
	"github.com/lifebatch/lifebatch/internal/kernel"
)

// A worker with a long list of problems hands half to one that is idle, or that is
// waiting for others' results. One that waits at some level takes only problems of
// that level or below. So its frames are free for them, and no two workers can wait
// for each other: whoever has claimed a problem waits only for smaller ones.

// A team is the workers. The first is the goroutine that called the engine; the
// others run only during a step that has proved long.
type team struct {
	workers   []*worker
	tuner     tuner
	wanted    int // how many may run now
	newBoard  func() *kernel.Board
	grain     int64 // the least effort that is worth handing over
	isShared  bool  // whether the others are running
	helpers   sync.WaitGroup
	stepEnded chan struct{}

	_    [memory.CacheLine]byte
	idle atomic.Int32 // about how many mailboxes are open
	_    [memory.CacheLine]byte
}

// A mailbox is how a worker is given problems.
type mailbox struct {
	_     [memory.CacheLine]byte
	state atomic.Int32 // closed, filling, full, or the greatest level that is wanted
	step  step         // of what was given
	_     [memory.CacheLine]byte
}

const closed, filling, full = 0, -1, -2

func (s *store) addWorker() {
	s.workers = append(s.workers, &worker{store: s, board: s.newBoard(), tally: newTally()})
	s.reserve = len(s.workers) * s.mostAdded()
}

// startHelpers starts the other workers.
func (s *store) startHelpers() {
	for len(s.workers) < s.wanted {
		s.addWorker()
		s.askForRoom() // for the larger reserve
	}
	s.isShared, s.stepEnded = true, make(chan struct{})
	for _, w := range s.workers[1:s.wanted] {
		w.leastShared = s.workers[0].leastShared
		s.helpers.Go(func() {
			w.running.RLock()
			defer w.running.RUnlock()
			w.helpUntil(levels, func() bool { return false })
		})
	}
}

// stopHelpers ends the step. The first worker must have stopped running.
func (s *store) stopHelpers() {
	s.stop()
	if s.isShared {
		close(s.stepEnded)
		s.helpers.Wait()
		s.isShared = false
	}
}

// share hands halves of some claimed problems to idle workers, and returns the rest.
func (w *worker) share(s step, problems []id) []id {
	if !w.isShared {
		return problems
	}
	least := 2 * w.leastShared[s.level]
	for _, other := range w.workers[:w.wanted] {
		if len(problems) < least || w.idle.Load() <= 0 {
			break
		}
		if wanted := other.state.Load(); int(wanted) >= s.level && other.state.CompareAndSwap(wanted, filling) {
			w.idle.Add(-1)
			kept, given := (len(problems)+1)/2, &other.frames[s.level].given
			*given = append((*given)[:0], problems[kept:]...)
			other.step = s
			other.state.Store(full)
			problems = problems[:kept]
		}
	}
	return problems
}

// await helps other workers until one has solved a problem, which is in a frame.
func (w *worker) await(level int, problem *id) bool {
	return w.helpUntil(level, func() bool { return w.resultOf(*problem) < firstMark })
}

// helpUntil takes problems of up to some level from other workers.
func (w *worker) helpUntil(level int, isDone func() bool) bool {
	for pause := shortestSleep; w.checkIn(); {
		if isDone() {
			return true
		}
		switch isGiven, timedOut := w.listen(level, isDone); {
		case isGiven:
			f := &w.frames[w.step.level]
			if !w.work(w.step, f.given) {
				return false
			}
			f.given, pause = f.given[:0], shortestSleep
		case timedOut:
			w.sleep(pause)
			pause = min(2*pause, longestSleep)
		}
	}
	return false
}

const (
	spinTime      = 500 * time.Microsecond // for which an idle worker spins
	shortestSleep = 100 * time.Microsecond
	longestSleep  = 5 * time.Millisecond
)

// listen opens the mailbox for a while.
func (w *worker) listen(level int, isDone func() bool) (isGiven, timedOut bool) {
	open, began := int32(level), time.Now()
	w.state.Store(open)
	w.idle.Add(1)
	for spins := 1; w.state.Load() == open && w.signals.Load() == 0 && !isDone() && !timedOut; spins++ {
		if spins%1024 == 0 {
			timedOut = time.Since(began) > spinTime
		}
	}
	if w.state.CompareAndSwap(open, closed) {
		w.idle.Add(-1)
		return false, timedOut
	}
	for spins := 1; w.state.Load() == filling; spins++ {
		if spins%1024 == 0 {
			runtime.Gosched()
		}
	}
	w.state.Store(closed)
	return true, false
}

func (w *worker) sleep(pause time.Duration) {
	w.running.RUnlock()
	defer w.running.RLock()
	select {
	case <-w.stepEnded:
	case <-time.After(pause):
	}
}
