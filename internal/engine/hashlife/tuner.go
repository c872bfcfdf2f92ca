package hashlife

import (
	"math"
	"time"
)

// Whether more workers help depends on the pattern, and on what it costs to pass a
// cache line between the CPUs that they happen to run on. So it is measured.

const (
	trialTime      = 8 * time.Millisecond
	shortestSteady = 3 * trialTime
	longestSteady  = 128 * trialTime
	trialFactor    = 4 // between the numbers of workers that are compared
)

// A tuner chooses how many workers to use. It alternates steady periods, with the best
// number so far, and short trials of another, which become rarer while they fail.
type tuner struct {
	most, best int
	onTrial    int  // or 0, during a steady period
	triedFewer bool // in the last trial
	steady     time.Duration
	rate       float64 // of the last steady period, in problems a nanosecond

	spent  time.Duration // in this period or trial
	solved int64
}

// newTuner starts with a trial of one worker that cannot win, so that a small job
// is over before it pays for starting others.
func newTuner(most int) tuner {
	return tuner{most: most, best: most, onTrial: 1, rate: math.Inf(1), steady: shortestSteady}
}

// next returns how many workers to use, and for how long.
func (s *tuner) next() (workers int, length time.Duration) {
	switch {
	case s.most == 1:
		return 1, longestSlice
	case s.onTrial != 0:
		return s.onTrial, trialTime - s.spent
	}
	return s.best, s.steady - s.spent
}

// note takes what was done since next was called.
func (s *tuner) note(solved int64, spent time.Duration) {
	s.solved, s.spent = s.solved+solved, s.spent+spent
	if _, left := s.next(); left > 0 {
		return
	}
	rate := float64(s.solved) / float64(s.spent)
	s.solved, s.spent = 0, 0
	switch {
	case s.onTrial == 0:
		s.rate, s.triedFewer = rate, s.best == s.most || s.best > 1 && !s.triedFewer
		if s.onTrial = min(s.best*trialFactor, s.most); s.triedFewer {
			s.onTrial = max(s.best/trialFactor, 1)
		}
	case rate > s.rate:
		s.best, s.onTrial, s.steady = s.onTrial, 0, shortestSteady
	default:
		s.onTrial, s.steady = 0, min(2*s.steady, longestSteady)
	}
}
