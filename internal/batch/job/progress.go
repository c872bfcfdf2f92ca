package job

import (
	"fmt"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/lifebatch/lifebatch/internal/base/progress"
	"github.com/lifebatch/lifebatch/internal/store/rundir"
	"github.com/lifebatch/lifebatch/worker"
)

// showProgress follows the engine until hide is called.
func (s *stepper) showProgress(prefix string) (hide func()) {
	pace := progress.NewPace(s.torus.Generation(), time.Now())
	return s.env.Line.Show(func() string { return prefix + describe(s.status(), s.plan, pace, time.Now()) })
}

func describe(status worker.Status, plan rundir.Plan, pace *progress.Pace, now time.Time) string {
	rate := pace.Update(status.Generation, now)
	digits := 0
	if rate < 100 {
		digits = 2
	}
	parts := []string{"generation " + humanize.Comma(status.Generation), humanize.CommafWithDigits(rate, digits) + " gen/s"}
	if !plan.Dense {
		parts = append(parts, fmt.Sprintf("%.3g%% active", 100*status.Active))
	}
	if plan.To != nil {
		parts[0] += " of " + humanize.Comma(*plan.To)
		// A torus that stays wholly active for this long is not a soup that settles.
		const chaoticAfter = 20_000
		pace.Lasting = plan.Dense && !plan.UntilStable || status.Active == 1 && pace.Steady() >= chaoticAfter
		parts = append(parts, pace.Left(*plan.To))
	}
	return strings.Join(parts, ", ")
}
