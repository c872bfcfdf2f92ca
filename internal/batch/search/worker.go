package search

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/lifebatch/lifebatch/internal/engine/ash"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/kernel"
)

const (
	// mostCandidates wait for their lifespans at once.
	mostCandidates = 1 << 13
	// mostWhenStopping are given theirs after the search has been asked to stop.
	mostWhenStopping = 2 * mostLongest
)

// A candidate is a soup that has settled, and may be among the longest-lived.
type candidate struct {
	bound life // has a generation by which it had settled
	codes []string
}

// A worker feeds one runner, and tallies its results.
type worker struct {
	job      Job
	ctx      context.Context
	exchange *exchange
	replayer ash.Replayer // for the soups that need a second look
	taken    span         // soups taken, and not yet started

	// These are since it last handed in.
	found      tally
	candidates []candidate
	handedIn   time.Time

	longest longestLives // of all its soups
	name    []byte
	cells   []plane.Point
}

func runWorkers(ctx context.Context, job Job, k *kernel.Kernel, e *exchange) error {
	group, ctx := errgroup.WithContext(ctx)
	for range min(int64(job.Workers), job.Soups) {
		group.Go(func() error {
			runner, err := ash.New(k, job.Rule)
			if err != nil {
				return err
			}
			defer runner.Close()
			replayer, err := ash.NewReplayer(k, job.Rule)
			if err != nil {
				return err
			}
			defer replayer.Close()
			w := &worker{job: job, ctx: ctx, exchange: e, replayer: replayer, handedIn: time.Now()}
			for err == nil && e.wait(ctx) {
				err = cmp.Or(runner.Run(ctx, w), w.handIn())
			}
			return err
		})
	}
	return group.Wait()
}

func (w *worker) Next() (soup int64, cells []plane.Point, ok bool) {
	if w.taken[0] == w.taken[1] {
		if w.taken = w.exchange.take(); w.taken[0] == w.taken[1] {
			return 0, nil, false
		}
	}
	soup = w.taken[0]
	w.taken[0]++
	return soup, w.cellsOf(soup), true
}

// cellsOf overwrites its last result.
func (w *worker) cellsOf(soup int64) []plane.Point {
	w.name = w.job.appendName(w.name[:0], soup)
	w.cells = w.job.Symmetry.Soup(w.cells, w.name)
	return w.cells
}

// Done leaves a soup missing if it runs out of memory. To count it as anything would
// make the results depend on the machine.
func (w *worker) Done(result ash.Result) error {
	switch bound := (life{result.Soup, result.By}); {
	case result.Outcome == ash.Unfinished:
		if err := w.finish(result.Soup); err != nil && !errors.Is(err, plane.ErrMemory) {
			return err
		}
	case result.Outcome == ash.Exploded:
		w.count(result.Soup, explosive)
	case w.mayBeLongest(bound):
		w.candidates = append(w.candidates, candidate{bound, slices.Clone(result.Codes)})
	default:
		w.count(result.Soup, result.Codes...)
	}
	if len(w.candidates) < mostCandidates && time.Since(w.handedIn) < w.job.pace.save/2 {
		return nil
	}
	return w.handIn()
}

// count notes that a soup is done, and has left these.
func (w *worker) count(soup int64, codes ...string) {
	for _, code := range codes {
		w.found.add(code, objectCount{Count: 1, First: soup})
	}
	w.found.Done = append(w.found.Done, span{soup, soup + 1})
}

func (w *worker) mayBeLongest(l life) bool {
	return l.Lifespan >= w.exchange.leastLifespan.Load() && w.longest.admits(l)
}

func (w *worker) noteLife(l life) {
	w.longest.add(l)
	w.found.Longest.add(l)
}

// handIn leaves the results so far at the exchange. Exact lifespans are slow to find, so that
// is done only now, and the likeliest first: these put most others out of the running.
func (w *worker) handIn() error {
	candidates := w.candidates
	w.candidates = candidates[:0] // at once, so that no error can have one counted twice
	slices.SortFunc(candidates, func(a, b candidate) int { return longestFirst(a.bound, b.bound) })
	for i, c := range candidates {
		if w.mayBeLongest(c.bound) {
			if w.ctx.Err() != nil && i >= mostWhenStopping {
				continue // and so the soup is still missing
			}
			if err := w.measure(c.bound); errors.Is(err, plane.ErrMemory) {
				continue // likewise
			} else if err != nil {
				return err
			}
		}
		w.count(c.bound.Soup, c.codes...)
	}
	w.found.Done.tidy()
	w.exchange.leave(&w.found)
	w.found, w.handedIn = tally{Done: w.found.Done[:0]}, time.Now()
	return nil
}
