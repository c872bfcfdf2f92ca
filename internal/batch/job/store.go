package job

import (
	"time"

	"github.com/lifebatch/lifebatch/internal/store/rundir"
	"github.com/lifebatch/lifebatch/tile"
)

// retryInterval is the longest wait after a snapshot has failed.
const retryInterval = time.Minute

// A store keeps what a later command resumes from: the settings, the
// snapshots, and the statistics up to each snapshot.
type store struct {
	env        Env
	plan       rundir.Plan
	start      start
	statistics *statistics
	clock      *clock

	folder     *rundir.Folder // nil until a run without --dir first saves
	madeFolder bool
	saved      int64 // the generation of the newest snapshot, or noSnapshot
}

// newStore stores the settings, if the run has a folder.
func newStore(env Env, plan rundir.Plan, start start, folder *rundir.Folder, statistics *statistics, clock *clock) (*store, error) {
	s := &store{env: env, plan: plan, start: start, statistics: statistics, clock: clock, folder: folder, saved: noSnapshot}
	if start.saved {
		s.saved = start.generation
	}
	if folder == nil {
		return s, nil
	}
	return s, s.writeSettings(start.verdict)
}

func (s *store) close() {
	if s.madeFolder {
		s.folder.Close()
	}
}

// writeSettings leaves out streams, since a later command has its own.
func (s *store) writeSettings(verdict *rundir.Verdict) error {
	settings := rundir.Settings{Origin: s.start.origin.Origin, Plan: s.plan, Saved: s.saved != noSnapshot, Verdict: verdict}
	if isStream(s.env.FS, s.plan.Out) {
		settings.Plan.Out, settings.Plan.Format = "", ""
	}
	if isStream(s.env.FS, s.plan.Stats) {
		settings.Plan.Stats = ""
		if stored := s.folder.Settings(); stored != nil {
			settings.Plan.Stats = stored.Plan.Stats
		}
	}
	return s.folder.Store(settings)
}

// needsInput reports whether resume would have nothing to start from.
func (s *store) needsInput() bool {
	return s.folder != nil && s.saved == noSnapshot && s.start.origin.Soup == nil
}

// checkpoint saves a run that goes on, and returns the wait until the next.
func (s *store) checkpoint(t *tile.Torus) time.Duration {
	if err := s.save(t); err != nil {
		s.env.Line.Notef("warning: no snapshot of generation %d: %v; the run goes on, and will try again", t.Generation(), err)
		return min(s.plan.SnapshotInterval, retryInterval)
	}
	from, origin := s.start.generation, s.start.origin
	if s.plan.UntilStable && (from != origin.Generation || origin.Soup == nil) {
		s.prune(from, s.oldestSnapshot()) // the search for the cycle's start may go back to them
	} else {
		s.prune()
	}
	return s.plan.SnapshotInterval
}

// save makes a snapshot of the present generation, and a folder if need be.
func (s *store) save(t *tile.Torus) error {
	if s.saved == t.Generation() {
		return nil
	}
	began := time.Now()
	if err := s.statistics.sync(); err != nil {
		return err
	}
	if err := s.ensureFolder(); err != nil {
		return err
	}
	if err := s.folder.Save(t); err != nil {
		return err
	}
	s.saved = t.Generation()
	s.clock.observe(time.Since(began))
	return nil
}

// saveLast leaves the present generation as the folder's newest. The verdict
// is stored before anything is removed, so a crash in between costs nothing.
func (s *store) saveLast(t *tile.Torus, end ending) error {
	if err := s.save(t); err != nil {
		return err
	}
	if err := s.writeSettings(end.exactVerdict()); err != nil {
		return err
	}
	if end.status() == Stable {
		if err := s.folder.RemoveAfter(end.verdict.Generation); err != nil {
			return err
		}
	}
	if end.status() == Stopped && s.plan.UntilStable && s.start.origin.Soup == nil {
		s.prune(s.oldestSnapshot()) // resume has no other way back to before the cycle
	} else {
		s.prune()
	}
	return nil
}

func (s *store) ensureFolder() (err error) {
	if s.folder != nil {
		return nil
	}
	if s.folder, err = rundir.OpenNew(s.env.FS, s.env.Comm, s.env.Line.Notef); err != nil {
		return err
	}
	if err := s.writeSettings(nil); err != nil {
		s.folder.Close()
		s.folder = nil
		return err
	}
	s.madeFolder = true
	s.env.Line.Notef("saving the run in the new folder %s", s.folder.Dir())
	return nil
}

func (s *store) oldestSnapshot() int64 {
	if snapshots, err := s.folder.Snapshots(); err == nil && len(snapshots) > 0 {
		return snapshots[0].Generation
	}
	return noSnapshot
}

func (s *store) prune(spared ...int64) {
	if err := s.folder.Prune(spared...); err != nil {
		s.env.Line.Notef("warning: old snapshots were not removed: %v", err)
	}
}
