package sweep

import (
	"context"
	"errors"
	"runtime"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/tile"
	"github.com/lifebatch/lifebatch/worker"
)

// A lane runs one soup after another, on one torus for as long as the size stays.
type lane struct {
	plan    Plan
	options worker.Options
	soup    Soup
	torus   *tile.Torus
}

func newLane(plan Plan, options worker.Options) *lane {
	l := &lane{plan: plan, options: options}
	l.options.Rewind = l.fill
	return l
}

func (l *lane) fill(torus *tile.Torus) error {
	torus.SetGeneration(0)
	return torus.FillSoup(l.soup.Density, l.soup.Seed)
}

func (l *lane) run(ctx context.Context, soup Soup) (Outcome, error) {
	err := l.prepare(soup)
	if err != nil {
		return Outcome{}, err
	}
	var cycle worker.Cycle
	if l.plan.UntilStable {
		cycle, err = worker.Settle(ctx, l.torus, l.plan.To, l.options)
	} else {
		err = worker.Run(ctx, l.torus, l.plan.To, l.options)
	}
	return Outcome{Generation: l.torus.Generation(), Population: l.torus.Population(), Period: cycle.Period}, err
}

func (l *lane) prepare(soup Soup) (err error) {
	if soup.Size != l.soup.Size {
		l.torus = nil
	}
	if area(soup.Size) > 16*cellsPerWorker {
		// A torus that nearly fills memory leaves no room for the last soup's garbage.
		runtime.GC()
	}
	if l.soup = soup; l.torus == nil {
		if l.torus, err = tile.New(soup.Size.Width, soup.Size.Height); err != nil {
			return err
		}
		l.torus.SetRule(l.plan.Rule)
	}
	return l.fill(l.torus)
}

// checkEngine finds bad options before a file is touched.
func checkEngine(options worker.Options) error {
	torus, err := tile.New(1, 1)
	if err == nil {
		err = worker.Run(context.Background(), torus, 0, options)
	}
	if errors.Is(err, worker.ErrOption) {
		return exit.Input(err)
	}
	return err
}
