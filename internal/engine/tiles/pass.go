package tiles

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/kernel"
)

const (
	// step is the generations by which blocks sleep. A pass is whole steps, or less
	// than one; that catches oscillators in another phase, and so wakes them all.
	step = kernel.BlockMargin
	// LongestPass is the most generations between two meetings of the workers.
	LongestPass = 64
	// haloBlocks is the depth to which a neighbour's blocks are stepped in it.
	haloBlocks = (LongestPass + side - 1) / side
)

// A Recorder takes populations as passes go by.
type Recorder interface {
	// Next returns the first generation after the given one whose population is
	// wanted, or a negative number if there is none. It may be asked the same twice.
	Next(after int64) int64

	// Record receives each wanted population, in order. An error ends the run.
	Record(generation int64, population plane.Count) error
}

// A pass is what all tiles are asked to do.
type pass struct {
	stop        <-chan struct{}
	generations int
	wanted      []int // the generations of it, counted from 1, that the recorder asks for
	counting    bool  // blocks are counted in every generation
	fresh       bool  // every block near live cells counts as awake
}

// Advance takes passes until it reaches a generation or has used a slice of time,
// and at least one. The recorder may be nil.
func (e *Engine) Advance(ctx context.Context, to int64, slice time.Duration, recorder Recorder) error {
	for began := time.Now(); e.generation < to; {
		if err := e.takePass(ctx, to, recorder); err != nil || time.Since(began) >= slice {
			return err
		}
	}
	return nil
}

func (e *Engine) takePass(ctx context.Context, to int64, recorder Recorder) error {
	e.plan(ctx, to, recorder)
	e.listDue()
	if len(e.due) == 0 && len(e.pass.wanted) == 0 && e.pass.generations >= step {
		e.sleepUntil(to, recorder)
		return ctx.Err()
	}
	var before plane.Count
	if e.pass.counting {
		before = e.Population()
	}
	e.growth.Store(0)
	e.share(len(e.due), e.step)
	found := e.collect()
	if err := cmp.Or(e.pool.Err(), ctx.Err(), found.err, e.checkSize(e.size.plus(found.growth))); err != nil {
		return err
	}
	e.growth.Store(0)
	start := e.generation
	e.commit(found)
	for i, generation := range e.pass.wanted {
		population := plane.Count{Low: before.Low + uint64(found.changes[i])}
		if !e.pass.counting {
			population = e.Population()
		}
		if err := recorder.Record(start+int64(generation), population); err != nil {
			return err
		}
	}
	return nil
}

// plan chooses the next pass.
func (e *Engine) plan(ctx context.Context, to int64, recorder Recorder) {
	p := pass{stop: ctx.Done(), generations: int(min(to-e.generation, LongestPass)), wanted: e.pass.wanted[:0]}
	if p.generations > step {
		p.generations -= p.generations % step
	}
	for last := e.generation; recorder != nil && last-e.generation < int64(p.generations); {
		next := recorder.Next(last)
		if next <= last || next-e.generation > int64(p.generations) {
			break
		}
		p.wanted, last = append(p.wanted, int(next-e.generation)), next
	}
	// It is cheaper to end the pass at a lone population than to count all through it.
	if len(p.wanted) == 1 && (p.wanted[0]%step == 0 || p.wanted[0] == p.generations) {
		p.generations = p.wanted[0]
	} else {
		p.counting = len(p.wanted) > 0
	}
	p.fresh = !e.knowsAwake || p.generations < step || p.counting && !e.counts
	e.pass = p
}

// sleepUntil passes over whole steps of a pattern in which nothing is awake.
func (e *Engine) sleepUntil(to int64, recorder Recorder) {
	if recorder != nil {
		if next := recorder.Next(e.generation); next > e.generation {
			to = min(to, next-1)
		}
	}
	e.generation += (to - e.generation) / step * step
}

// listDue finds or makes the tiles that the pass can change, and removes empty ones that it cannot.
func (e *Engine) listDue() {
	e.passes++
	last, due := e.due, e.lastDue[:0]
	if e.pass.fresh {
		last = slices.Collect(maps.Values(e.tiles))
	}
	for _, t := range last {
		reach := t.now.reach
		if e.pass.fresh {
			for y, r := range t.now.rows.all {
				reach |= e.reachOf(y, r.present, haloBlocks+1)
			}
		}
		for which, other := range t.near {
			if reach>>which&1 == 0 {
				continue
			} else if other == nil {
				other = e.tileAt(t.key.beside(which))
			}
			if other.listed != e.passes {
				other.listed, due = e.passes, append(due, other)
			}
		}
	}
	for _, t := range last {
		if t.listed != e.passes && t.now.rows.present == 0 {
			e.remove(t)
		}
	}
	e.due, e.lastDue = due, e.due
}

func (e *Engine) stepTask(worker, task int) error {
	select {
	case <-e.pass.stop:
		return nil
	default:
	}
	if e.workers[worker] == nil {
		e.workers[worker] = newWorkspace(e)
	}
	w, t := e.workers[worker], e.due[task]
	// The first pass over chaos doubles the memory, so it cannot be checked only at the end.
	if e.bytes+e.growth.Load() > e.options.Memory {
		if w.err == nil {
			w.err = e.tooLarge()
		}
		return nil
	}
	if w.stepTile(t); t.next.bytes != t.now.bytes {
		e.growth.Add(t.next.bytes - t.now.bytes)
	}
	return nil
}

// A tally is what has been found in a pass.
type tally struct {
	changes [LongestPass]int64 // of each wanted population, since the pass began
	growth  size
	blocks  int // that were stepped, once for each step
	err     error
}

// collect takes the workers' tallies, and adds them up.
func (e *Engine) collect() (sum tally) {
	for _, w := range e.workers {
		if w == nil {
			continue
		}
		for i := range e.pass.wanted {
			sum.changes[i] += w.changes[i]
		}
		sum.growth, sum.blocks, sum.err = sum.growth.plus(w.growth), sum.blocks+w.blocks, cmp.Or(sum.err, w.err)
		w.tally = tally{}
	}
	return sum
}

// commit makes the pass's results the present.
func (e *Engine) commit(found tally) {
	const fewBlocks = 500 // take about as long as a meeting of the workers
	for _, t := range e.due {
		t.now, t.next, t.isCounted = t.next, t.now, false
		if t.now.reach == 0 {
			t.next = content{}
		}
	}
	e.generation += int64(e.pass.generations)
	e.size = e.size.plus(found.growth)
	e.knowsAwake, e.counts, e.isLight = e.pass.generations >= step, e.pass.counting, found.blocks < fewBlocks
}
