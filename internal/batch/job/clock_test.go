package job

import (
	"context"
	"testing"
	"testing/synctest"
	"time"
)

// The bubble's clock is not the wall's, so this test takes no time.
func TestClockLeavesTimeToSave(t *testing.T) {
	for name, c := range map[string]struct {
		limit, saveTook, want time.Duration
		bytes, grownTo        int64
	}{
		"a small torus":       {limit: 2 * time.Second, want: 1800 * time.Millisecond},
		"a guess":             {limit: 24 * time.Hour, bytes: 6e9, want: 24*time.Hour - 3*time.Minute},
		"a guess that is big": {limit: 10 * time.Second, bytes: 6e9, want: 4 * time.Second},
		"a save that is slow": {limit: 24 * time.Hour, saveTook: time.Hour, want: 22*time.Hour - time.Minute},
		"growth":              {limit: 24 * time.Hour, grownTo: 6e9, want: 24*time.Hour - 3*time.Minute},
		"growth since a save": {limit: 24 * time.Hour, bytes: 3e9, saveTook: time.Hour, grownTo: 9e9, want: 22*time.Hour - 3*time.Minute},
	} {
		synctest.Test(t, func(t *testing.T) {
			ctx, stop := context.WithCancelCause(t.Context())
			clock := newClock(c.limit, stop)
			clock.expect(c.bytes, false)
			if c.saveTook > 0 {
				clock.observe(c.saveTook)
			}
			if c.grownTo > 0 {
				clock.followGrowth(func() int64 { return c.grownTo })
			}
			<-ctx.Done()
			if got := time.Since(clock.began); got != c.want {
				t.Errorf("%s: stopped after %v, want %v", name, got, c.want)
			}
		})
	}
}
