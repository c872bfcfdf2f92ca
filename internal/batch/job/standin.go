package job

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"math"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/frame"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/store/gridfile"
	"github.com/lifebatch/lifebatch/internal/store/macrocell"
	"github.com/lifebatch/lifebatch/internal/store/rundir"
	"github.com/lifebatch/lifebatch/internal/store/snapfile"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
	"github.com/lifebatch/lifebatch/tile"
)

// A standIn steps a pattern on a torus that it cannot cross by its target: its
// frame. All that it reads and writes is of the plane, so a run may change between
// the two at any snapshot.
type standIn struct {
	torusWorld
	frame plane.Rect
	ranks comm.Comm
}

// needsTorus names what in a command cannot step the plane, if anything.
func needsTorus(ranks comm.Comm, plan rundir.Plan) string {
	switch {
	case ranks.Size() > 1:
		return "MPI"
	case plan.UntilStable:
		return "--until-stable"
	}
	return ""
}

func newStandIn(ranks comm.Comm, o *origin, plan rundir.Plan) (world, error) {
	refusal := needsTorus(ranks, plan) + " does not work on the infinite plane"
	switch {
	case o.PlaneUntil != nil && plan.To != nil:
	case plan.To == nil && (o.PlaneUntil != nil || o.input != nil && !o.askedForPlane):
		return nil, exit.Inputf("%s; give --size, or give --to for a torus that acts as the plane until then", refusal)
	default:
		return nil, exit.Inputf("%s; do without it, or run on a torus", refusal)
	}
	within := o.Frame(plan.To)
	grid, err := cells.New(int(min(within.Width, math.MaxInt)), int(min(within.Height, math.MaxInt)), ranks)
	if err := comm.FirstError(ranks, err); err != nil {
		return nil, exit.Input(fmt.Errorf("%s, and no torus can stand for it until generation %d: %w; --size chooses the torus for a pattern", refusal, *plan.To, err))
	}
	return standIn{torusWorld{o, (*tile.Torus)(grid)}, within, ranks}, nil
}

func (s standIn) corner() plane.Point { return plane.Point{X: s.frame.X, Y: s.frame.Y} }

// put takes each rank's outcome of reading the same pattern.
func (s standIn) put(p plane.Plane, err error) error {
	if err := comm.FirstError(s.ranks, err); err != nil {
		return err
	}
	p.CopyTo(s.grid(), s.corner())
	s.grid().SetRule(p.Rule)
	s.grid().SetGeneration(p.Generation)
	return nil
}

func (s standIn) loadOrigin() error { return s.put(s.origin.pattern()) }

func (s standIn) Restore(fsys vfs.FS, path string) error {
	p, _, err := snapfile.LoadPlane(fsys, path)
	return s.put(p, err)
}

// onPlane gives every rank the whole pattern.
func (s standIn) onPlane() (*planeWorld, error) {
	p, err := frame.ToPlane(s.grid(), frame.ToImage(s.frame).Min)
	if err = comm.FirstError(s.ranks, err); err == nil && s.ranks.Size() > 1 {
		p, err = gather(s.ranks, p)
	}
	return &planeWorld{frame: s.frame, latest: p}, comm.FirstError(s.ranks, err)
}

// gather returns the union of the ranks' planes.
func gather(ranks comm.Comm, own plane.Plane) (plane.Plane, error) {
	var text bytes.Buffer
	_ = macrocell.Write(&text, own) // a buffer takes everything
	whole := plane.Plane{Rule: own.Rule, Generation: own.Generation}.Edit(0)
	for _, message := range ranks.Gather(text.Bytes()) {
		band, err := macrocell.ReadCells(bytes.NewReader(message))
		if err != nil {
			return band, err
		}
		for corner, square := range band.Squares(plane.Everywhere()) {
			whole.AddSquare(corner, square)
		}
	}
	return whole.Plane()
}

// onFirstRank has one rank act on the whole pattern.
func (s standIn) onFirstRank(act func(*planeWorld) error) error {
	w, err := s.onPlane()
	if err != nil {
		return err
	}
	return comm.OnFirstRank(s.ranks, func() error { return act(w) })
}

func (s standIn) Save(fsys vfs.FS, path string, run uint64) error {
	return s.onFirstRank(func(w *planeWorld) error { return w.Save(fsys, path, run) })
}

func (s standIn) check(out *gridfile.Output) error { return out.CheckFrame(s.torus) }

func (s standIn) write(ctx context.Context, out *gridfile.Output) error {
	return s.onFirstRank(func(w *planeWorld) error { return w.write(ctx, out) })
}

func (s standIn) cells() (gridfile.Grid, error) {
	w, err := s.onPlane()
	return gridfile.Grid{Plane: w.latest}, err
}

func (s standIn) place(region image.Rectangle) (plane.Rect, error) {
	return placeOnPlane(region, s.frame)
}

func (s standIn) describe(summary *Summary) error {
	w, err := s.onPlane()
	if err != nil {
		return err
	}
	summary.Box = new(gridfile.Box(w.latest.Box()))
	return s.torusWorld.describe(summary)
}
