package hashlife

import (
	"math"
	"time"
)

// Whether more workers help depends on the pattern, and on what it costs to pass a
// cache line between the CPUs that they happen to run on. So it is measured.

const (
	trialTime     = 8 * time.Millisecond
	shortestSpell = 3 * trialTime
	longestSpell  = 128 * trialTime
	trialFactor   = 4 // between the numbers of workers that are compared
)

// A staffing chooses how many workers to use. It alternates spells of the best
// number so far with short trials of another, which become rarer while they fail.
type staffing struct {
	most, best int
	onTrial    int  // or 0, during a spell
	triedFewer bool // in the last trial
	spell      time.Duration
	rate       float64 // of the last spell, in problems a nanosecond

	spent  time.Duration // in this spell or trial
	solved int64
}

// newStaffing starts with a trial of one worker that cannot win, so that a small job
// is over before it pays for starting others.
func newStaffing(most int) staffing {
	return staffing{most: most, best: most, onTrial: 1, rate: math.Inf(1), spell: shortestSpell}
}

// next returns how many workers to use, and for how long.
func (s *staffing) next() (workers int, length time.Duration) {
	switch {
	case s.most == 1:
		return 1, longestSlice
	case s.onTrial != 0:
		return s.onTrial, trialTime - s.spent
	}
	return s.best, s.spell - s.spent
}

// note takes what was done since next was called.
func (s *staffing) note(solved int64, spent time.Duration) {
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
		s.best, s.onTrial, s.spell = s.onTrial, 0, shortestSpell
	default:
		s.onTrial, s.spell = 0, min(2*s.spell, longestSpell)
	}
}
