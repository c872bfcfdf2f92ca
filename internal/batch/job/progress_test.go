package job

import (
	"testing"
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
		if got := describe(worker.Status{Generation: 25000, Active: c.active}, c.detail, c.plan, false, progress.NewPace(0, began), began.Add(10*time.Second)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestChanceHasASteadyPace(t *testing.T) {
	began := time.Now()
	got := describe(worker.Status{Generation: 100, Active: 1}, "", rundir.Plan{To: new(int64(700))}, true, progress.NewPace(0, began), began.Add(10*time.Second))
	if want := "generation 100 of 700, 10.00 gen/s, 1m0s left"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
