package object

import (
	"encoding/binary"
	"math/bits"

	"github.com/lifebatch/lifebatch/internal/grid/plane"
)

const (
	// briefRun is the generations for which every new shape is run.
	briefRun = 4
	// All shapes are forgotten when they have so many cells.
	mostRemembered = 1 << 17
)

// A behaviour is what some cells do when they are alone.
type behaviour struct {
	objects []Object // counted from the top left of the cells' box
	period  int      // 0 if they did not recur
	moves   bool
	dies    bool
	first   plane.Point // of the cells, in reading order
}

// restless reports whether a cluster may be part of a larger object.
func (b *behaviour) restless() bool { return b.period == 0 || b.period > 2 || b.moves }

// isWorthGrowing is false for a spark, which dies alone: the group of what made it will take it in.
func (b *behaviour) isWorthGrowing() bool { return b.restless() && !b.dies }

// behaviourOf returns what a brief run shows of a cluster.
func (f *Finder) behaviourOf(words []word, box plane.Rect) *behaviour {
	if box.Width > 8 || box.Height > 8 || f.nearDeadEdge(box, briefRun) {
		return f.runBriefly(words, box)
	}
	var key uint64 // bit 8y+x is the cell (x, y)
	for _, w := range words {
		row := bits.RotateLeft64(w.live(), -int(box.X&(side-1)))
		key |= row << (8 * (w.square.corner.Y + int64(w.y) - box.Y) & 63)
	}
	b := f.small[key]
	if b == nil {
		b = f.runBriefly(words, box)
		f.makeRoom(len(f.cells))
		f.small[key] = b
	}
	return b
}

func (f *Finder) runBriefly(words []word, box plane.Rect) *behaviour {
	f.cells = shapeOf(f.cells, words)
	if b := f.recall(f.cells, box); b != nil && b.period <= briefRun {
		return b
	}
	period, move := f.stepper.Period(f.cells, briefRun)
	if period == 0 {
		unsettled := objectOf(Unsettled, f.cells, move)
		unsettled.Box.X, unsettled.Box.Y = 0, 0
		return &behaviour{objects: []Object{unsettled}, dies: f.stepper.died, first: unsettled.Shape[0]}
	}
	return f.behaviourOfRecurring(f.cells, box, period, move)
}

// behaviourOfRecurring separates cells whose period is known.
func (f *Finder) behaviourOfRecurring(cells Shape, box plane.Rect, period int, move plane.Point) *behaviour {
	if b := f.recall(cells, box); b != nil {
		return b
	}
	objects := f.separate(nil, cells, period)
	back := plane.Point{X: -box.X, Y: -box.Y}
	b := &behaviour{objects: appendMoved(objects[:0], objects, back), period: period, moves: move != plane.Point{}, first: sum(cells[0], back)}
	if !f.nearDeadEdge(box, period) {
		f.makeRoom(len(cells))
		f.large[string(f.keyOf(cells, box))] = b
	}
	return b
}

// recall returns the behaviour of cells that are known to recur, or nil.
func (f *Finder) recall(cells Shape, box plane.Rect) *behaviour {
	if b := f.large[string(f.keyOf(cells, box))]; b != nil && !f.nearDeadEdge(box, b.period) {
		return b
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

// nearDeadEdge reports whether cells might reach a dead edge in so many generations.
func (f *Finder) nearDeadEdge(box plane.Rect, generations int) bool {
	return f.bounds.Width != 0 && !holds(f.bounds, grown(box, int64(generations)))
}

// makeRoom is called before a shape of so many cells is remembered.
func (f *Finder) makeRoom(cells int) {
	if f.remembered += cells; f.remembered > mostRemembered {
		clear(f.small)
		clear(f.large)
		f.remembered = cells
	}
}
