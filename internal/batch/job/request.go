// Package job is the batch run: it takes a torus from a file, a soup or a
// run's folder to its target, and keeps the work safe on the way.
//
// On several ranks every rank runs the same job. Each decision that could
// differ between them, because it rests on a clock, a signal or a file, is
// agreed before anyone acts on it.
package job

import (
	"cmp"
	"io"
	"time"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/base/progress"
	"github.com/lifebatch/lifebatch/internal/batch/stats"
	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/store/gridfile"
	"github.com/lifebatch/lifebatch/internal/store/rundir"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
	"github.com/lifebatch/lifebatch/snapshot/pattern"
	"github.com/lifebatch/lifebatch/worker"
)

const (
	defaultSnapshotInterval = 10 * time.Minute
	defaultKeep             = 3
)

// A Request is one command. A field left zero takes the folder's stored
// value, or else its default.
type Request struct {
	Dir   string
	Start *Start // nil resumes the run in Dir

	To          *int64
	UntilStable *bool
	MaxTime     time.Duration

	SnapshotInterval time.Duration
	SnapshotEvery    int64
	Keep             int64

	Out    string
	Format pattern.Format
	Force  bool

	Stats   string
	Spacing stats.Spacing

	Engine worker.Options // of which Workers, Kernel and Halo are used
	Dense  *bool
}

// A Start is what a run begins with: a soup, or else Source's file.
type Start struct {
	Source gridfile.Source
	Soup   *rundir.Soup
}

// An Env is the world that a job works in.
type Env struct {
	FS     vfs.FS
	Comm   comm.Comm
	Stdout io.Writer
	Line   *progress.Line
}

// plan lays the request over the stored settings, if there are any.
//
// A run command states its goal in full. But it inherits how the folder is
// kept, since forgetting --keep or --stats must not cost snapshots or rows.
func (r Request) plan(stored *rundir.Settings) (rundir.Plan, error) {
	var p rundir.Plan
	if stored != nil {
		p = stored.Plan
	}
	if r.Start != nil {
		p.To, p.UntilStable, p.Dense, p.Out, p.Format = nil, false, false, "", ""
	}
	p.To = cmp.Or(r.To, p.To)
	p.UntilStable = *cmp.Or(r.UntilStable, &p.UntilStable)
	p.Dense = *cmp.Or(r.Dense, &p.Dense)
	p.SnapshotInterval = cmp.Or(r.SnapshotInterval, p.SnapshotInterval, defaultSnapshotInterval)
	p.SnapshotEvery = cmp.Or(r.SnapshotEvery, p.SnapshotEvery)
	p.Keep = cmp.Or(r.Keep, p.Keep, defaultKeep)
	if r.Out != "" {
		p.Out, p.Format = r.Out, ""
	}
	p.Format = cmp.Or(string(r.Format), p.Format)
	p.Stats = cmp.Or(r.Stats, p.Stats)
	if r.Spacing != (stats.Spacing{}) {
		p.StatsEvery, p.StatsPerDecade = r.Spacing.Every, r.Spacing.PerDecade
	}

	switch {
	case r.Format != "" && p.Out == "":
		return p, exit.Inputf("--format needs -o, which may be - for standard output")
	case r.Spacing != (stats.Spacing{}) && p.Stats == "":
		return p, exit.Inputf("--stats-every needs --stats, the file to write")
	}
	return p, nil
}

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
