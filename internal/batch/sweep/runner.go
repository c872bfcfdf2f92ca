package sweep

import (
	"cmp"
	"context"
	"errors"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/engine/ensemble"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/census"
	"github.com/lifebatch/lifebatch/internal/grid/rule"
	"github.com/lifebatch/lifebatch/internal/kernel"
	"github.com/lifebatch/lifebatch/tile"
	"github.com/lifebatch/lifebatch/worker"
)

// A runner runs soups on one goroutine: many at once in an ensemble while that
// can finish most of them, and otherwise one after another.
type runner struct {
	order    *order
	options  worker.Options
	kernel   *kernel.Kernel
	runners  int64 // that share the soups, on all ranks
	reclaim  func()
	outbox   *outbox
	lead     int64     // its share of the soups that may run past the first unfinished one
	recorder *recorder // nil if no statistics are wanted

	census    bool
	taker     *census.Taker
	takerRule rule.Rule

	soup  Soup
	torus *tile.Torus // kept for as long as the size stays

	batch    batch
	ensemble *ensemble.Ensemble // or nil
	ended    []ensemble.Result
	score    int // rises with each soup that an ensemble can finish, and falls with the others
}

func newRunner(job Job, o *order, workers int, runners int64, box *outbox) (*runner, error) {
	k, err := kernel.Choose(job.Engine.Kernel)
	r := &runner{order: o, options: job.Engine, kernel: k, runners: runners, reclaim: job.Reclaim, outbox: box, census: job.Census}
	r.lead = job.pace.lead * int64(job.Comm.Size()) / runners
	r.options.Workers, r.options.Rewind = workers, r.fill
	if job.Stats != nil {
		r.recorder = &recorder{Schedule: job.Stats.Spacing.Schedule()}
	}
	return r, err
}

// take starts on a soup, which may end in a later call.
func (r *runner) take(ctx context.Context, index int64) error {
	soup := r.order.soup(index)
	b, canJoin := r.batchOf(index, soup)
	if soup.Size != r.soup.Size || canJoin && (b != r.batch || !r.isEnsembleWorthwhile(index)) {
		if err := r.drain(ctx); err != nil {
			return err
		}
	}
	if !canJoin {
		return r.runAlone(ctx, index)
	}
	if b != r.batch {
		r.batch, r.score = b, 0
	}
	if !r.isEnsembleWorthwhile(index) {
		return r.runAndJudge(ctx, index)
	}
	return r.addToEnsemble(ctx, index)
}

func (r *runner) runAlone(ctx context.Context, index int64) error {
	outcome, err := r.outcomeOf(ctx, index)
	if err == nil {
		r.outbox.add(result{index, outcome})
	}
	return err
}

// outcomeOf runs a soup on the engine.
func (r *runner) outcomeOf(ctx context.Context, index int64) (outcome Outcome, err error) {
	if err := r.prepare(index); err != nil {
		return Outcome{}, err
	}
	options := r.options
	if r.recorder != nil {
		r.recorder.begin(r.torus)
		options.Census = r.recorder
	}
	var cycle worker.Cycle
	if r.order.UntilStable {
		cycle, err = worker.Settle(ctx, r.torus, r.order.To, options)
	} else {
		err = worker.Run(ctx, r.torus, r.order.To, options)
	}
	if err != nil {
		return Outcome{}, err
	}
	outcome = Outcome{Generation: r.torus.Generation(), Population: r.torus.Population(), Period: cycle.Period}
	if outcome.Objects, err = r.takeCensus(ctx); err == nil && r.recorder != nil {
		outcome.History, err = r.recorder.end(ctx, r.torus, cycle.Period, options)
	}
	return outcome, err
}

// prepare puts a soup in the torus.
func (r *runner) prepare(index int64) (err error) {
	soup := r.order.soup(index)
	if soup.Size != r.soup.Size {
		r.torus = nil
	}
	if r.soup = soup; area(soup.Size) > 16*cellsPerWorker && r.reclaim != nil {
		r.reclaim()
	}
	if r.torus == nil {
		if r.torus, err = tile.New(soup.Size.Width, soup.Size.Height); err != nil {
			return err
		}
		if err := (*cells.Grid)(r.torus).SetTopology(r.order.Topology); err != nil {
			return err
		}
	}
	r.torus.SetRule(r.order.ruleOf(soup.Class))
	c, err := soup.chance()
	return cmp.Or(err, (*cells.Grid)(r.torus).SetChance(c), r.fill(r.torus))
}

func (r *runner) fill(torus *tile.Torus) error {
	torus.SetGeneration(0)
	return torus.FillSoup(r.soup.Density, r.soup.Seed)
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
