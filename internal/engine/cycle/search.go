package cycle

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/lifebatch/lifebatch/internal/engine"
	"github.com/lifebatch/lifebatch/internal/engine/checkpoint"
)

// A search finds the cycle that a torus is in at one generation, if it is in any.
type search struct {
	*Runner
	limit     int64
	present   *checkpoint.Checkpoint // of the limit, once the torus has to leave it
	atSettled bool                   // the torus is where the last verdict says that it settled
}

func (s *search) keepPresent(ctx context.Context) (err error) {
	if s.present == nil {
		s.present, err = s.engine.Checkpoint(ctx)
	}
	return err
}

// sinceStart examines the generations that the detector has seen. The torus must be at the limit.
func (s *search) sinceStart(ctx context.Context) (Verdict, error) {
	verdict := Verdict{Searched: true, Since: s.rewinder.start}
	if !s.repeats() && s.detector.rulesOutRepeat(ctx) {
		return verdict, nil
	}
	err := s.keepPresent(ctx)
	var period, first int64
	switch {
	case err != nil:
	case s.repeats():
		period, err = s.leastPeriod(ctx, s.present, s.detector.period)
	default:
		period, err = s.unnoticedPeriod(ctx, s.present)
	}
	if err == nil && period > 0 {
		first, err = s.firstRecurring(ctx, period, s.limit)
	}
	if err != nil {
		return Verdict{}, err
	}
	if s.atSettled = period > 0 && period <= s.limit-first; s.atSettled {
		verdict.Period, verdict.SettledAt = period, first
	}
	return verdict, nil
}

// leastPeriod steps on from a checkpoint, where the torus is, and returns the
// least divisor of a multiple of the period after which the cells are the same again, or 0.
func (s *search) leastPeriod(ctx context.Context, from *checkpoint.Checkpoint, multiple int64) (int64, error) {
	var divisors []int64
	for d := int64(1); d <= multiple/d; d++ {
		if multiple%d == 0 {
			divisors = append(divisors, d, multiple/d)
		}
	}
	slices.Sort(divisors)
	for _, d := range slices.Compact(divisors) {
		if err := s.retrace(ctx, from.Generation, d); err != nil {
			return 0, err
		}
		if s.engine.Matches(from) {
			return d, nil
		}
	}
	return 0, nil
}

// unnoticedPeriod finds a repeat that the detector has not, because it looks only
// now and then. If the present has been seen before, then within the history's
// widest gap from here comes a state that the history has, or the present itself.
func (s *search) unnoticedPeriod(ctx context.Context, present *checkpoint.Checkpoint) (int64, error) {
	d, now := s.detector, present.Generation
	own := s.engine.Fingerprint()
	for ahead := range d.history.widestGap(now) + 1 {
		if err := s.retrace(ctx, now, ahead); err != nil {
			return 0, err
		}
		fingerprint := s.engine.Fingerprint()
		first, seen := d.history.firstAt[fingerprint]
		if !seen && fingerprint == own {
			first, seen = now, true
		}
		if multiple := now - first + ahead; seen && multiple > 0 {
			s.engine.Restore(present)
			if period, err := s.leastPeriod(ctx, present, multiple); period > 0 || err != nil {
				d.inCycle, d.beforeCycle = first, d.history.before(first)
				return period, err
			}
			s.engine.Restore(present)
		}
	}
	return 0, nil
}

// firstRecurring returns the first generation that comes back after the period,
// and leaves the torus there. It is given one that is known to come back.
//
// It narrows a range whose low end does not recur and whose high end does. A
// fingerprint that differs proves the first; the cells confirm the second.
func (s *search) firstRecurring(ctx context.Context, period, known int64) (int64, error) {
	start := s.rewinder.start
	low, high := max(start, s.detector.beforeCycle), s.detector.inCycle
	for lowProven := false; ; {
		if err := s.goBack(ctx, low); err != nil {
			return 0, err
		}
		if high-low > 1 || !lowProven {
			fails, recurs, err := s.narrow(ctx, low, high, period, lowProven)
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
			if err := s.goBack(ctx, start); err != nil {
				return 0, err
			}
		}
		if confirmed, err := s.confirm(ctx, high, period); confirmed || err != nil {
			return high, err
		}
		low, high, lowProven = high, known, true // two states shared a fingerprint
	}
}

// narrow tests generations spread from low, where the torus is, up to high. It
// returns the last that does not recur, or -1, and the first that does.
func (s *search) narrow(ctx context.Context, low, high, period int64, lowProven bool) (fails, recurs int64, err error) {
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
		if err := s.retrace(ctx, low, ahead); err != nil {
			return 0, 0, err
		}
		fingerprints[ahead] = s.engine.Fingerprint()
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
func (s *search) confirm(ctx context.Context, generation, period int64) (bool, error) {
	if err := s.retrace(ctx, generation, 0); err != nil {
		return false, err
	}
	s.rewinder.milestones = nil
	first, err := s.engine.Checkpoint(ctx)
	if err == nil {
		err = s.retrace(ctx, generation, period)
	}
	if err != nil || !s.engine.Matches(first) {
		return false, err
	}
	s.grid.SteppedTo(generation)
	return true, nil
}

// goBack takes the torus to a generation, and sets a milestone there.
func (s *search) goBack(ctx context.Context, generation int64) error {
	err := s.rewinder.approach(generation)
	if err == nil {
		err = s.retrace(ctx, generation, 0)
	}
	if err == nil {
		s.rewinder.keep(ctx)
	}
	return err
}

// retrace steps to some generations ahead of a given one, unseen by the recorder
// and the status.
func (s *search) retrace(ctx context.Context, generation, ahead int64) error {
	if ahead > math.MaxInt64-generation {
		return fmt.Errorf("%w: generation %d is too near the last to look for a repeat", engine.ErrOption, generation)
	}
	for to := generation + ahead; s.grid.Generation() < to; {
		if _, err := s.engine.Pass(ctx, engine.Request{Most: to - s.grid.Generation()}); err != nil {
			return err
		}
	}
	return nil
}
