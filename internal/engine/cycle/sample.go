package cycle

import (
	"context"
	"image"

	"github.com/zeebo/xxh3"

	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/engine"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/edge"
)

// A sample is a small area in the middle of a rank's band, from one word to
// another. If it has not repeated then neither has the torus, and its future
// depends only on the cells round it.
type sample struct{ image.Rectangle }

// sampleOf is empty for a band so small that it might as well be searched whole.
func sampleOf(grid *cells.Grid) sample {
	const words, rows, leastRows = 16, 64, 1024
	if grid.Rows() < leastRows {
		return sample{}
	}
	left, top := max(grid.LineSize()/8-words, 0)/2*64, (grid.Rows()-rows)/2
	return sample{image.Rect(left, top, min(left+64*words, 8*grid.LineSize()), top+rows)}
}

func (s sample) hash(grid *cells.Grid) (hash uint64) {
	for y := s.Min.Y; y < s.Max.Y; y++ {
		hash = xxh3.HashSeed(grid.Line(y)[s.Min.X/8:s.Max.X/8], hash)
	}
	return hash
}

// rulesOutRepeat makes the search of [search.unnoticedPeriod] on the sample alone,
// without moving the torus. It reports true only if that search would find nothing.
func (d *detector) rulesOutRepeat(ctx context.Context) bool {
	d.engine.Sync()
	return comm.Any(d.engine.Grid().Comm(), !d.sample.Empty() && d.sampleIsNew(ctx))
}

// sampleIsNew reports whether the sample stays unlike all that the history has,
// and unlike its present self, for as long as the history's widest gap.
func (d *detector) sampleIsNew(ctx context.Context) bool {
	grid := d.engine.Grid()
	now := grid.Generation()
	gap := d.history.widestGap(now)
	part, inPart := d.sample.surroundings(grid, gap)
	if part == nil {
		return false
	}
	e, err := engine.New(part, engine.Options{Workers: 1, Dense: true, Kernel: d.options.Engine.Kernel})
	if err != nil {
		return false
	}
	defer e.Close()

	seen := map[uint64]bool{}
	for _, entry := range d.history.entries {
		seen[entry.sampleHash] = seen[entry.sampleHash] || entry.generation < now
	}
	own := inPart.hash(part)
	if seen[own] {
		return false
	}
	seen[own] = true
	for ahead := range gap {
		e.Begin(ctx)
		if e.End(e.Advance(ctx, ahead+1, nil)) != nil || seen[inPart.hash(part)] {
			return false
		}
	}
	return true
}

// surroundings copies all cells that can reach the sample in so many generations,
// and returns the sample's place among them. It gives nil if they are too many.
func (s sample) surroundings(grid *cells.Grid, generations int64) (*cells.Grid, sample) {
	if generations > int64(grid.Rows()/4) {
		return nil, sample{}
	}
	area := s.Inset(-(int(generations) + 63) / 64 * 64)
	if area.Min.X < 0 || area.Max.X > grid.Width() {
		if !grid.Topology().StraightSides() {
			return nil, sample{} // the sides lead to other rows
		}
		area.Min.X, area.Max.X = 0, grid.Width()
	}
	part, err := cells.NewWhole(area.Dx(), area.Dy())
	if err == nil && grid.Topology() == edge.Dead {
		err = part.SetTopology(edge.Dead)
	}
	if err != nil {
		return nil, sample{}
	}
	part.SetRule(grid.Rule())
	for y := range area.Dy() {
		copy(part.Line(y), grid.Line(area.Min.Y + y)[area.Min.X/8:])
	}
	return part, sample{s.Sub(area.Min)}
}
