package sweep

import (
	"cmp"
	"context"

	"github.com/lifebatch/lifebatch/internal/engine/ensemble"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/chance"
	"github.com/lifebatch/lifebatch/worker"
)

const (
	// A runner's score gains 1 for each soup that an ensemble can finish, and loses the
	// penalty for any other. So an ensemble is used while three soups in four suit it.
	enoughScore, mostScore, penalty = 6, 64, 3
	// The last few soups of an ensemble are quicker to run again alone.
	fewSoups = 12
)

// A batch is consecutive soups that may share an ensemble.
type batch struct {
	end   int64 // the index after the last
	slots int64 // in an ensemble
	mixed bool  // the ensemble takes any B/S rule
}

// batchOf returns the batch of a soup: those of its rule if they would fill an ensemble a few
// times over, and otherwise those of its size. Soups that are too large or too few, or have chance, get none.
func (r *runner) batchOf(index int64, soup Soup) (b batch, ok bool) {
	const fillings = 3
	if c, _ := soup.chance(); c != chance.None {
		return batch{}, false
	}
	b, soups := batch{slots: int64(ensemble.Capacity(r.kernel, soup.Size.Width, soup.Size.Height))}, r.order.perRule
	if r.recorder != nil && r.lead < b.slots {
		return batch{}, false // long histories leave no memory for so many soups to be under way
	}
	if len(r.order.Rules) > 1 && soups/r.runners < fillings*b.slots && isTotalistic(*soup.Rule) {
		b.mixed, soups = true, r.order.perSize
	}
	b.end = (index/soups + 1) * soups
	return b, b.slots > 0 && (b.mixed || soups/r.runners >= b.slots/4)
}

// isEnsembleWorthwhile ignores the score for a mixed ensemble, since a soup that is
// run alone must have its rule compiled.
func (r *runner) isEnsembleWorthwhile(index int64) bool {
	following := (r.batch.end - index) / r.runners
	if r.batch.mixed {
		return r.ensemble != nil || following > 2*fewSoups
	}
	return r.score >= enoughScore && (r.ensemble != nil || following >= r.batch.slots/4)
}

func (r *runner) addToEnsemble(ctx context.Context, index int64) error {
	if err := r.prepare(index); err != nil {
		return err
	}
	grid := (*cells.Grid)(r.torus)
	if r.ensemble == nil {
		newEnsemble := ensemble.New
		if r.batch.mixed {
			newEnsemble = ensemble.NewMixed
		}
		if r.ensemble = newEnsemble(r.kernel, grid, r.goal()); r.recorder != nil {
			r.ensemble.Record(r.recorder.Next)
		}
	}
	r.ensemble.Add(index, grid)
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

func (r *runner) deliver(ctx context.Context, ended []ensemble.Result) (err error) {
	for _, soup := range ended {
		if soup.Known {
			err = r.accept(ctx, soup)
		} else {
			err = r.runAndJudge(ctx, soup.ID)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// accept takes a result that the ensemble knows.
func (r *runner) accept(ctx context.Context, soup ensemble.Result) (err error) {
	r.score = min(r.score+1, mostScore)
	outcome := Outcome{Generation: soup.Generation, Population: soup.Population, Period: soup.Period}
	if r.recorder != nil {
		r.recorder.populations = r.ensemble.AppendHistory(r.recorder.populations[:0], soup)
		outcome.History = newHistory(r.recorder.populations)
	}
	if r.census {
		r.torus.SetRule(r.order.ruleOf(r.order.soup(soup.ID).Class))
		r.ensemble.CopyTo((*cells.Grid)(r.torus), soup)
		if outcome.Objects, err = r.takeCensus(ctx); err != nil {
			return err
		}
	}
	r.outbox.add(result{soup.ID, outcome})
	return nil
}

func (r *runner) goal() ensemble.Goal {
	return ensemble.Goal{To: r.order.To, UntilStable: r.order.UntilStable}
}

// runAndJudge runs a soup alone, and learns whether an ensemble would have finished it.
func (r *runner) runAndJudge(ctx context.Context, index int64) error {
	outcome, err := r.outcomeOf(ctx, index)
	if err != nil {
		return err
	}
	if r.outbox.add(result{index, outcome}); r.suitsEnsemble(ctx, outcome) {
		r.score = min(r.score+1, mostScore)
	} else {
		r.score = max(r.score-penalty, -mostScore)
	}
	return nil
}

// suitsEnsemble guesses whether an ensemble would have finished the soup that has
// just been run alone. It may step the torus further.
func (r *runner) suitsEnsemble(ctx context.Context, outcome Outcome) bool {
	size := r.soup.Size
	oldest := r.goal().OldestAge(size.Width, size.Height)
	switch {
	case r.order.UntilStable:
		return (outcome.Period == 1 || outcome.Period == 2) && outcome.Generation < oldest
	case r.order.To == oldest:
		return true
	case r.batch.mixed || r.score <= -mostScore:
		return false
	}
	digest := r.torus.Digest()
	r.torus.SetGeneration(0)
	return worker.Run(ctx, r.torus, 2, r.options) == nil && r.torus.Digest() == digest
}
