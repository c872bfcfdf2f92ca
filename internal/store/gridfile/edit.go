package gridfile

import (
	"cmp"
	"image"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/edge"
	"github.com/lifebatch/lifebatch/internal/grid/frame"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/store/golly"
	"github.com/lifebatch/lifebatch/snapshot/pattern"
	"github.com/lifebatch/lifebatch/tile"
)

// An Edit is what [Convert] does to a grid after the pastes, in this order. A torus is
// changed in place.
//
// Like a paste's, its coordinates are the input's: the column and row on a grid that has a
// size, and Golly's on the plane.
type Edit struct {
	Toggles    []image.Point
	Region     image.Rectangle // the cells that are kept; all if it is empty
	Generation *int64

	// LiveBox is set for --region live, and finds that region on a torus.
	LiveBox func(*tile.Torus) image.Rectangle
}

func (e Edit) crops() bool { return !e.Region.Empty() || e.LiveBox != nil }

// load returns the edited grid.
func (e Edit) load(in *Input) (grid Grid, facts Facts, err error) {
	if ranks := in.source.Comm.Size(); e.crops() && ranks > 1 {
		return grid, facts, exit.Inputf("--region works in one process, not on %d ranks; start it without the MPI launcher", ranks)
	}
	if e.crops() || len(e.Toggles) > 0 {
		if err := in.checkHeader(e.check); err != nil {
			return grid, facts, err
		}
	}
	if grid, facts, err = in.LoadGrid(); err != nil {
		return grid, facts, err
	}
	if grid.Torus == nil {
		return grid, facts, e.applyToPlane(&grid, in.source)
	}
	err = e.applyToTorus(grid.Torus, in.source)
	facts.Edges = golly.SuffixUnlessPlain((*cells.Grid)(grid.Torus).Topology(), grid.Torus.Width(), grid.Torus.Height())
	return grid, facts, err
}

// check refuses an edit that does not suit a grid.
func (e Edit) check(size image.Point, topology edge.Topology) error {
	for _, cell := range e.Toggles {
		if !cell.In(image.Rectangle{size.Mul(-1), size}) {
			return exit.Inputf("--toggle %d,%d is outside the %s of %dx%d, whose cells are counted from 0", cell.X, cell.Y, topology.Noun(), size.X, size.Y)
		}
	}
	if e.Region.Empty() {
		return nil
	}
	if err := topology.CheckRegion(size, "the region", e.Region); err != nil {
		return exit.Input(err)
	}
	if err := topology.Check(e.Region.Dx(), e.Region.Dy(), 1); err != nil {
		return exit.Inputf("the region keeps the input's edges, but cannot have them: %w; choose another, or give --edges", err)
	}
	return nil
}

func (e Edit) applyToTorus(t *tile.Torus, source Source) error {
	grid, whole := (*cells.Grid)(t), image.Rect(0, 0, t.Width(), t.Height())
	if err := e.check(whole.Max, grid.Topology()); err != nil {
		return err
	}
	for _, cell := range e.Toggles {
		t.Set(cell.X, cell.Y, !t.Alive(cell.X, cell.Y))
		source.warnIfCutOff(cell, cell.Sub(e.Region.Min).Mod(whole), e.Region.Size())
	}
	t.SetGeneration(*cmp.Or(e.Generation, new(t.Generation())))
	if e.LiveBox != nil {
		if e.Region = e.LiveBox(t); e.Region.Empty() {
			return errNoLiveRegion
		} else if err := e.check(whole.Max, grid.Topology()); err != nil {
			return err
		}
	}
	if e.Region.Empty() {
		return nil
	}
	return grid.Crop(e.Region.Add(e.Region.Min.Mod(whole).Sub(e.Region.Min)))
}

var errNoLiveRegion = exit.Inputf("--region live has nothing to keep, since no cell is alive")

func (e Edit) applyToPlane(grid *Grid, source Source) (err error) {
	grid.Plane.Generation = *cmp.Or(e.Generation, &grid.Plane.Generation)
	if err := checkOnPlane(e.Region); err != nil {
		return exit.Inputf("--region: %w", err)
	}
	if err := e.toggleOnPlane(grid, source); err != nil || !e.crops() {
		return err
	}
	if grid.Frame = frame.FromImage(e.Region); e.LiveBox == nil {
		grid.Plane, err = grid.Plane.Crop(grid.Frame)
	} else if grid.Frame = grid.Plane.Box(); grid.Frame.IsEmpty() {
		err = errNoLiveRegion
	}
	return err
}

func (e Edit) toggleOnPlane(grid *Grid, source Source) (err error) {
	if len(e.Toggles) == 0 {
		return nil
	}
	builder, toggled := grid.Plane.Edit(0), map[image.Point]bool{}
	var reach image.Rectangle
	for _, cell := range e.Toggles {
		x, y := int64(cell.X), int64(cell.Y)
		toggled[cell], reach = !toggled[cell], reach.Union(oneCell(cell))
		builder.Set(x, y, grid.Plane.Alive(x, y) != toggled[cell])
		source.warnIfCutOff(cell, cell.Sub(e.Region.Min), e.Region.Size())
	}
	grid.Plane, err = builder.Plane()
	grid.widen(reach)
	return err
}

// warnIfCutOff takes a toggled cell as it was given, and as counted from the top left of the region.
func (s Source) warnIfCutOff(given, inRegion, regionSize image.Point) {
	if regionSize != (image.Point{}) && !inRegion.In(image.Rectangle{Max: regionSize}) {
		s.notef("warning: --toggle %d,%d is outside --region, so it has no effect; both count in the input", given.X, given.Y)
	}
}

func checkOnPlane(cells image.Rectangle) error {
	if r := frame.FromImage(cells); !cells.Empty() && r.Intersect(plane.Everywhere()) != r {
		return plane.ErrRange
	}
	return nil
}

// widen makes the frame hold some more cells.
func (g *Grid) widen(cells image.Rectangle) {
	g.Frame = frame.FromImage(frame.ToImage(g.Frame).Union(cells).Union(frame.ToImage(g.Plane.Box())))
}

// checkHeader calls check with the size and edges in a snapshot's header, unless its
// cells are going to the plane.
func (in *Input) checkHeader(check func(size image.Point, topology edge.Topology) error) error {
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
