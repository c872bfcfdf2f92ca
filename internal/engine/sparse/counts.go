package sparse

import (
	"image"

	"github.com/lifebatch/lifebatch/internal/base/integer"
	"github.com/lifebatch/lifebatch/internal/engine/blockstep"
	"github.com/lifebatch/lifebatch/internal/kernel"
)

// blockCounts has the population of each of a tile's blocks after each generation of
// a step. A sleeping block repeats those. Counting is put off until a population
// is wanted: the blocks that have been stepped since are then woken, and counted.
type blockCounts struct {
	blocks [][Step]uint16 // along the rows; nil until the first count
	totals [Step]uint64
	stale  blockSet
}

func (c *blockCounts) isStale() bool { return !c.stale.box.Empty() }

func (c *blockCounts) markStale(area image.Rectangle, awake *blockstep.Bitmap, own blockstep.Frame) {
	if c.stale.words == nil {
		c.stale = newBlockSet(area)
	}
	c.stale.addBitmap(awake, own)
}

// forget counts every block as empty. That is right for those that will sleep,
// if all that are near live cells are about to be woken.
func (c *blockCounts) forget() {
	if c.totals != [Step]uint64{} {
		clear(c.blocks)
		c.totals = [Step]uint64{}
	}
	c.stale.clear()
}

// withdrawCounts takes a tile out of the band's populations while it is stepped.
func (w *workspace) withdrawCounts(t *tile) {
	for i, generation := range w.pass.wanted {
		w.tally.wanted[i] -= t.counts.totals[phaseOf(generation)]
	}
	for phase, population := range t.counts.totals {
		w.tally.populations[phase] -= population
	}
	if w.pass.fresh {
		t.counts.forget()
	}
}

// depositCounts puts it back, unless the pass has put its blocks out of phase.
func (w *workspace) depositCounts(t *tile) {
	if w.pass.generations < Step {
		t.counts.forget()
	}
	for phase, population := range t.counts.totals {
		w.tally.populations[phase] += population
	}
}

// recount wakes the blocks whose counts are stale, and returns the counts for the step to mend.
func (w *workspace) recount(t *tile) *blockCounts {
	c := &t.counts
	c.stale.addTo(&w.Awake, image.Point{})
	c.stale.clear()
	if c.blocks == nil && w.Awake.Rows != 0 {
		c.blocks = make([][Step]uint16, w.own.Size())
	}
	return c
}

// countBatch counts the blocks that have just been stepped together.
func (w *workspace) countBatch(c *blockCounts, batch []kernel.Place, generations int) {
	size := w.area.Size()
	for lane, place := range batch {
		x, y := place.XY()
		x, y = x-ring, y-ring
		width, height := min(size.X-x*side, side), min(size.Y-y*side, side)
		if x < 0 || y < 0 || width <= 0 || height <= 0 {
			continue
		}
		counts := &c.blocks[y*integer.CeilDiv(size.X, side)+x]
		for phase := range generations {
			count := w.Board.CountBlock(lane, phase+1, 1<<width-1, height)
			c.totals[phase] += uint64(count) - uint64(counts[phase])
			counts[phase] = uint16(count)
		}
	}
}
