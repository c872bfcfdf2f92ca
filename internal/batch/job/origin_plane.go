package job

import (
	"cmp"
	"encoding/hex"

	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/frame"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/store/golly"
	"github.com/lifebatch/lifebatch/internal/store/gridfile"
	"github.com/lifebatch/lifebatch/internal/store/rundir"
	"github.com/lifebatch/lifebatch/tile"
)

// putOnPlane describes an input that is on the plane, given the run's first target.
func (o *origin) putOnPlane(grid gridfile.Grid, to *int64, onTorus bool) {
	digest := grid.Plane.Digest()
	o.Topology, o.Digest = golly.Plane, hex.EncodeToString(digest[:])
	o.begin(grid.Plane)
	if to == nil || o.askedForPlane {
		return
	}
	// Ranks may have room for a frame that one process has not.
	if first := cmp.Or(grid.Frame, o.Frame(to)); onTorus || frame.Fits(first) {
		o.PlaneUntil, o.Framing.First = to, first
	}
}

func (o *origin) begin(first plane.Plane) {
	o.first, o.Population, o.Framing.Box = &first, first.Population(), first.Box()
}

// pattern returns the first generation of a run on the plane. A soup lies where
// Golly puts a grid of its size.
func (o *origin) pattern() (plane.Plane, error) {
	if o.first != nil {
		return *o.first, nil
	}
	soup, err := tile.New(o.Width, o.Height)
	if err == nil {
		err = o.fill(soup)
	}
	if err != nil {
		return plane.Plane{}, err
	}
	first, err := frame.ToPlane((*cells.Grid)(soup), frame.ToImage(frame.Centred(o.Width, o.Height)).Min)
	if err == nil {
		o.begin(first)
	}
	return first, err
}

func (o *origin) newPlaneWorld(ranks comm.Comm, plan rundir.Plan, filled bool) (w world, err error) {
	if needsTorus(ranks, plan) != "" {
		if w, err = newStandIn(ranks, o, plan); err == nil && filled {
			err = w.loadOrigin()
		}
		return w, err
	}
	onPlane := &planeWorld{origin: o}
	if filled {
		err = onPlane.loadOrigin() // of a soup, the frame depends on it
	}
	if within := o.Frame(plan.To); !within.IsEmpty() && frame.Fits(within) {
		onPlane.frame = within
	}
	return onPlane, err
}
