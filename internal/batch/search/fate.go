package search

import (
	"context"
	"fmt"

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
const lastGeneration = 1 << 18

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
	one := find{Count: 1, First: soup}
	switch {
	case exploded:
		w.found.add(explosive, one)
	case err != nil:
		return err
	case fate.Kind == identify.Grows:
		w.found.add(fmt.Sprintf(linearGrowth, fate.Period), one)
	case fate.Kind != identify.Dies && len(fate.Objects) == 0:
		w.found.add(pathological, one)
	default:
		for _, row := range fate.Objects {
			w.found.add(row.Code, find{row.Count, soup})
		}
		w.noteLife(life{soup, *fate.SettledAt})
	}
	return nil
}

// measure returns the exact life of a soup, given a generation by which it has
// settled. It hands identify only the last of the way there, and more if that proves
// too little. This is brief, and so is done even if the search is stopping.
func (w *worker) measure(bound life) (life, error) {
	const firstSpan = 64
	for span := int64(firstSpan); ; span *= 8 {
		start, err := w.replayer.Replay(w.cellsOf(bound.Soup), bound.Lifespan-span)
		if err != nil {
			return bound, err
		}
		fate, err := w.identify(context.WithoutCancel(w.ctx), start, bound.Lifespan+firstSpan, nil)
		if err != nil || fate.SettledAt == nil {
			return bound, err
		}
		if *fate.SettledAt > start.Generation || start.Generation == 0 {
			return life{bound.Soup, min(*fate.SettledAt, bound.Lifespan)}, nil
		}
	}
}

func (w *worker) identify(ctx context.Context, start plane.Plane, to int64, looked func(identify.Fate)) (identify.Fate, error) {
	const leastMemory, mostMemory = 64 << 20, 256 << 20
	engine := universe.Options{Workers: 1, Kernel: w.job.Kernel, Memory: min(max(memory.Limit()/2/int64(w.job.Workers), leastMemory), mostMemory)}
	return identify.Identify(ctx, start, identify.Options{To: &to, Engine: engine, Looked: looked})
}
