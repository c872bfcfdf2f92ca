package gridfile

import (
	"image"

	"github.com/lifebatch/lifebatch/internal/grid/edge"
	"github.com/lifebatch/lifebatch/internal/grid/frame"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/store/golly"
	"github.com/lifebatch/lifebatch/snapshot/pattern"
)

// This file gives the coordinates of an edit the meaning that they have for render --region.

// keepFrame notes the frame of a pattern as it was read, so that no edit moves the next one.
func (in *Input) keepFrame(read Grid) {
	if in.source.Path != "" && !in.source.Plane {
		in.ownFrame = frame.ToImage(frame.Of(read.Plane, read.Frame))
	}
}

// place returns the rectangle of a flag in Golly's coordinates.
func (in *Input) place(flag string, cells image.Rectangle) image.Rectangle {
	placed, _ := frame.Place(cells, in.ownFrame)
	if placed != cells {
		in.source.notef("%s counts %d,%d from the top left of the input's frame of %dx%d, which makes it %d,%d on the plane; with --plane it is in the plane's coordinates",
			flag, cells.Min.X, cells.Min.Y, in.ownFrame.Dx(), in.ownFrame.Dy(), placed.Min.X, placed.Min.Y)
	}
	return placed
}

func checkOnPlane(cells image.Rectangle) error {
	if !cells.In(frame.ToImage(plane.Everywhere())) {
		return plane.ErrRange
	}
	return nil
}

// widen makes the frame hold some more cells.
func (g *Grid) widen(cells image.Rectangle) {
	g.Frame = frame.FromImage(frame.ToImage(g.Frame).Union(cells).Union(frame.ToImage(g.Plane.Box())))
}

// checkAhead calls check with the size and edges in a snapshot's header, unless its
// cells are going to the plane.
func (in *Input) checkAhead(check func(size image.Point, topology edge.Topology) error) error {
	if !in.IsSnapshot() || in.source.asksForPlane() {
		return nil
	}
	facts, err := in.bare().Describe()
	if err != nil || facts.Sizing == pattern.SizedToBox {
		return err
	}
	bounds, _ := golly.ParseSuffix(facts.Edges)
	return check(image.Pt(facts.Width, facts.Height), bounds.Topology)
}
