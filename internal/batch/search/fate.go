package search

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/lifebatch/lifebatch/internal/base/memory"
	"github.com/lifebatch/lifebatch/internal/engine/ash"
	"github.com/lifebatch/lifebatch/internal/engine/identify"
	"github.com/lifebatch/lifebatch/internal/engine/universe"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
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
	ctx, giveUp := context.WithCancel(w.ctx)
	defer giveUp()
	exploded := false
	fate, err := w.identify(ctx, start, lastGeneration, func(fate identify.Fate) {
		if exploded = exploded || fate.Population.Float64() > ash.MostCells; exploded {
			giveUp()
		}
	})
	switch {
	case exploded:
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
		fate, err := w.identify(context.WithoutCancel(w.ctx), start, bound.Lifespan+firstSpan, nil)
		if err != nil {
			return err
		}
		if settledAt := *cmp.Or(fate.SettledAt, &bound.Lifespan); settledAt > start.Generation || start.Generation == 0 || fate.SettledAt == nil {
			w.noteLife(life{bound.Soup, min(settledAt, bound.Lifespan)})
			return nil
		}
	}
}

func (w *worker) identify(ctx context.Context, start plane.Plane, to int64, looked func(identify.Fate)) (identify.Fate, error) {
	const leastMemory, mostMemory = 64 << 20, 128 << 20
	engine := universe.Options{Workers: 1, Kernel: w.job.Kernel, Memory: min(max(memory.Limit()/2/int64(w.job.Workers), leastMemory), mostMemory)}
	return identify.Identify(ctx, start, identify.Options{To: &to, Engine: engine, Looked: looked})
}
