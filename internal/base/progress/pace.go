package progress

import (
	"math"
	"time"

	"github.com/lifebatch/lifebatch/internal/base/units"
)

// A Pace follows how fast a count rises, and foretells when it will reach a
// target.
//
// A soup speeds up a thousandfold as it settles, and nothing in the early rate
// shows when that will be. So a forecast rests on the latest stretch of steady
// work, and reaches only a few times as far as that stretch is long.
type Pace struct {
	// Lasting says that the caller expects the rate to hold, so that a forecast
	// may reach any distance.
	Lasting bool

	now           reading
	gain, seconds float64 // both fade with age

	// The stretch is made of samples, and is steady while their rates stay near the first's.
	stretchStart, sampleStart reading
	samples                   int // those near the first
	firstRate                 float64
	wasSlow                   bool // the last sample
}

type reading struct {
	count int64
	at    time.Time
}

func (r reading) rateSince(earlier reading) float64 {
	return float64(r.count-earlier.count) / r.at.Sub(earlier.at).Seconds()
}

// NewPace starts from a count at a time.
func NewPace(count int64, now time.Time) *Pace {
	start := reading{count, now}
	return &Pace{now: start, stretchStart: start, sampleStart: start}
}

// Update takes the present count, and returns its rise in a second. That
// favours the last several seconds.
func (p *Pace) Update(count int64, now time.Time) (rate float64) {
	const memorySeconds = 10
	elapsed := now.Sub(p.now.at).Seconds()
	fade := math.Exp(-elapsed / memorySeconds)
	p.gain = p.gain*fade + float64(max(count-p.now.count, 0))
	p.seconds = p.seconds*fade + elapsed
	rose := count > p.now.count
	// A sample ends just after a rise, since one step may take many updates.
	if p.now = (reading{count, now}); rose && now.Sub(p.sampleStart.at) >= time.Second {
		p.endSample()
	}
	if p.seconds <= 0 {
		return 0
	}
	return p.gain / p.seconds
}

func (p *Pace) endSample() {
	const tolerance = 2
	rate := p.now.rateSince(p.sampleStart)
	if p.samples == 0 {
		p.firstRate = rate
	}
	p.sampleStart = p.now
	switch slow := rate < p.firstRate/tolerance; {
	case slow && !p.wasSlow:
		p.wasSlow = true // so far only a pause, as for a snapshot
	case slow || rate > p.firstRate*tolerance:
		p.stretchStart, p.samples, p.wasSlow = p.now, 0, false
	default:
		p.samples, p.wasSlow = p.samples+1, false
	}
}

// Steady returns how far the count has risen at about the present rate.
func (p *Pace) Steady() int64 {
	if p.samples < 2 {
		return 0
	}
	return p.sampleStart.count - p.stretchStart.count
}

// Left says how long the count will take to reach target, as in "3m20s left",
// or that this is unknown.
func (p *Pace) Left(target int64) string {
	const (
		reach = 8 // in lengths of the steady stretch
		year  = 365 * 24 * 60 * 60
	)
	rest := float64(max(target-p.now.count, 0))
	if p.samples == 0 || !p.Lasting && rest > reach*float64(p.Steady()) {
		return "time left unknown"
	}
	seconds := rest / p.sampleStart.rateSince(p.stretchStart)
	if seconds > year {
		return "over a year left"
	}
	return units.Duration(time.Duration(math.Ceil(seconds))*time.Second) + " left"
}
