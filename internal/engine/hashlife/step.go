package hashlife

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/lifebatch/lifebatch/internal/grid/plane"
)

var errOverrun = errors.New("the step ran out of time")

// A report says what a step did, even if it was cut short.
type report struct {
	solved, short int64
	highest       int
}

// takeStep advances by 2^step generations, or not at all.
func (e *Engine) takeStep(ctx context.Context, step int, allowed time.Duration) (report, error) {
	if err := ctx.Err(); err != nil {
		return report{}, err
	}
	before := e.report()
	end := e.begin(ctx, step, allowed)
	var level int
	var isDone bool
	if e.isTorus {
		level, isDone = e.level, e.stepTorus()
	} else {
		level, isDone = e.stepPlane()
	}
	end()
	root, r := e.roots[len(e.roots)-1], e.report()
	e.roots, r.solved, r.short = e.roots[:1], r.solved-before.solved, r.short-before.short
	if !isDone {
		return r, cmp.Or(e.failure, ctx.Err(), errOverrun)
	}
	if !e.isTorus && level >= plane.MaxLevel {
		if _, err := e.export(root, level); err != nil {
			return r, err
		}
	}
	e.roots[0], e.level = root, level
	e.generation += 1 << step
	return r, nil
}

func (e *Engine) report() (r report) {
	for _, w := range e.workers {
		r = report{r.solved + w.solved, r.short + w.short, max(r.highest, w.highest)}
	}
	return r
}

// begin makes the calling goroutine the first worker, until end is called.
func (s *store) begin(ctx context.Context, step int, allowed time.Duration) (end func()) {
	s.ctx, s.step, s.failure = ctx, step, nil
	s.signals.Store(s.signals.Load() & needsRoom)
	for _, w := range s.workers {
		w.highest, w.unreviewed = 0, 0
	}
	var alarms sync.WaitGroup // a late one must not stop the next step
	alarms.Add(2)
	alarm := func() {
		s.stop()
		alarms.Done()
	}
	cancels := [...]func() bool{context.AfterFunc(ctx, alarm), time.AfterFunc(allowed, alarm).Stop}
	s.running.RLock()
	return func() {
		s.running.RUnlock()
		s.dismiss()
		for _, cancel := range cancels {
			if cancel() {
				alarms.Done()
			}
		}
		alarms.Wait()
		s.ctx = context.Background()
		s.clearFrames()
	}
}

// clearFrames gives up the problems of a step that was cut short.
func (s *store) clearFrames() {
	for _, w := range s.workers {
		for level := range w.frames {
			f := &w.frames[level]
			for _, problem := range f.mine {
				if n := &s.nodes.Items[problem]; n.result == claimed {
					n.result = unsolved
				}
			}
			for _, list := range f.lists() {
				*list = (*list)[:0]
			}
		}
	}
}

// stepPlane leaves the next root as the last of the roots, and returns its level.
func (e *Engine) stepPlane() (level int, isDone bool) {
	w := e.workers[0]
	e.roots = append(e.roots, e.roots[0], 0)
	problem, result := &e.roots[1], &e.roots[2]
	// Padding twice leaves the pattern room to grow at the speed of light.
	for level = e.level; level < max(e.level+2, e.step+3); level++ {
		if !w.checkIn() {
			return 0, false
		}
		*problem = w.pad(*problem)
	}
	if !w.solve(level, e.roots[1:2], e.roots[2:]) {
		return 0, false
	}
	for level--; level > plane.MinRootLevel && e.hasEmptyRim(*result); level-- {
		if !w.checkIn() {
			return 0, false
		}
		*result = w.internOne(e.centreKey(e.nodes.Items[*result].quadrants))
	}
	return level, true
}

// pad returns the square of twice the side that has this one at its centre.
func (w *worker) pad(square id) id {
	var padded [4]id
	for i, q := range w.nodes.Items[square].quadrants {
		var parts [4]id
		parts[se-i] = q
		padded[i] = w.join(parts)
	}
	return w.join(padded)
}

func (w *worker) join(q [4]id) id { return w.internOne(keyOf(q[nw], q[ne], q[sw], q[se])) }

func (s *store) hasEmptyRim(square id) bool {
	for i, q := range s.nodes.Items[square].quadrants {
		parts := s.nodes.Items[q].quadrants
		if parts[se-i] = 0; parts != [4]id{} {
			return false
		}
	}
	return true
}
