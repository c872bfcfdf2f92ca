package worker

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/lifebatch/lifebatch/internal/engine/checkpoint"
)

// A Cycle is where a torus ends up.
type Cycle struct {
	Period    int64 // the least number of generations after which it repeats; 0 if it has not
	SettledAt int64 // the first generation that recurs, of those since the pool was made
}

// Settle decides exactly whether the torus has repeated by its present
// generation. If so, it takes the torus back to the first generation that
// recurs. If not, or if there is an error, the torus stays as it was. The census
// is not called. The pool must have the option UntilStable.
func (p *Pool) Settle(ctx context.Context) (Cycle, error) {
	if !p.options.UntilStable {
		return Cycle{}, fmt.Errorf("%w: Settle needs UntilStable", ErrOption)
	}
	p.gauge.start()
	defer p.gauge.stop()
	if err := p.prepare(ctx); err != nil {
		return Cycle{}, err
	}
	if p.settled.Period > 0 {
		return p.settled, nil
	}
	defer p.publish()
	present, err := p.engine.store.Take(ctx)
	if err != nil {
		return Cycle{}, err
	}
	cycle, err := p.findCycle(ctx, present)
	if err != nil || cycle.Period == 0 || cycle.Period > present.Generation-cycle.SettledAt {
		p.engine.restore(present)
		return Cycle{}, err
	}
	p.watcher.period, p.settled = cycle.Period, cycle
	return cycle, nil
}

func (p *Pool) findCycle(ctx context.Context, present *checkpoint.Checkpoint) (cycle Cycle, err error) {
	if p.repeats() {
		cycle.Period, err = p.leastPeriod(ctx, present, p.watcher.period)
	} else {
		cycle.Period, err = p.unnoticedPeriod(ctx, present)
	}
	if err == nil && cycle.Period > 0 {
		cycle.SettledAt, err = p.firstRecurring(ctx, cycle.Period, present.Generation)
	}
	return cycle, err
}

// leastPeriod steps on from a checkpoint, where the torus is, and returns the
// least divisor of lap after which the cells are the same again, or 0.
func (p *Pool) leastPeriod(ctx context.Context, from *checkpoint.Checkpoint, lap int64) (int64, error) {
	var divisors []int64
	for d := int64(1); d <= lap/d; d++ {
		if lap%d == 0 {
			divisors = append(divisors, d, lap/d)
		}
	}
	slices.Sort(divisors)
	for _, d := range slices.Compact(divisors) {
		if err := p.retrace(ctx, from.Generation, d); err != nil {
			return 0, err
		}
		if p.engine.store.Matches(from) {
			return d, nil
		}
	}
	return 0, nil
}

// unnoticedPeriod finds a repeat that the watcher has not, because it looks only
// now and then. If the present has been seen before, then within the history's
// widest gap from here comes a state that the history has, or the present itself.
func (p *Pool) unnoticedPeriod(ctx context.Context, present *checkpoint.Checkpoint) (int64, error) {
	w, now := p.watcher, present.Generation
	own := p.engine.fingerprint()
	for ahead := range w.history.widestGap(now) + 1 {
		if err := p.retrace(ctx, now, ahead); err != nil {
			return 0, err
		}
		fingerprint := p.engine.fingerprint()
		first, seen := w.history.firstAt[fingerprint]
		if !seen && fingerprint == own {
			first, seen = now, true
		}
		if lap := now - first + ahead; seen && lap > 0 {
			p.engine.restore(present)
			if period, err := p.leastPeriod(ctx, present, lap); period > 0 || err != nil {
				w.seenAt, w.notYet = first, w.history.before(first)
				return period, err
			}
			p.engine.restore(present)
		}
	}
	return 0, nil
}

// firstRecurring returns the first generation that comes back after the period,
// and leaves the torus there. The generation known is one that does.
//
// It narrows a range whose low end does not recur and whose high end does. A
// fingerprint that differs proves the first; the cells confirm the second.
func (p *Pool) firstRecurring(ctx context.Context, period, known int64) (int64, error) {
	start := p.past.start
	low, high := max(start, p.watcher.notYet), p.watcher.seenAt
	for lowProven := false; ; {
		if err := p.goBack(ctx, low); err != nil {
			return 0, err
		}
		if high-low > 1 || !lowProven {
			fails, recurs, err := p.narrow(ctx, low, high, period, lowProven)
			switch {
			case err != nil:
				return 0, err
			case fails >= low:
				low, high, lowProven = fails, recurs, true
				continue
			case low > start:
				low, high = low-min(low-start, 4*(high-low)+1), low
				continue
			}
			high = start
			if err := p.goBack(ctx, start); err != nil {
				return 0, err
			}
		}
		if confirmed, err := p.confirm(ctx, high, period); confirmed || err != nil {
			return high, err
		}
		low, high, lowProven = high, known, true // two states shared a fingerprint
	}
}

// narrow tests generations spread from low, where the torus is, up to high. It
// returns the last that does not recur, or -1, and the first that does.
func (p *Pool) narrow(ctx context.Context, low, high, period int64, lowProven bool) (fails, recurs int64, err error) {
	// However many are tested, the period is stepped once: a long one is worth many.
	stride := max(1, (high-low)/min(2+period/32, 64))
	var tested, stops []int64
	fails = -1
	if lowProven {
		fails, low = low, low+stride
	}
	for g := low; g < high || len(tested) == 0; g += stride {
		tested, stops = append(tested, g), append(stops, g-low, g-low+period)
	}
	slices.Sort(stops)
	fingerprints := make(map[int64]uint64, len(stops))
	for _, ahead := range slices.Compact(stops) {
		if err := p.retrace(ctx, low, ahead); err != nil {
			return 0, 0, err
		}
		fingerprints[ahead] = p.engine.fingerprint()
		if g := low + ahead - period; ahead >= period && slices.Contains(tested, g) {
			if fingerprints[ahead] == fingerprints[g-low] {
				return fails, g, nil
			}
			fails = g
		}
	}
	return fails, high, nil
}

// confirm steps to a generation, and reports whether its cells come back after
// the period. If so the torus is left there.
func (p *Pool) confirm(ctx context.Context, generation, period int64) (bool, error) {
	if err := p.retrace(ctx, generation, 0); err != nil {
		return false, err
	}
	p.past.milestones = nil
	first, err := p.engine.store.Take(ctx)
	if err == nil {
		err = p.retrace(ctx, generation, period)
	}
	if err != nil || !p.engine.store.Matches(first) {
		return false, err
	}
	p.grid.SteppedTo(generation)
	return true, nil
}

// goBack takes the torus to a generation, and sets the only milestone there.
func (p *Pool) goBack(ctx context.Context, generation int64) error {
	err := p.past.approach(generation)
	if err == nil {
		err = p.retrace(ctx, generation, 0)
	}
	if err == nil {
		p.past.keep(ctx)
	}
	return err
}

// retrace steps to some generations ahead of a given one, unseen by the census
// and the status.
func (p *Pool) retrace(ctx context.Context, generation, ahead int64) error {
	if ahead > math.MaxInt64-generation {
		return fmt.Errorf("%w: generation %d is too near the last to look for a repeat", ErrOption, generation)
	}
	for to := generation + ahead; p.grid.Generation() < to; {
		if err := p.engine.pass(ctx, to, to, nil); err != nil {
			return err
		}
	}
	return nil
}
