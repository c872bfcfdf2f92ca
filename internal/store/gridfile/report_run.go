package gridfile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/store/golly"
	"github.com/lifebatch/lifebatch/internal/store/rundir"
	"github.com/lifebatch/lifebatch/internal/store/snapfile"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
)

// A RunReport is what a run's folder adds to the [Report] on its newest good snapshot.
type RunReport struct {
	LiveReport

	Start      string           `json:"start,omitempty"` // the soup or the file, in words
	PlaneUntil *int64           `json:"plane_until,omitempty"`
	To         *int64           `json:"to,omitempty"`
	SettledAt  *int64           `json:"settled_at,omitempty"`
	Period     int64            `json:"period,omitempty"`
	Snapshots  []SnapshotReport `json:"snapshots"`           // the oldest first
	SetAside   []string         `json:"set_aside,omitempty"` // files that a run found damaged
}

// A SnapshotReport has either a population or an error.
type SnapshotReport struct {
	File       string       `json:"file"`
	Generation int64        `json:"generation"`
	Population *plane.Count `json:"population,omitempty"`
	Error      string       `json:"error,omitempty"`
}

func (in *Input) examineRun(verify bool) (*Report, error) {
	// Observing takes time, so it comes first, and the rest is fresh.
	live := in.observeRun()
	header, newest, err := in.snapshotHeader(verify)
	if errors.Is(err, rundir.ErrNoSnapshot) || errors.Is(err, rundir.ErrNoRun) && live.Running {
		return in.examineUnsavedRun(live, verify, err)
	} else if err != nil {
		return nil, err
	}
	report, err := in.snapshotReport(header, newest, verify)
	if err != nil {
		return nil, err
	}
	report.Run = &RunReport{LiveReport: live}
	if age, err := rundir.Age(in.source.FS, newest, live.Running); err == nil {
		report.Run.SnapshotAge = new(age.Round(time.Millisecond).Seconds())
	}
	settingsErr := report.addSettings(in.source.FS, in.source.Path)
	if settingsErr != nil && !verify {
		in.source.notef("%v", settingsErr)
	}
	snapshotsErr := report.Run.addSnapshots(in.source.FS, in.source.Path, func(file string) (snapfile.Header, error) {
		if file == newest {
			return header, nil
		}
		return in.readHeader(file, verify)
	})
	if err := cmp.Or(snapshotsErr, settingsErr); err != nil && verify {
		report.Verified = false
		return report, fmt.Errorf("%s fails the check: %w", in.name(), err)
	}
	return report, nil
}

func (report *Report) addSettings(fsys vfs.FS, dir string) error {
	settings, err := rundir.ReadSettings(fsys, dir)
	if errors.Is(err, rundir.ErrNoRun) {
		return nil // snapshots are of use without settings
	} else if err != nil {
		return err
	}
	if settings.Origin.IsPlaneAt(report.Generation) {
		report.Topology = golly.Plane
	}
	r := report.Run
	r.Start, r.PlaneUntil, r.To = settings.Start(), settings.Origin.PlaneUntil, settings.Plan.To
	if verdict := settings.Verdict; verdict != nil && verdict.Period > 0 {
		r.SettledAt, r.Period = &verdict.Generation, verdict.Period
	}
	return nil
}

// addSnapshots lists them all, and returns the first fault.
func (r *RunReport) addSnapshots(fsys vfs.FS, dir string, read func(file string) (snapfile.Header, error)) error {
	listing, fault := rundir.List(fsys, dir)
	for _, snapshot := range listing.Snapshots {
		entry := SnapshotReport{File: snapshot.Path, Generation: snapshot.Generation}
		switch header, err := read(snapshot.Path); {
		case errors.Is(err, fs.ErrNotExist):
			continue // pruned by a run that is under way
		case err != nil:
			entry.Error, fault = err.Error(), cmp.Or(fault, err)
		default:
			entry.Population = new(populationOf(header))
		}
		r.Snapshots = append(r.Snapshots, entry)
	}
	for _, snapshot := range listing.SetAside {
		r.SetAside = append(r.SetAside, snapshot.Path)
	}
	return fault
}
