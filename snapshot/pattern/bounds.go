package pattern

import (
	"image"

	"github.com/lifebatch/lifebatch/internal/grid/edge"
)

// This file decides between the size and edges that a file states and those of the options.

func (c *canvas) hasSizeOption() bool { return c.options.Width != 0 || c.options.Height != 0 }

// optionsGiveSize reports whether the options replace any size that the file states.
func (c *canvas) optionsGiveSize() bool {
	return c.hasSizeOption() || c.asked.IsPlane || c.asked.Size != image.Point{}
}

// size returns the size of the grid and what decided it. It is zero for a pattern of the plane.
func (c *canvas) size() (image.Point, Sizing) {
	switch {
	case c.hasSizeOption():
		return image.Pt(c.options.Width, c.options.Height), SizedByOptions
	case c.optionsGiveSize():
		return c.asked.Size, SizedByOptions
	}
	return c.stated.Size, SizedByFile
}

func (c *canvas) topology() edge.Topology {
	if c.options.Edges != "" || c.hasSizeOption() {
		return c.asked.Topology
	}
	return c.stated.Topology
}

// checkEdges refuses edges that do not suit the part of the plane that is to be the grid.
func (c *canvas) checkEdges(view image.Rectangle, sizing Sizing) error {
	topology := c.topology()
	if c.options.Edges != "" && !c.asked.IsPlane && (sizing == SizedToBox || sizing == SizedForPlane) {
		return invalid("the pattern states no size, so it has no edges to set; give a size too")
	}
	if err := topology.Check(view.Dx(), view.Dy(), 1); err != nil {
		return invalid("%w", err)
	}
	// Golly drops such cells. Only on a plain torus is there one obvious place for them.
	if live := c.live.Add(c.shift); topology != edge.Plain && !c.whole && !live.In(view) {
		return invalid("the pattern spans %v to %v, and so lies over an edge of the %v, which spans %v to %v; move it, or give a larger size with the edges",
			live.Min, live.Max.Sub(image.Pt(1, 1)), topology, view.Min, view.Max.Sub(image.Pt(1, 1)))
	}
	return nil
}

// gollysOrigin returns where Golly starts an RLE that has no position, but states a
// size and edges. Unless those are a plain torus's, the place decides the outcome.
// Golly believes the header, and uses the grid's corner if that is 0 or too large.
func (c *canvas) gollysOrigin(header image.Point) (origin image.Point, matters bool) {
	if c.stated.Topology == edge.Plain || c.optionsGiveSize() {
		return origin, false
	}
	if min(header.X, header.Y) == 0 || !fits(image.Rectangle{Max: header}, c.stated.Size) {
		header = c.stated.Size
	}
	return centred(header).Min, true
}
