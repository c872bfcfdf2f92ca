package pattern

import (
	"fmt"
	"image"

	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/frame"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/store/golly"
	"github.com/lifebatch/lifebatch/tile"
)

// place decides the torus and the pattern's position from what is known so
// far, and makes the torus if there is to be one.
func (c *canvas) place() error {
	if err := c.checkUnbounded(); err != nil {
		return err
	}
	view, sizing, err := c.view()
	if err == nil {
		err = c.checkEdges(view, sizing)
	}
	if err != nil {
		return err
	}
	c.info.Edges = golly.SuffixUnlessPlain(c.topology(), view.Dx(), view.Dy())
	c.info.Width, c.info.Height, c.info.Corner, c.info.Sizing = view.Dx(), view.Dy(), view.Min, sizing
	switch {
	case c.options.Rule != nil:
		c.info.Rule = *c.options.Rule
	case c.rule != nil:
		c.info.Rule = *c.rule
	default:
		c.info.Rule = tile.Life()
	}
	if c.toPlane && !c.whole {
		c.builder = plane.NewBuilder(c.budget.forPlane())
		return nil
	}
	err = c.makeTorus()
	if err != nil && sizing == SizedForPlane {
		return fmt.Errorf("no torus can stand for the infinite plane until generation %d: %w", c.options.To, err)
	}
	return err
}

func (c *canvas) makeTorus() (err error) {
	width, height := c.info.Width, c.info.Height
	switch {
	case max(width, height) > cells.MaxSide:
		return cells.CheckSize(width, height, 1)
	case c.options.New == nil:
		return nil
	case c.torus == nil:
		if c.torus, err = c.options.New(width, height); err != nil {
			return err
		}
		c.budget.addTorus(c.torus)
		if !c.whole {
			if c.packed, err = c.budget.packedRow(width); err != nil {
				return err
			}
		}
	}
	c.torus.SetRule(c.info.Rule)
	c.torus.SetGeneration(c.info.Generation)
	return (*cells.Grid)(c.torus).SetTopology(c.topology())
}

// view returns the part of the plane that becomes the torus. A pattern with no
// position is centred first.
func (c *canvas) view() (image.Rectangle, Sizing, error) {
	size, sizing := c.size()
	if c.whole {
		if c.toPlane {
			return centred(c.box.Size()), SizedToBox, nil
		}
		if c.asked.IsPlane {
			return image.Rectangle{}, 0, invalid("the file is a whole grid of %dx%d, not a pattern of the plane; convert it to .cells first", c.box.Dx(), c.box.Dy())
		}
		if sizing == SizedByOptions && size != c.box.Size() {
			return image.Rectangle{}, 0, invalid("the file is a whole %s of %dx%d, not %dx%d; leave the size out, or convert the file to .rle to put it on another %[1]s",
				c.topology().Noun(), c.box.Dx(), c.box.Dy(), size.X, size.Y)
		}
		return centred(c.box.Size()), SizedByFile, nil
	}

	extent := c.box.Union(c.live)
	if extent.Empty() {
		extent = image.Rect(0, 0, 1, 1)
	}
	if size == (image.Point{}) {
		c.centre(extent)
		extent = extent.Add(c.shift)
		if c.options.To <= 0 {
			return extent, SizedToBox, nil
		}
		if !c.live.Empty() {
			extent = c.live.Add(c.shift)
		}
		return frame.StandIn(extent, max(0, c.options.To-c.info.Generation)), SizedForPlane, nil
	}

	if min(size.X, size.Y) < 1 {
		return image.Rectangle{}, 0, cells.CheckSize(size.X, size.Y, 1)
	}
	if !fits(c.live, size) {
		return image.Rectangle{}, 0, invalid("the pattern is %dx%d, larger than the %dx%d %s; give a larger size",
			c.live.Dx(), c.live.Dy(), size.X, size.Y, c.topology().Noun())
	}
	if !fits(extent, size) {
		extent = c.live // only dead margins, or a wrong header, stick out
	}
	c.centre(extent)
	return centred(size), sizing, nil
}

// centre moves a pattern that has no position so that extent is about the origin.
func (c *canvas) centre(extent image.Rectangle) {
	if !c.positioned {
		c.shift = centred(extent.Size()).Min.Sub(extent.Min)
	}
}

// centred is where Golly puts a torus of that size.
func centred(size image.Point) image.Rectangle {
	return image.Rectangle{Max: size}.Sub(size.Div(2))
}

func fits(r image.Rectangle, size image.Point) bool { return r.Dx() <= size.X && r.Dy() <= size.Y }
