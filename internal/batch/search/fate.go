package search

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/lifebatch/lifebatch/internal/base/memory"
	"github.com/lifebatch/lifebatch/internal/engine/ash"
	"github.com/lifebatch/lifebatch/internal/engine/identify"
	"github.com/lifebatch/lifebatch/internal/engine/universe"
)

// A soup that does not settle counts once, under a code after Catagolue's.
const (
	linearGrowth = "yl%d" // and the period
	explosive    = "zz_EXPLOSIVE"
	pathological = "PATHOLOGICAL"
)

// lastGeneration is how far a soup is followed. Like ash.MostCells it decides
// results, so a release that changes either needs a new format of record.
const lastGeneration = 1 << 17

// finish tallies a soup that the runner could not, with the engine for any pattern.
func (w *worker) finish(soup int64) error {
	start, err := w.replayer.Replay(w.cellsOf(soup), 0)
	if err != nil {
		return err
	}
	fate, err := identify.Identify(w.ctx, start, identify.Options{To: new(int64(lastGeneration)), MostCells: ash.MostCells, Hasty: true, Engine: w.engine()})
	switch {
	case errors.Is(err, identify.ErrTooManyCells):
		w.count(soup, explosive)
	case err != nil:
		return err
	case fate.Kind == identify.Grows:
		w.count(soup, fmt.Sprintf(linearGrowth, fate.Period))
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
	if least := max(w.longest.least(), w.depot.leastLifespan.Load()); least > 0 && bound.Lifespan < least+usualSlack {
		if by, settled := w.replayer.SettledBy(w.cellsOf(bound.Soup), least); settled && !w.mayBeLongest(life{bound.Soup, by}) {
			return nil
		}
	}
	for span := int64(firstSpan); ; span *= 8 {
		start, err := w.replayer.Replay(w.cellsOf(bound.Soup), bound.Lifespan-span)
		if err != nil {
			return err
		}
		fate, err := identify.Identify(context.WithoutCancel(w.ctx), start, identify.Options{To: new(bound.Lifespan + firstSpan), Engine: w.engine()})
		if err != nil {
			return err
		}
		if settledAt := *cmp.Or(fate.SettledAt, &bound.Lifespan); settledAt > start.Generation || start.Generation == 0 || fate.SettledAt == nil {
			w.noteLife(life{bound.Soup, min(settledAt, bound.Lifespan)})
			return nil
		}
	}
}

// engine gives one thread, and a share of the memory, to a soup that is handed to identify.
func (w *worker) engine() universe.Options {
	const leastMemory, mostMemory = 64 << 20, 128 << 20
	return universe.Options{Workers: 1, Kernel: w.job.Kernel, Memory: min(max(memory.Limit()/2/int64(w.job.Workers), leastMemory), mostMemory)}
}
