package search

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/lifebatch/lifebatch/internal/engine/ash"
	"github.com/lifebatch/lifebatch/internal/engine/identify"
	"github.com/lifebatch/lifebatch/internal/engine/universe"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
)

// A soup that does not settle counts once, under a code after Catagolue's.
const (
	linearGrowth = "yl" // and the period
	explosive    = "zz_EXPLOSIVE"
	pathological = "PATHOLOGICAL"
)

// isEndless reports whether a code is one of those.
func isEndless(code string) bool {
	return code == explosive || code == pathological || strings.HasPrefix(code, linearGrowth)
}

// lastGeneration is how far a soup is followed. Like ash.MostCells it decides
// results, so a release that changes either needs a new format of record.
const lastGeneration = 1 << 17

// usualMemory is the most that a worker gives at first to a soup that it hands to identify.
const usualMemory = 128 << 20

// finish tallies a soup that the runner could not, with the engine for any pattern.
func (w *worker) finish(soup int64) error {
	start, err := w.replayer.Replay(w.cellsOf(soup), 0)
	if err != nil {
		return err
	}
	fate, err := w.identify(w.ctx, start, identify.Options{To: new(int64(lastGeneration)), MostCells: ash.MostCells, Hasty: true})
	switch {
	case errors.Is(err, identify.ErrTooManyCells):
		w.count(soup, explosive)
	case err != nil:
		return err
	case fate.Kind == identify.Grows:
		w.count(soup, linearGrowth+strconv.Itoa(fate.Period))
	case fate.Kind != identify.Dies && len(fate.Objects) == 0:
		w.count(soup, pathological)
	default:
		var codes []string
		for _, row := range fate.Objects {
			codes = append(codes, slices.Repeat([]string{row.Code}, int(row.Count))...)
		}
		w.count(soup, codes...)
		w.noteLife(life{soup, *fate.SettledAt})
	}
	return nil
}

// measure notes the exact life of a soup, unless it proves too short to matter. It hands
// identify only the last of the way to the bound, and more if that is too little.
// This is brief, and so is not cut short if the search is stopping.
func (w *worker) measure(bound life) error {
	const firstSpan, usualSlack = 64, 1024
	// Under many rules no soup lasts as long as it takes to notice that one has settled.
	if least := max(w.longest.least(), w.exchange.leastLifespan.Load()); least > 0 && bound.Lifespan < least+usualSlack {
		if by, settled := w.replayer.SettledBy(w.cellsOf(bound.Soup), least); settled && !w.mayBeLongest(life{bound.Soup, by}) {
			return nil
		}
	}
	for span := int64(firstSpan); ; span *= 8 {
		start, err := w.replayer.Replay(w.cellsOf(bound.Soup), bound.Lifespan-span)
		if err != nil {
			return err
		}
		fate, err := w.identify(context.WithoutCancel(w.ctx), start, identify.Options{To: new(bound.Lifespan + firstSpan)})
		if err != nil {
			return err
		}
		if settledAt := *cmp.Or(fate.SettledAt, &bound.Lifespan); settledAt > start.Generation || start.Generation == 0 || fate.SettledAt == nil {
			w.noteLife(life{bound.Soup, min(settledAt, bound.Lifespan)})
			return nil
		}
	}
}

// identify runs a soup on one thread. Hashlife fills what memory it is given, so the
// worker's whole share is only for a soup that has failed with less.
func (w *worker) identify(ctx context.Context, start plane.Plane, options identify.Options) (identify.Fate, error) {
	options.Engine = universe.Options{Workers: 1, Kernel: w.job.Kernel, Memory: min(w.job.memory, usualMemory)}
	fate, err := identify.Identify(ctx, start, options)
	if errors.Is(err, plane.ErrMemory) && w.job.memory > usualMemory {
		options.Engine.Memory = w.job.memory
		return identify.Identify(ctx, start, options)
	}
	return fate, err
}
