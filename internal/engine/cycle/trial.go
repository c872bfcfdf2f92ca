package cycle

import (
	"context"
	"encoding/binary"
	"hash/maphash"
	"time"

	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
)

// detectOrTryHashlife is [Runner.detect], but lets Hashlife try a torus that looks regular, and keep
// it for as long as it is the faster. The detector's history stays true meanwhile.
func (r *Runner) detectOrTryHashlife(ctx context.Context, to int64) (err error) {
	h := r.hashlife
	for err == nil && !r.repeats() && r.grid.Generation() < to {
		if h.loaded != nil {
			err = h.runWhileFaster(ctx, to)
			continue
		}
		from, began := r.grid.Generation(), time.Now()
		for turn := h.budget.Turn(); err == nil && !r.repeats() && r.grid.Generation() < to && time.Since(began) < turn; {
			err = r.detector.pass(ctx, to, r.options.Recorder)
			r.engine.Publish()
		}
		h.budget.Record(time.Since(began), r.grid.Generation()-from)
		if err == nil && !r.repeats() {
			h.consider(ctx, to)
		}
	}
	r.engine.PublishRepeats(r.repeats())
	return err
}

// consider starts a trial, if one has been earned.
func (h *hashlifeRunner) consider(ctx context.Context, to int64) {
	const (
		costOfStarting = 5e6 // nanoseconds; it also keeps short runs free of trials
		costOfByte     = 1   // of the grid, on its way to Hashlife
	)
	grid := h.engine.Grid()
	if !h.budget.ShouldTry(to-grid.Generation(), costOfStarting+costOfByte*float64(grid.Rows())*float64(grid.LineSize())) {
		return
	}
	began := time.Now()
	h.engine.Sync()
	isLoaded := looksRegular(grid) && !h.isCountedOften(to) && h.load(ctx) == nil
	if h.budget.StartTrial(time.Since(began)); !isLoaded {
		h.budget.EndTrial(0)
	}
}

// isCountedOften reports whether the recorder wants very many populations. A torus that
// is found to repeat gives those from a table, which Hashlife cannot match.
func (h *hashlifeRunner) isCountedOften(to int64) bool {
	const most = 1 << 18
	if h.recorder == nil {
		return false
	}
	last := h.engine.Grid().Generation()
	for range most {
		next := h.recorder.Next(last)
		if next <= last || next > to {
			return false
		}
		last = next
	}
	return true
}

// looksRegular reports whether few of a grid's squares are distinct. A soup fails
// within its first few hundred, and so never pays for Hashlife's tables.
func looksRegular(grid *cells.Grid) bool {
	const side, few = plane.SquareSide, 512
	words, seed := grid.LineSize()/8, maphash.MakeSeed()
	seen, live, most := map[uint64]bool{}, 0, min(words*max(grid.Rows()/side, 1)/4, 1<<16)
	for top := 0; top < grid.Rows(); top += side {
		rows := min(side, grid.Rows())
		lines := grid.Lines(top, top+rows)
		for word := range words {
			var square plane.Square
			for y := range rows {
				square[y] = binary.LittleEndian.Uint64(lines[y*grid.Stride()+8*word:])
			}
			if square == (plane.Square{}) {
				continue
			}
			seen[maphash.Comparable(seed, square)], live = true, live+1
			if len(seen) > min(most, max(few, live/2)) {
				return false
			}
		}
	}
	return true
}
