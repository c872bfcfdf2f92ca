package sparse

import (
	"image"

	"github.com/lifebatch/lifebatch/internal/base/integer"
	"github.com/lifebatch/lifebatch/internal/engine/dense"
)

// A tile is a rectangle of the band that one worker steps for a whole pass.
// Other tiles read its rim and its present activity meanwhile, so changes to
// those wait for the end of the pass.
type tile struct {
	area  image.Rectangle
	dense *dense.Tile // nil until it is needed
	rim   rim
	held  []byte // changes to the rim

	now, next   activity
	changed     image.Rectangle // holds the cells that its last pass changed
	fingerprint uint64
	counts      blockCounts

	ghostRows []byte // of a ghost tile, as they were in the last pass
}

// An activity is what is known of a tile's blocks between passes.
type activity struct {
	occupied blockSet // includes every block with live cells
	awake    blockSet // includes every block near a change in the last step
	unknown  bool     // awake is not known: the tile was stepped densely, or by another rank
}

// initOwn takes the tile's scratch from the start of a buffer, and returns the rest.
func (t *tile) initOwn(l *layout, area image.Rectangle, scratch []byte) []byte {
	t.area, t.rim = area, l.rimOf(area)
	rows := integer.CeilDiv(area.Dy(), side)
	words := make([]uint64, 4*rows)
	for i, s := range [...]*blockSet{&t.now.occupied, &t.now.awake, &t.next.occupied, &t.next.awake} {
		s.words = words[i*rows:][:rows]
	}
	size := t.rim.scratchSize()
	t.held = scratch[:0:size]
	return scratch[size:]
}

func (t *tile) denseTile(l *layout) *dense.Tile {
	if t.dense == nil {
		t.dense = dense.NewTile(l.grid, t.area, l.halo)
		t.dense.SetScratch(t.held[:cap(t.held)])
	}
	return t.dense
}

// cellsIn returns the cells of a rectangle of the tile's blocks.
func (t *tile) cellsIn(blocks image.Rectangle) image.Rectangle {
	return image.Rectangle{blocks.Min.Mul(side), blocks.Max.Mul(side)}.Add(t.area.Min).Intersect(t.area)
}
