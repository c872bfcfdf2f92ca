package rundir

import (
	"image"

	"github.com/lifebatch/lifebatch/internal/grid/plane"
)

// Frames are the settings of --frames. They are zero without it.
type Frames struct {
	Path   string          `json:"path"` // stored as Plan.Out is
	Format string          `json:"format,omitempty"`
	Force  bool            `json:"force,omitempty"`
	Every  int64           `json:"every"`
	Region image.Rectangle `json:"region,omitzero"` // as it was given

	// These say what the path holds, so that a later command can go on with it.
	Cells plane.Rect `json:"cells"`           // that each frame shows
	From  int64      `json:"from"`            // the generation of the first frame
	First uint64     `json:"first,omitempty"` // the hash of an array's first frame
	End   *int64     `json:"end,omitempty"`   // the generation of the last frame, once the run has ended
}

func (f Frames) valid() bool { return f.Path == "" || f.Every > 0 && f.From >= 0 && !f.Cells.IsEmpty() }
