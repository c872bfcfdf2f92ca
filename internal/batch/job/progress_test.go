package job

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lifebatch/lifebatch/internal/base/progress"
	"github.com/lifebatch/lifebatch/internal/store/rundir"
	"github.com/lifebatch/lifebatch/worker"
)

func TestProgressLine(t *testing.T) {
	began, to := time.Now(), new(int64(1e6))
	for want, c := range map[string]struct {
		plan   rundir.Plan
		active float64
		detail string
	}{
		"generation 25,000 of 1,000,000, 2,500 gen/s, 3.12% active, time left unknown":   {rundir.Plan{To: to}, 0.0312, "3.12% active"},
		"generation 25,000 of 1,000,000, 2,500 gen/s, dense in 1 MiB, time left unknown": {rundir.Plan{To: to, Dense: true}, 0, "dense in 1 MiB"},
		"generation 25,000 of 1,000,000, 2,500 gen/s, 6m30s left":                        {rundir.Plan{To: to, Dense: true}, 1, ""},
		"generation 25,000, 2,500 gen/s":                                                 {rundir.Plan{Dense: true}, 1, ""},
	} {
		if got := describe(worker.Status{Generation: 25000, Active: c.active}, c.detail, c.plan, progress.NewPace(0, began), began.Add(10*time.Second)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

// The bubble's clock is not the wall's, so this test takes no time.
func TestClockLeavesTimeToSave(t *testing.T) {
	for name, c := range map[string]struct {
		limit, saveTook, want time.Duration
		bytes                 int64
	}{
		"a small torus":       {limit: 2 * time.Second, want: 1800 * time.Millisecond},
		"a guess":             {limit: 24 * time.Hour, bytes: 6e9, want: 24*time.Hour - 3*time.Minute},
		"a guess that is big": {limit: 10 * time.Second, bytes: 6e9, want: 4 * time.Second},
		"a save that is slow": {limit: 24 * time.Hour, saveTook: time.Hour, want: 22*time.Hour - time.Minute},
	} {
		synctest.Test(t, func(t *testing.T) {
			ctx, stop := context.WithCancelCause(t.Context())
			clock := newClock(c.limit, stop)
			clock.expect(c.bytes, false)
			if c.saveTook > 0 {
				clock.observe(c.saveTook)
			}
			<-ctx.Done()
			if got := time.Since(clock.began); got != c.want {
				t.Errorf("%s: stopped after %v, want %v", name, got, c.want)
			}
		})
	}
}
