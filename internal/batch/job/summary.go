package job

// A Status is how a run ended.
type Status string

const (
	Done    Status = "done"
	Stable  Status = "stable"
	Stopped Status = "stopped"
)

// A Summary is a run's result. Scripts depend on its keys.
type Summary struct {
	Width      int     `json:"width"`
	Height     int     `json:"height"`
	Rule       string  `json:"rule"`
	Topology   string  `json:"topology"`
	Generation int64   `json:"generation"`
	Population int64   `json:"population"`
	Density    float64 `json:"density"`
	Digest     string  `json:"digest"`
	Status     Status  `json:"status"`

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

	Rate      float64 `json:"-"` // cell updates a second; 0 after a jump, which has none
	Unsettled bool    `json:"-"` // stability was sought, and the limit came first
}
