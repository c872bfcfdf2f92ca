package job

import (
	"errors"
	"io/fs"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/store/rundir"
	"github.com/lifebatch/lifebatch/internal/store/snapfile"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
)

// Beyond these, a request is surely a slip of the keyboard.
const (
	mostRows      = 10_000_000_000
	mostSnapshots = 10_000_000
)

// prepare gets ready to step. All that can refuse the request comes before
// anything is stored, and the quick checks before the slow ones.
func (j *job) prepare() (err error) {
	if err := j.openFolder(); err != nil {
		return err
	}
	if j.plan, err = j.request.plan(j.stored()); err != nil {
		return err
	}
	for _, step := range []func() error{j.checkOutputs, j.findOrigin, j.load, j.checkPlan, j.begin} {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

func (j *job) openFolder() (err error) {
	dir := j.request.Dir
	if j.request.Start == nil {
		err = comm.OnFirstRank(j.Comm, func() error { return checkResumable(j.FS, dir) })
	}
	if err == nil && dir != "" {
		j.folder, err = rundir.Open(j.FS, dir, j.Comm, j.Line.Notef)
	}
	return err
}

// checkResumable keeps resume from making a folder, or a lock in a strange one.
func checkResumable(fsys vfs.FS, dir string) error {
	switch info, err := fsys.Stat(dir); {
	case errors.Is(err, fs.ErrNotExist):
		return exit.Inputf("there is no folder %q to resume", dir)
	case err != nil:
		return exit.Unusable(err)
	case !info.IsDir():
		return exit.Inputf("%s is a file, and resume takes a run's folder; go on from a file with: lifebatch run %s", dir, quote(dir))
	}
	_, err := rundir.ReadSettings(fsys, dir)
	if errors.Is(err, rundir.ErrNoRun) {
		return exit.Inputf("%w; repeat the original run command, or give a snapshot to run", err)
	}
	return err
}

// stored returns the folder's settings, if there are any.
func (j *job) stored() *rundir.Settings {
	if j.folder == nil {
		return nil
	}
	return j.folder.Settings()
}

// load brings the torus to the newest good snapshot, or else to the origin.
func (j *job) load() error {
	if stored := j.stored(); stored != nil && j.restoreStable(stored.Verdict) {
		return nil
	}
	holdsOrigin := j.input != nil || j.stored() == nil
	if j.folder != nil {
		snapshot, err := j.folder.Recover(j.origin, func(s rundir.Snapshot) error {
			if err := j.checkTarget(s.Generation); err != nil {
				return err
			}
			holdsOrigin = false
			return snapfile.Restore(j.FS, s.Path, j.torus)
		})
		if err != nil {
			return err
		}
		if snapshot.Path != "" {
			j.saved = snapshot.Generation
			return nil
		}
	}
	switch {
	case !j.hasOrigin():
		return exit.Inputf("the run in %s ended before it had saved its input; repeat the original run command", j.folder.Dir())
	case j.stored() != nil:
		j.Line.Notef("the run in %s has no snapshot yet; starting it from generation %d", j.folder.Dir(), j.origin.Generation)
	}
	if holdsOrigin {
		return nil
	}
	return j.loadOrigin(j.torus)
}

func (j *job) checkTarget(generation int64) error {
	if j.target() < generation {
		return exit.Inputf("--to %d is before the current generation, %d; --to is the generation to reach, not a number of steps", j.target(), generation)
	}
	return nil
}

// checkPlan refuses a plan that makes no sense for the torus that was loaded.
func (j *job) checkPlan() error {
	j.from = j.torus.Generation()
	if err := j.checkTarget(j.from); err != nil {
		return err
	}
	if p := j.plan; p.To != nil && !p.UntilStable {
		span := *p.To - j.from
		if rows := span / max(p.StatsEvery, 1); p.Stats != "" && p.StatsPerDecade == 0 && rows > mostRows {
			return exit.Inputf("--stats would write %d rows; give a larger --stats-every, or --stats-every log", rows)
		}
		if p.Keep == rundir.KeepAll && p.SnapshotEvery > 0 && span/p.SnapshotEvery > mostSnapshots {
			return exit.Inputf("--keep all would keep %d snapshots; give a larger --snapshot-every", span/p.SnapshotEvery)
		}
	}
	if j.output != nil {
		return j.output.Check(j.torus)
	}
	return nil
}

// begin starts the pool and the statistics, and stores the settings.
func (j *job) begin() error {
	limitGarbage(j.bandBytes())
	j.clock.expect(j.bandBytes(), j.output != nil)
	if j.plan.Stats != "" {
		j.census = newCensus(j.plan, j.stop)
	}
	if err := j.startPool(j.census, j.rewindTo(j.from)); err != nil {
		return err
	}
	if j.folder != nil {
		j.folder.Tidy(j.plan.Out, j.plan.Stats)
	}
	if j.folder != nil && j.from < j.target() && j.verdict == nil {
		if err := j.folder.CheckWritable(); err != nil {
			return err
		}
	}
	if err := j.openStats(); err != nil {
		return err
	}
	if until := j.origin.PlaneUntil; until != nil && j.target() > *until {
		j.Line.Notef("warning: this torus acts as the infinite plane only until generation %d; after that the pattern may wrap round its edges", *until)
	}
	if j.folder == nil {
		return nil
	}

	if stored := j.stored(); stored != nil && j.plan.UntilStable {
		j.unwatched = !stored.Plan.UntilStable
		if v := stored.Verdict; v != nil && *v == (rundir.Verdict{Generation: j.from}) && j.from == j.target() {
			j.verdict = v
		}
	}
	switch {
	case j.saved == noSnapshot:
	case j.verdict != nil || j.from == j.target() && !j.plan.UntilStable:
		j.Line.Notef("the run in %s is already at generation %d; nothing is left to do", j.folder.Dir(), j.from)
	default:
		j.Line.Notef("resuming the run in %s from generation %d", j.folder.Dir(), j.from)
	}
	return j.store()
}

// store writes the settings. Streams are left out: a later leg has its own.
func (j *job) store() error {
	settings := rundir.Settings{Origin: j.origin, Plan: j.plan, Saved: j.saved != noSnapshot}
	if !j.bound {
		settings.Verdict = j.verdict
	}
	if j.isStream(j.plan.Out) {
		settings.Plan.Out, settings.Plan.Format = "", ""
	}
	if j.isStream(j.plan.Stats) {
		settings.Plan.Stats = ""
		if stored := j.stored(); stored != nil {
			settings.Plan.Stats = stored.Plan.Stats
		}
	}
	return j.folder.Store(settings)
}
