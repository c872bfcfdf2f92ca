package rundir

import (
	"github.com/lifebatch/lifebatch/internal/grid/frame"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
)

// A Framing lets every command of a run on the plane find its [frame], without
// the first generation.
type Framing struct {
	Box   plane.Rect `json:"box"`            // of the first generation's live cells
	First plane.Rect `json:"first,omitzero"` // the frame for [Origin.PlaneUntil]
}

// Frame returns the frame of a run on the plane for a target, whether or not it
// would fit in memory. It is zero if there is no target.
func (o Origin) Frame(to *int64) plane.Rect {
	switch {
	case to == nil:
		return plane.Rect{}
	case o.PlaneUntil != nil && *to <= *o.PlaneUntil:
		return o.Framing.First
	}
	live := frame.Round(o.Framing.Box, plane.Rect{})
	return frame.FromImage(frame.StandIn(frame.ToImage(live), max(*to-o.Generation, 0)))
}
