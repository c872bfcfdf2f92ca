package job

import (
	"github.com/lifebatch/lifebatch/internal/grid/chance"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/store/gridfile"
)

// A Status is how a run ended.
type Status string

const (
	Done    Status = "done"
	Stable  Status = "stable"
	Stopped Status = "stopped"
)

// A Summary is a run's result. Scripts depend on its keys.
type Summary struct {
	Width      int64       `json:"width"` // on the plane, these and Digest are of the frame
	Height     int64       `json:"height"`
	Rule       string      `json:"rule"`
	Topology   string      `json:"topology"`
	Generation int64       `json:"generation"`
	Population plane.Count `json:"population"`
	Density    float64     `json:"density"`
	Digest     string      `json:"digest"`
	Status     Status      `json:"status"`

	Box *gridfile.Box `json:"box,omitempty"` // only on the plane

	*chance.Values // only with chance

	Period    int64  `json:"period,omitempty"`
	SettledAt *int64 `json:"settled_at,omitempty"`
	// Bound says that the torus may have settled before SettledAt.
	Bound bool `json:"settled_at_is_bound,omitempty"`

	StepSeconds float64 `json:"step_seconds"`
	Workers     int     `json:"workers"`
	Kernel      string  `json:"kernel"`
	Halo        int     `json:"halo"`
	Ranks       int     `json:"ranks"`

	Dir string `json:"dir,omitempty"`
	Out string `json:"out,omitempty"` // set if it was written

	Rate      float64 `json:"-"` // cell updates a second; 0 on the plane, and after a jump
	Unsettled bool    `json:"-"` // stability was sought, and the limit came first
}
