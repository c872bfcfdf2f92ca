package progress

import (
	"math"
	"time"

	"github.com/lifebatch/lifebatch/internal/base/units"
)

// A Pace follows how fast a count rises. It favours the last several seconds,
// since a run speeds up as it settles.
type Pace struct {
	count         int64
	at            time.Time
	gain, seconds float64 // both fade with age
}

// NewPace starts from a count at a time.
func NewPace(count int64, now time.Time) *Pace { return &Pace{count: count, at: now} }

// Update takes the present count, and returns its rise in a second.
func (p *Pace) Update(count int64, now time.Time) (rate float64) {
	const memorySeconds = 10
	elapsed := now.Sub(p.at).Seconds()
	fade := math.Exp(-elapsed / memorySeconds)
	p.gain = p.gain*fade + float64(max(count-p.count, 0))
	p.seconds = p.seconds*fade + elapsed
	p.count, p.at = count, now
	if p.seconds <= 0 {
		return 0
	}
	return p.gain / p.seconds
}

// Left says how long the count will take to reach target, as in "3m20s left".
func (p *Pace) Left(target int64) string {
	const year = 365 * 24 * 60 * 60
	if p.gain == 0 {
		return "time left unknown"
	}
	seconds := float64(target-p.count) * p.seconds / p.gain
	if seconds > year {
		return "over a year left"
	}
	return units.Duration(time.Duration(max(math.Ceil(seconds), 0))*time.Second) + " left"
}
