package gridfile

import (
	"cmp"
	"context"
	"errors"

	"github.com/lifebatch/lifebatch/internal/grid/edge"
	"github.com/lifebatch/lifebatch/internal/grid/frame"
	"github.com/lifebatch/lifebatch/internal/store/rundir"
)

// A LiveReport is the part of a [RunReport] that changes from moment to moment.
type LiveReport struct {
	Running bool `json:"running"`
	Silent  bool `json:"-"` // the last run did not end in order

	// These are set only while it runs, and the last two only once it has started.
	Host       string          `json:"host,omitempty"`
	PID        int             `json:"pid,omitempty"`
	Activity   rundir.Activity `json:"-"`
	Generation *int64          `json:"generation,omitempty"`
	Rate       *float64        `json:"rate,omitempty"` // generations a second

	SnapshotAge *float64 `json:"snapshot_age_seconds,omitempty"`
	DiskBytes   int64    `json:"disk_bytes"`
}

func (in *Input) observeRun() LiveReport {
	fsys, dir := in.source.FS, in.source.Path
	status, err := rundir.Observe(context.Background(), fsys, dir)
	live := LiveReport{Running: err == nil, Silent: errors.Is(err, rundir.ErrSilent), DiskBytes: rundir.DiskUsed(fsys, dir)}
	switch {
	case live.Running:
		live.Host, live.PID, live.Activity = status.Host, status.PID, status.Activity
		if status.Generation != nil {
			live.Generation, live.Rate = status.Generation, &status.Rate
		}
	case !live.Silent && !errors.Is(err, rundir.ErrNotRunning):
		in.source.notef("warning: %v", err)
	}
	return live
}

// examineUnsavedRun describes the first generation, from the settings. A run that has yet
// to store those gets a report with nothing but [Report.Run]. Since there is nothing to
// verify, asking for that gives the error too.
func (in *Input) examineUnsavedRun(live LiveReport, verify bool, noSnapshot error) (*Report, error) {
	fsys, dir := in.source.FS, in.source.Path
	report := &Report{Run: &RunReport{LiveReport: live, Snapshots: []SnapshotReport{}}}
	if settings, err := rundir.ReadSettings(fsys, dir); err == nil {
		report.addOrigin(settings.Origin)
	}
	if err := report.addSettings(fsys, dir); err != nil {
		return nil, err
	} else if verify {
		return report, noSnapshot
	}
	return report, nil
}

func (report *Report) addOrigin(o rundir.Origin) {
	report.Format, report.Rule, report.Generation, report.Population = Snapshot, o.Rule, o.Generation, o.Population
	report.Width, report.Height, report.Torus = o.Width, o.Height, !o.IsPlane()
	report.Topology = cmp.Or(o.Topology, edge.Plain.Suffix(o.Width, o.Height))
	if o.IsPlane() {
		within := frame.Round(o.Framing.Box, o.Framing.Box)
		report.Width, report.Height, report.Box = int(within.Width), int(within.Height), new(Box(o.Framing.Box))
	}
	report.Density = o.Population.Float64() / max(float64(report.Width)*float64(report.Height), 1)
}
