package job

import (
	"context"
	"errors"
	"time"
)

var errOutOfTime = errors.New("--max-time")

// A clock stops a run early enough to be saved within --max-time.
type clock struct {
	began time.Time
	limit time.Duration
	timer *time.Timer // nil without a limit

	writes      int   // of all the cells, at the end
	bytes       int64 // of the cells
	nextMeasure time.Time

	longest    time.Duration // of the saves so far
	timedBytes int64         // the most that one of them wrote
}

func newClock(limit time.Duration, stop context.CancelCauseFunc) *clock {
	c := &clock{began: time.Now(), limit: limit, writes: 1}
	if limit > 0 {
		c.timer = time.AfterFunc(limit, func() { stop(errOutOfTime) })
	}
	return c
}

// expect tells the clock what the run will have to write.
func (c *clock) expect(bytes int64, withOutput bool) {
	if c.bytes = bytes; withOutput {
		c.writes = 2
	}
	c.reset()
}

// followGrowth is for cells whose size changes, and may be called often. Measuring
// them can be slow, so that gets only a small share of the time.
func (c *clock) followGrowth(measure func() (bytes int64)) {
	if began := time.Now(); c.timer != nil && !began.Before(c.nextMeasure) {
		c.bytes = measure()
		c.nextMeasure = began.Add(max(100*time.Millisecond, 20*time.Since(began)))
		c.reset()
	}
}

// observe learns from a save.
func (c *clock) observe(took time.Duration) {
	c.longest, c.timedBytes = max(c.longest, took), max(c.timedBytes, c.bytes)
	c.reset()
}

func (c *clock) reset() {
	if c.timer == nil {
		return
	}
	// For the bytes that no save has timed there is only a guess. It never takes
	// more than half the time, or no command would get anywhere.
	const slowBytesPerSecond = 50e6
	guess := min(float64(c.writes)*float64(max(c.bytes-c.timedBytes, 0))/slowBytesPerSecond, c.limit.Seconds()/2)
	saving := time.Duration(c.writes+1)*c.longest + time.Duration(guess*float64(time.Second))
	// This is for the engine to stop, and for a disk that is busy: a tenth of a
	// short limit, and a minute of a long one.
	margin := min(c.limit/10, time.Second+c.limit/100, time.Minute)
	c.timer.Reset(c.limit - saving - margin - time.Since(c.began))
}
