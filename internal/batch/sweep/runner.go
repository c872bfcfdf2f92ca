package sweep

import (
	"cmp"
	"context"
	"errors"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/engine/ensemble"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/census"
	"github.com/lifebatch/lifebatch/internal/kernel"
	"github.com/lifebatch/lifebatch/tile"
	"github.com/lifebatch/lifebatch/worker"
)

// A runner runs soups on one goroutine: many at once in an ensemble while that
// can finish most of them, and otherwise one after another.
type runner struct {
	order   *order
	options worker.Options
	kernel  *kernel.Kernel
	reclaim func()
	outbox  *outbox
	taker   *census.Taker // nil if no census is wanted

	soup  Soup
	torus *tile.Torus // kept for as long as the size stays

	ensemble *ensemble.Ensemble // or nil
	ended    []ensemble.Result
	trust    int // rises with each soup that an ensemble can finish, and falls with the others
}

const (
	// An ensemble is used while about three soups in four suit it.
	enoughTrust, mostTrust, trustLost = 6, 64, 3
	// The last few soups of an ensemble are quicker to run again alone.
	fewSoups = 12
)

func newRunner(job Job, o *order, workers int, box *outbox) (*runner, error) {
	k, err := kernel.Choose(job.Engine.Kernel)
	r := &runner{order: o, options: job.Engine, kernel: k, reclaim: job.Reclaim, outbox: box}
	r.options.Workers, r.options.Rewind = workers, r.fill
	if err == nil && job.Census {
		r.taker, err = census.New(innerRule(job.Rule), census.Options{Workers: workers, Hasty: true})
	}
	return r, err
}

// take starts on a soup, which may end in a later call. About so many more of its
// size will come to this runner.
func (r *runner) take(ctx context.Context, index, following int64) error {
	size := r.order.soup(index).Size
	if size != r.soup.Size || r.trust < enoughTrust {
		if err := r.drain(ctx); err != nil {
			return err
		}
	}
	if size != r.soup.Size {
		r.torus, r.trust = nil, 0
	}
	if r.ensemble == nil && r.trust >= enoughTrust {
		if slots := ensemble.Capacity(r.kernel, size.Width, size.Height); slots > 0 && following >= int64(slots/4) {
			r.ensemble = ensemble.New(r.kernel, (*cells.Grid)(r.torus), r.goal())
		}
	}
	if r.ensemble == nil {
		return r.runAlone(ctx, index)
	}
	if err := r.prepare(index); err != nil {
		return err
	}
	r.ensemble.Add(index, (*cells.Grid)(r.torus))
	return r.runEnsemble(ctx, r.ensemble.IsFull)
}

// drain ends every soup that has been taken.
func (r *runner) drain(ctx context.Context) error {
	if r.ensemble == nil {
		return nil
	}
	defer r.close()
	if err := r.runEnsemble(ctx, func() bool { return r.ensemble.Len() > fewSoups }); err != nil {
		return err
	}
	return r.deliver(ctx, r.ensemble.Abandon(nil))
}

func (r *runner) close() {
	if r.ensemble != nil {
		r.ensemble.Close()
		r.ensemble = nil
	}
}

func (r *runner) runEnsemble(ctx context.Context, while func() bool) (err error) {
	for err == nil && while() {
		r.ended = r.ensemble.Run(r.ended[:0])
		err = cmp.Or(r.deliver(ctx, r.ended), ctx.Err())
	}
	return err
}

func (r *runner) deliver(ctx context.Context, ended []ensemble.Result) error {
	for _, soup := range ended {
		if soup.Known {
			r.trust = min(r.trust+1, mostTrust)
			r.outbox.add(result{soup.ID, Outcome{Generation: soup.Generation, Population: soup.Population, Period: soup.Period}})
		} else if err := r.runAlone(ctx, soup.ID); err != nil {
			return err
		}
	}
	return nil
}

func (r *runner) goal() ensemble.Goal {
	return ensemble.Goal{To: r.order.To, UntilStable: r.order.UntilStable}
}

func (r *runner) runAlone(ctx context.Context, index int64) error {
	err := r.prepare(index)
	if err != nil {
		return err
	}
	var cycle worker.Cycle
	if r.order.UntilStable {
		cycle, err = worker.Settle(ctx, r.torus, r.order.To, r.options)
	} else {
		err = worker.Run(ctx, r.torus, r.order.To, r.options)
	}
	if err != nil {
		return err
	}
	objects, err := r.takeCensus(ctx)
	if err != nil {
		return err
	}
	r.outbox.add(result{index, Outcome{Generation: r.torus.Generation(), Population: r.torus.Population(), Period: cycle.Period, Objects: objects}})
	if r.suitsEnsemble(ctx, cycle) {
		r.trust = min(r.trust+1, mostTrust)
	} else {
		r.trust = max(r.trust-trustLost, -mostTrust)
	}
	return nil
}

// suitsEnsemble guesses whether an ensemble would have finished the soup that has
// just been run alone. It may step the torus further.
func (r *runner) suitsEnsemble(ctx context.Context, cycle worker.Cycle) bool {
	size := r.soup.Size
	oldest := r.goal().OldestAge(size.Width, size.Height)
	switch {
	case r.taker != nil:
		return false // it would not give the cells back
	case r.order.UntilStable:
		return (cycle.Period == 1 || cycle.Period == 2) && cycle.SettledAt < oldest
	case r.order.To == oldest:
		return true
	case ensemble.Capacity(r.kernel, size.Width, size.Height) == 0 || r.trust <= -mostTrust:
		return false
	}
	digest := r.torus.Digest()
	r.torus.SetGeneration(0)
	return worker.Run(ctx, r.torus, 2, r.options) == nil && r.torus.Digest() == digest
}

// prepare puts a soup in the torus.
func (r *runner) prepare(index int64) (err error) {
	r.soup = r.order.soup(index)
	if area(r.soup.Size) > 16*cellsPerWorker && r.reclaim != nil {
		r.reclaim()
	}
	if r.torus == nil {
		if r.torus, err = tile.New(r.soup.Size.Width, r.soup.Size.Height); err != nil {
			return err
		}
		r.torus.SetRule(r.order.Rule)
		if err := (*cells.Grid)(r.torus).SetTopology(r.order.Topology); err != nil {
			return err
		}
	}
	return r.fill(r.torus)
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
