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

	writes  int           // of all the cells, at the end
	longest time.Duration // of the saves so far
}

func newClock(limit time.Duration, stop context.CancelCauseFunc) *clock {
	c := &clock{began: time.Now(), limit: limit, writes: 1}
	if limit > 0 {
		c.timer = time.AfterFunc(limit, func() { stop(errOutOfTime) })
	}
	return c
}

// expect guesses how long a save takes, until one has been timed. The guess
// never takes more than half the time, or no leg of a run would get anywhere.
func (c *clock) expect(bytes int64, withOutput bool) {
	const slowBytesPerSecond = 50e6
	if withOutput {
		c.writes = 2
	}
	seconds := min(float64(c.writes)*float64(bytes)/slowBytesPerSecond, c.limit.Seconds()/2)
	c.reserve(time.Duration(seconds * float64(time.Second)))
}

// observe learns from a save.
func (c *clock) observe(took time.Duration) {
	c.longest = max(c.longest, took)
	c.reserve(time.Duration(c.writes+1) * c.longest)
}

// reserve adds a margin for the pool to stop and for a disk that is busy: a
// tenth of a short limit, and a minute of a long one.
func (c *clock) reserve(saving time.Duration) {
	if c.timer != nil {
		margin := min(c.limit/10, time.Second+c.limit/100, time.Minute)
		c.timer.Reset(c.limit - saving - margin - time.Since(c.began))
	}
}
