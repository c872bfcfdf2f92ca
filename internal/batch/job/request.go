package job

import (
	"cmp"
	"image"
	"time"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/batch/stats"
	"github.com/lifebatch/lifebatch/internal/store/gridfile"
	"github.com/lifebatch/lifebatch/internal/store/rundir"
	"github.com/lifebatch/lifebatch/snapshot/pattern"
	"github.com/lifebatch/lifebatch/worker"
)

const (
	defaultSnapshotInterval = 10 * time.Minute
	defaultKeep             = 3

	// A request that exceeds one of these is taken for a typing mistake.
	maxRows      = 10_000_000_000
	maxSnapshots = 10_000_000
)

// Off, as [Request.SnapshotEvery], drops the stored value.
const Off = -1

// A Request is one command. A field left zero takes the folder's stored
// value, or else its default.
type Request struct {
	Dir   string
	Start *Start // nil resumes the run in Dir

	To          *int64
	Steps       *int64 // in place of To: counted from the generation of Start
	UntilStable *bool
	MaxTime     time.Duration

	SnapshotInterval time.Duration
	SnapshotEvery    int64 // or Off
	Keep             int64

	SnapshotsPerDecade int // in place of SnapshotEvery

	Out    string
	Format pattern.Format // of Out, or else of Frames
	Force  bool

	Stats   string
	NoStats bool // drop the stored Stats
	Spacing stats.Spacing
	Columns *stats.Columns

	Frames      string
	NoFrames    bool // drop the stored Frames
	FramesEvery int64
	Region      image.Rectangle

	Engine worker.Options // of which Workers, Kernel, Halo and Memory are used
	Dense  *bool          // if set, Engine.Hashlife counts too
}

// A Start is what a run begins with: a soup, given cells, or else Source's file.
type Start struct {
	Source gridfile.Source
	Soup   *rundir.Soup
	Given  *gridfile.Grid // a Go program's cells; a torus is stepped in place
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
		p.To, p.UntilStable, p.Dense, p.Hashlife, p.Out, p.Format = nil, false, false, false, "", ""
	}
	p.To = cmp.Or(r.To, p.To)
	p.UntilStable = *cmp.Or(r.UntilStable, &p.UntilStable)
	if r.Dense != nil {
		p.Dense, p.Hashlife = *r.Dense, r.Engine.Hashlife
	}
	p.SnapshotInterval = cmp.Or(r.SnapshotInterval, p.SnapshotInterval, defaultSnapshotInterval)
	if r.SnapshotEvery != 0 || r.SnapshotsPerDecade != 0 {
		p.SnapshotEvery, p.SnapshotsPerDecade = max(r.SnapshotEvery, 0), r.SnapshotsPerDecade
	}
	p.Keep = cmp.Or(r.Keep, p.Keep, defaultKeep)
	if r.Out != "" {
		p.Out, p.Format, p.Force = r.Out, "", false
	}
	p.Force = p.Out != "" && (p.Force || r.Force)
	if !r.formatIsForFrames() {
		p.Format = cmp.Or(string(r.Format), p.Format)
	}
	if r.Stats != "" || r.NoStats {
		p.Stats = r.Stats
	}
	if r.Spacing != (stats.Spacing{}) {
		p.StatsEvery, p.StatsPerDecade = r.Spacing.Every, r.Spacing.PerDecade
	}
	if r.Columns != nil {
		p.StatsColumns = string(*r.Columns)
	} else if p.Stats == "" {
		p.StatsColumns = ""
	}

	switch {
	case p.StatsColumns != "" && p.Stats == "":
		return p, exit.Inputf("--stats-columns needs --stats, the file to write")
	case r.Format != "" && p.Out == "" && r.Frames == "":
		return p, exit.Inputf("--format needs -o, which may be - for standard output")
	case r.Spacing != (stats.Spacing{}) && p.Stats == "":
		return p, exit.Inputf("--stats-every needs --stats, the file to write")
	}
	var err error
	p.Frames, err = r.planFrames(p.Frames)
	return p, err
}

// checkTarget refuses a plan whose target is behind the given generation.
func checkTarget(plan rundir.Plan, generation int64) error {
	if plan.Target() < generation {
		return withWayOut(exit.Inputf("the target, %d, is before the current generation, %d", plan.Target(), generation),
			"--to is the generation to reach, not a number of steps; run --steps counts from the input's", "it is the generation to reach, not a number of steps")
	}
	return nil
}

// checkPlan refuses a plan that makes no sense from the given generation.
func checkPlan(p rundir.Plan, from int64) error {
	if err := checkTarget(p, from); err != nil || p.To == nil || p.UntilStable {
		return err
	}
	span := *p.To - from
	if rows := span / max(p.StatsEvery, 1); p.Stats != "" && p.StatsPerDecade == 0 && rows > maxRows {
		return exit.Inputf("--stats would write %d rows; give a larger --stats-every, or --stats-every log", rows)
	}
	if p.Keep == rundir.KeepAll && p.SnapshotEvery > 0 && span/p.SnapshotEvery > maxSnapshots {
		return withWayOut(exit.Inputf("the run would keep %d snapshots", span/p.SnapshotEvery),
			"give a larger --snapshot-every, or a number for --keep", "set a larger SnapshotEvery, or a number for Keep")
	}
	return nil
}
