package pattern

import (
	"fmt"
	"image"

	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/store/bitrow"
	"github.com/lifebatch/lifebatch/internal/store/golly"
	"github.com/lifebatch/lifebatch/tile"
)

// A canvas receives what a decoder finds, in the file's own coordinates. Until
// it has a torus or a builder it only measures, so one decoder serves for both
// the pass that finds the size and the pass that sets the cells.
type canvas struct {
	options Options
	asked   golly.Bounds // from options.Edges
	toPlane bool         // the result is a plane, and not a torus

	// What the file says.
	whole      bool            // the box is the whole torus
	box        image.Rectangle // the frame, dead margins included
	live       image.Rectangle // the bounds of the live cells, unless whole
	positioned bool            // the coordinates are Golly's, not only relative
	rule       *tile.Rule
	hasRule    bool // even one that the options replace
	mentioned  ruleMention
	stated     golly.Bounds
	history    bool   // the rule ends in History or Super, so odd states are alive
	boundary   bool   // a cell has their state 6
	alphabet   string // the characters of a drawing's cells

	zerosAndOnes bool // a grey picture has only those values
	repaint      bool // the pass that found this out painted it wrongly

	// Of the present pass.
	budget   budget
	skipped  []skippedLine
	warnings []error

	// What is made of it.
	info     Info
	shift    image.Point // from the file's coordinates to Golly's
	torus    *tile.Torus
	builder  *plane.Builder // in place of the torus, for a pattern that goes to the plane
	quadtree *plane.Plane   // of a Macrocell file, which needs no builder

	// The row that run is filling.
	span        image.Rectangle
	column, row int // of the span's first cell, on the torus
	packed      []byte
}

func (c *canvas) startPass() {
	c.budget, c.skipped, c.warnings = budget{used: int64(len(c.packed))}, nil, nil
	c.budget.addTorus(c.torus)
}

func (c *canvas) warnf(format string, args ...any) {
	c.warnings = append(c.warnings, fmt.Errorf(format, args...))
}

// finish checks the rule, and delivers the warnings of the last pass.
func (c *canvas) finish() error {
	if err := c.checkRule(); err != nil {
		return err
	}
	if c.options.Warn != nil {
		for _, warning := range c.warnings {
			c.options.Warn(warning)
		}
	}
	return nil
}

// begin is for a decoder that knows from its header where the cells go, which
// saves the second pass.
func (c *canvas) begin() error {
	if err := c.checkUnbounded(); err != nil {
		return err
	}
	if size, _ := c.size(); c.whole || c.positioned && (size != image.Point{}) {
		return c.place()
	}
	return nil
}

// beginWhole is begin for a file that is a torus of a known size.
func (c *canvas) beginWhole(width, height int) error {
	c.whole, c.box = true, image.Rect(0, 0, width, height)
	return c.begin()
}

// setRow gives a row of a whole torus, packed as for tile.Torus.SetRow.
func (c *canvas) setRow(y int, packed []byte) {
	// The bounds can fail only if the file has changed between the passes.
	if c.torus != nil && 8*len(packed) >= c.info.Width {
		c.torus.SetRow(y, packed)
	}
}

// set makes a cell alive. It is for formats whose cells come in any order.
func (c *canvas) set(x, y int) {
	if c.builder != nil {
		c.builder.Set(int64(x+c.shift.X), int64(y+c.shift.Y), true)
		return
	}
	if !c.whole {
		c.live = c.live.Union(image.Rect(x, y, x+1, y+1))
		x, y = c.onTorus(x, y)
	}
	if c.torus != nil {
		c.torus.Set(x, y, true)
	}
}

// run makes a run of n cells alive from (x,y) rightwards. Runs must come in reading
// order, and be followed by endRow.
func (c *canvas) run(x, y, n int) {
	if c.builder != nil {
		c.builder.AddRun(int64(x+c.shift.X), int64(y+c.shift.Y), int64(n))
		return
	}
	if y != c.span.Min.Y || c.span.Empty() {
		c.endRow()
		c.span = image.Rect(x, y, x, y+1)
		if c.torus != nil {
			c.column, c.row = c.onTorus(x, y)
			c.column = (c.column%c.info.Width + c.info.Width) % c.info.Width
		}
	}
	c.span.Max.X = x + n
	width := c.info.Width
	if c.torus == nil || c.span.Dx() > width {
		return // if too wide, place will refuse it
	}
	from := c.column + x - c.span.Min.X
	if from >= width {
		from -= width
	}
	if over := from + n - width; over > 0 {
		setBits(c.packed, 0, over)
		n -= over
	}
	setBits(c.packed, from, n)
}

// runs is run for all the live cells of a padded row that starts at x = 0.
func (c *canvas) runs(y int, packed []byte) {
	if c.torus == nil && c.builder == nil {
		left, right := bitrow.LiveSpan(packed)
		c.run(left, y, right-left)
		return
	}
	for start, end := range bitrow.LiveRuns(packed) {
		c.run(start, y, end-start)
	}
}

func (c *canvas) endRow() {
	if c.span.Empty() {
		return
	}
	c.live = c.live.Union(c.span)
	if c.torus != nil && c.live.Dy() <= c.info.Height {
		c.torus.SetRow(c.row, c.packed)
		clear(c.packed)
	}
	c.span = image.Rectangle{}
}

// onTorus returns a cell's column and row, which may still have to wrap.
func (c *canvas) onTorus(x, y int) (column, row int) {
	return x + c.shift.X - c.info.Corner.X, y + c.shift.Y - c.info.Corner.Y
}
