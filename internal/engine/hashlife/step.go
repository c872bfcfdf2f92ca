package hashlife

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/lifebatch/lifebatch/internal/grid/plane"
)

var errOverrun = errors.New("the step ran out of time")

// A report says what a step did, even if it was cut short.
type report struct {
	solved, short int64 // all problems, and the short ones
	highest       int   // the greatest level at which a batch of full problems has ended
}

// takeStep advances by up to 2^62 generations, or not at all.
func (e *Engine) takeStep(ctx context.Context, generations int64, allowed time.Duration) (r report, err error) {
	e.ctx, e.failure = ctx, nil
	defer func() { e.ctx, e.roots = context.Background(), e.roots[:1] }()
	level, isDone := 0, false
	for deadline := time.Now().Add(allowed); !isDone; {
		if err := cmp.Or(e.failure, ctx.Err()); err != nil {
			return r, err
		}
		if r.solved > 0 && time.Now().After(deadline) {
			return r, errOverrun
		}
		level, isDone = e.attempt(generations, time.Until(deadline), &r)
	}
	root := e.roots[len(e.roots)-1]
	if err := e.checkPlane(root, level); err != nil {
		return r, err
	}
	e.roots[0], e.level = root, level
	e.generation += generations
	return r, nil
}

// checkPlane returns an error if the result of a step could not be saved.
func (e *Engine) checkPlane(root id, level int) error {
	if e.isTorus {
		return nil
	}
	err := e.checkSize(root)
	if err == nil && level >= plane.MaxLevel {
		_, err = e.export(root, level) // which finds any cell that is out of range
	}
	return err
}

// attempt works on the step with one number of workers, and adds to its report. If
// that is done, the next root is the last of the roots. If not, another attempt
// soon gets back to where this one was, since it finds every result on the way.
func (e *Engine) attempt(generations int64, allowed time.Duration, r *report) (level int, isDone bool) {
	began := time.Now()
	workers, length := e.tuner.next()
	e.wanted, e.deadline, e.paused = workers, began.Add(min(allowed, length)), 0
	e.signals.And(needsRoom)
	e.roots = append(e.roots[:1], e.roots[0], 0)

	e.running.RLock()
	if e.isTorus {
		level, isDone = e.level, e.stepTorus(generations)
	} else {
		level, isDone = e.stepPlane(generations)
	}
	e.running.RUnlock()
	e.stopHelpers()
	e.clearFrames()

	solved := r.solved
	for _, w := range e.workers {
		*r = report{r.solved + w.solved, r.short + w.short, max(r.highest, w.highest)}
		w.report, w.unpolled, w.unreviewed = report{}, 0, 0
	}
	e.everSolved += r.solved - solved
	e.tuner.note(r.solved-solved, time.Since(began)-e.paused)
	return level, isDone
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

// stepPlane takes the second root to the third, and returns the level of that.
func (e *Engine) stepPlane(generations int64) (level int, isDone bool) {
	w := e.workers[0]
	problem, result := &e.roots[1], &e.roots[2]
	// Padding twice leaves the pattern room to grow at the speed of light.
	for level = e.level; level < max(e.level+2, log2(generations)+3); level++ {
		if !w.checkIn() {
			return 0, false
		}
		*problem = w.pad(*problem)
	}
	if !w.solve(step{level, generations}, e.roots[1:2], e.roots[2:]) {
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
