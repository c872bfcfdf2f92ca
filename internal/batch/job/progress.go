package job

import (
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/lifebatch/lifebatch/internal/base/progress"
	"github.com/lifebatch/lifebatch/internal/store/rundir"
	"github.com/lifebatch/lifebatch/worker"
)

// showProgress follows the engine until hide is called.
func (s *stepper) showProgress(prefix string) (hide func()) {
	pace := progress.NewPace(s.world.Generation(), time.Now())
	return s.env.Line.Show(func() string {
		status, detail := s.engine.status()
		return prefix + describe(status, detail, s.plan, s.hasChance, pace, time.Now())
	})
}

func describe(status worker.Status, detail string, plan rundir.Plan, hasChance bool, pace *progress.Pace, now time.Time) string {
	rate := pace.Update(status.Generation, now)
	digits := 0
	if rate < 100 {
		digits = 2
	}
	parts := []string{"generation " + humanize.Comma(status.Generation), humanize.CommafWithDigits(rate, digits) + " gen/s"}
	if detail != "" {
		parts = append(parts, detail)
	}
	if plan.To != nil {
		parts[0] += " of " + humanize.Comma(*plan.To)
		// A torus that stays wholly active for this long is not a soup that settles.
		const chaoticAfter = 20_000
		skipsNothing := hasChance || plan.Dense && !plan.UntilStable
		pace.Lasting = status.Active == 1 && (skipsNothing || pace.Steady() >= chaoticAfter)
		parts = append(parts, pace.Left(*plan.To))
	}
	return strings.Join(parts, ", ")
}
