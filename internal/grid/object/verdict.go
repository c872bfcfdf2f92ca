package object

import (
	"encoding/binary"
	"math/bits"

	"github.com/lifebatch/lifebatch/internal/grid/plane"
)

const (
	// glance is for how many generations every new shape is run.
	glance = 4
	// All shapes are forgotten when they have so many cells.
	mostRemembered = 1 << 17
)

// A verdict is what some cells do when they are alone.
type verdict struct {
	objects []Object // counted from the top left of the cells' box
	period  int      // 0 if they did not recur
	moves   bool
	dies    bool
	first   plane.Point // of the cells, in reading order
}

// restless reports whether a cluster may be part of a larger object.
func (v *verdict) restless() bool { return v.period == 0 || v.period > 2 || v.moves }

// isSeed reports whether a cluster is worth growing. A spark is not: what made it will take it in.
func (v *verdict) isSeed() bool { return v.restless() && !v.dies }

// verdictOn returns the verdict of a glance at a cluster.
func (f *Finder) verdictOn(words []word, box plane.Rect) *verdict {
	if box.Width > 8 || box.Height > 8 || f.nearFence(box, glance) {
		return f.glanceAt(words, box)
	}
	var key uint64 // bit 8y+x is the cell (x, y)
	for _, w := range words {
		row := bits.RotateLeft64(w.live(), -int(box.X&(side-1)))
		key |= row << (8 * (w.square.corner.Y + int64(w.y) - box.Y) & 63)
	}
	v := f.small[key]
	if v == nil {
		v = f.glanceAt(words, box)
		f.makeRoom(len(f.cells))
		f.small[key] = v
	}
	return v
}

func (f *Finder) glanceAt(words []word, box plane.Rect) *verdict {
	f.cells = shapeOf(f.cells, words)
	if v := f.recall(f.cells, box); v != nil && v.period <= glance {
		return v
	}
	period, move := f.stepper.Period(f.cells, glance)
	if period == 0 {
		unsettled := objectOf(Unsettled, f.cells, move)
		unsettled.Box.X, unsettled.Box.Y = 0, 0
		return &verdict{objects: []Object{unsettled}, dies: f.stepper.died, first: unsettled.Shape[0]}
	}
	return f.verdictOnRecurring(f.cells, box, period, move)
}

// verdictOnRecurring separates cells whose period is known.
func (f *Finder) verdictOnRecurring(cells Shape, box plane.Rect, period int, move plane.Point) *verdict {
	if v := f.recall(cells, box); v != nil {
		return v
	}
	objects := f.separate(nil, cells, period)
	back := plane.Point{X: -box.X, Y: -box.Y}
	v := &verdict{objects: appendMoved(objects[:0], objects, back), period: period, moves: move != plane.Point{}, first: sum(cells[0], back)}
	if !f.nearFence(box, period) {
		f.makeRoom(len(cells))
		f.large[string(f.keyOf(cells, box))] = v
	}
	return v
}

// recall returns the verdict on cells that are known to recur, or nil.
func (f *Finder) recall(cells Shape, box plane.Rect) *verdict {
	if v := f.large[string(f.keyOf(cells, box))]; v != nil && !f.nearFence(box, v.period) {
		return v
	}
	return nil
}

func (f *Finder) keyOf(cells Shape, box plane.Rect) []byte {
	f.key = f.key[:0]
	for _, c := range cells {
		f.key = binary.AppendUvarint(binary.AppendUvarint(f.key, uint64(c.X-box.X)), uint64(c.Y-box.Y))
	}
	return f.key
}

// nearFence reports whether cells might reach a dead edge in so many generations.
func (f *Finder) nearFence(box plane.Rect, generations int) bool {
	return f.fence.Width != 0 && !holds(f.fence, grown(box, int64(generations)))
}

// makeRoom is called before a shape of so many cells is remembered.
func (f *Finder) makeRoom(cells int) {
	if f.remembered += cells; f.remembered > mostRemembered {
		clear(f.small)
		clear(f.large)
		f.remembered = cells
	}
}
