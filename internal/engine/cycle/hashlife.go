package cycle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/base/memory"
	"github.com/lifebatch/lifebatch/internal/engine"
	"github.com/lifebatch/lifebatch/internal/engine/hashlife"
	"github.com/lifebatch/lifebatch/internal/engine/trial"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/chance"
	"github.com/lifebatch/lifebatch/internal/grid/edge"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
)

// A hashlifeRunner steps a torus with Hashlife. That works on a copy, so the grid lags behind
// during a call, and is brought up to date at the end of it. There is only one rank.
type hashlifeRunner struct {
	engine   *engine.Engine
	options  hashlife.Options
	recorder hashlife.Recorder // or nil
	loaded   *hashlife.Engine  // nil while it is not in use
	budget   trial.Budget      // if it is not asked for, and must earn its turn
}

// checkHashlife refuses options that ask for Hashlife where it cannot run.
func checkHashlife(grid *cells.Grid, options Options) error {
	var reason string
	switch o := options.Engine; {
	case o.Memory != 0 && o.Memory < hashlife.LeastMemory:
		reason = fmt.Sprintf("cannot run in %d bytes of memory: allow at least 64 KiB", o.Memory)
	case !o.Hashlife:
		return nil
	case o.Dense:
		reason = "and the dense engine cannot both be chosen: leave one out"
	case grid.Comm().Size() > 1:
		reason = "does not run under MPI: use one process, or --engine auto"
	case options.UntilStable:
		reason = "cannot run until stable (--until-stable), since it skips generations: use --engine auto"
	case grid.Chance() != chance.None:
		reason = fmt.Sprintf("cannot step with %s, since it remembers futures: use --engine auto", grid.Chance().Flags())
	case grid.Rule().HasB0():
		reason = fmt.Sprintf("cannot step %v, since it has B0: use --engine auto", grid.Rule())
	case grid.Topology() != edge.Plain:
		reason = fmt.Sprintf("takes only a plain torus or the plane, and this grid is :%s: use --engine auto", grid.Topology().Suffix(grid.Width(), grid.Height()))
	case !hashlife.FitsTorus(grid):
		reason = fmt.Sprintf("needs a torus whose sides are powers of two, not %dx%d: change the size, or use --engine auto", grid.Width(), grid.Height())
	default:
		return nil
	}
	return exit.Mark(engine.ErrOption, exit.Inputf("Hashlife %s", reason))
}

// newHashlifeRunner returns nil unless Hashlife is asked for, or could be worth a trial.
func newHashlifeRunner(e *engine.Engine, options Options) *hashlifeRunner {
	const leastCells = 1 << 20 // a smaller torus soon repeats
	grid, o := e.Grid(), options.Engine
	mayTry := !o.Dense && !options.UntilStable && !options.NeedsRepeats && int64(grid.Width())*int64(grid.Height()) >= leastCells
	if !o.Hashlife && !(mayTry && hashlife.FitsTorus(grid)) {
		return nil
	}
	spare := max((memory.Limit()-cells.Footprint(grid.Width(), grid.Rows()))/2, hashlife.LeastMemory)
	h := &hashlifeRunner{engine: e, options: hashlife.Options{Workers: o.Workers, Kernel: o.Kernel, Memory: cmp.Or(o.Memory, spare)}}
	if options.Recorder != nil {
		h.recorder = torusRecorder{options.Recorder}
	}
	h.budget.Reset(0, false) // looksRegular keeps soups out
	return h
}

// A torusRecorder takes populations that fit in 64 bits.
type torusRecorder struct{ engine.Recorder }

func (c torusRecorder) Record(generation int64, population plane.Count) error {
	return c.Recorder.Record(generation, int64(population.Low))
}

// load gives Hashlife the grid, unless it has it.
func (h *hashlifeRunner) load(ctx context.Context) error {
	if h.loaded != nil {
		return nil
	}
	h.engine.Sync()
	loaded, err := hashlife.NewTorus(ctx, h.engine.Grid(), h.options)
	if err == nil {
		h.loaded = loaded
	}
	return err
}

// drop gives Hashlife's memory back. The hashlifeRunner may be nil.
func (h *hashlifeRunner) drop() {
	if h != nil && h.loaded != nil {
		h.loaded.Close()
		h.loaded = nil
	}
}

// run takes the grid to a generation by Hashlife alone.
func (h *hashlifeRunner) run(ctx context.Context, to int64) error {
	if to == h.engine.Grid().Generation() {
		return nil
	}
	err := h.load(ctx)
	for err == nil && h.loaded.Generation() < to {
		err = h.advance(ctx, to, longestSlice)
	}
	h.updateGrid()
	return err
}

// longestSlice bounds the time for which the status stands still, and the work that a stop loses.
const longestSlice = time.Second

func (h *hashlifeRunner) advance(ctx context.Context, to int64, slice time.Duration) error {
	err := h.loaded.AdvanceCounting(ctx, to, slice, h.recorder)
	h.engine.PublishAhead(h.loaded.Generation(), h.loaded.Workers())
	return err
}

func (h *hashlifeRunner) updateGrid() {
	if grid := h.engine.Grid(); h.loaded != nil && h.loaded.Generation() != grid.Generation() {
		h.loaded.CopyTo(grid)
		h.engine.Reset()
	}
}

// runWhileFaster steps until Hashlife arrives, or has used up its allowance and is dropped.
func (h *hashlifeRunner) runWhileFaster(ctx context.Context, to int64) (err error) {
	isLost := false
	for err == nil && !isLost && h.loaded.Generation() < to {
		from, began := h.loaded.Generation(), time.Now()
		err = h.advance(ctx, to, min(h.budget.Turn(), longestSlice))
		h.budget.Record(time.Since(began), h.loaded.Generation()-from)
		if errors.Is(err, plane.ErrMemory) {
			isLost, err = true, nil
		} else if isLost = h.budget.IsRoundOver() && h.budget.IsUsedUp(); h.budget.IsRoundOver() && !isLost {
			h.budget.NextRound(0)
		}
	}
	began := time.Now()
	if h.updateGrid(); isLost {
		h.drop()
		h.budget.EndTrial(time.Since(began))
	} else {
		h.budget.Record(time.Since(began), 0) // which is much of the cost, if calls are short
	}
	return err
}
