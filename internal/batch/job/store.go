package job

import (
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/store/rundir"
)

// retryInterval is the longest wait after a snapshot has failed.
const retryInterval = time.Minute

// errRowsBehind marks a save that was not made because the statistics failed.
var errRowsBehind = errors.New("the statistics are behind")

// A store keeps what a later command resumes from: the settings, the
// snapshots, and the statistics and frames up to each snapshot.
type store struct {
	env        Env
	plan       rundir.Plan
	start      start
	world      world
	statistics *statistics
	recorder   *frameRecorder
	clock      *clock

	folder     *rundir.Folder // nil until a run without --dir first saves
	madeFolder bool
	saved      int64  // the generation of the newest snapshot, or noGeneration
	statsEnd   *int64 // for [rundir.Settings]

	goneErr error // set if the run's own folder went away, so that folder is a new one

	// Each failure is reported once, until it passes.
	saveErr      error
	pruneFailing bool
}

// newStore stores the settings, if the run has a folder.
func newStore(env Env, plan rundir.Plan, start start, folder *rundir.Folder, statistics *statistics, recorder *frameRecorder, clock *clock) (*store, error) {
	s := &store{env: env, plan: plan, start: start, world: start.world, statistics: statistics, recorder: recorder, clock: clock, folder: folder, saved: noGeneration}
	if start.saved {
		s.saved = start.generation
	}
	if folder == nil {
		return s, nil
	}
	if start.verdict != nil && statistics.isFile() && statistics.continued {
		s.statsEnd = folder.Settings().StatsEnd // no row will be added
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
	settings := rundir.Settings{
		Origin: s.start.origin.Origin, Plan: s.plan, Saved: s.saved != noGeneration, Verdict: verdict,
		StatsEnd: s.statsEnd, StatsShared: s.statistics.shared(),
	}
	stored := s.folder.Settings()
	if stored != nil {
		settings.Input, settings.Pasted = stored.Input, stored.Pasted
	} else if input := s.start.origin.input; input != nil {
		settings.Input, settings.Pasted = input.Files()
	}
	if s.plan.Out != "" && s.env.dest(s.plan.Out).IsStream() {
		settings.Plan.Out, settings.Plan.Format = "", ""
	}
	if !s.recorder.isFile() {
		settings.Plan.Frames = rundir.Frames{}
	}
	if s.statistics != nil && !s.statistics.isFile() {
		settings.Plan.Stats = ""
		if stored != nil && stored.Plan.Stats != "" {
			settings.Plan.Stats, settings.StatsEnd, settings.StatsShared = stored.Plan.Stats, new(stored.LastStatsRow()), stored.StatsShared
		}
	}
	return s.folder.Store(settings)
}

// endStatistics writes the last row. If that is short of the target, the
// settings say so: any later rows will then be another folder's.
func (s *store) endStatistics(end ending) error {
	err := s.statistics.end(s.world, end.status())
	if err == nil && s.folder != nil && s.saved == s.world.Generation() && s.saved < s.plan.Target() {
		if s.statistics.isFile() {
			s.statsEnd = new(s.saved)
		}
		_ = s.writeSettings(end.exactVerdict()) // without it the folder is as a crash would leave it
	}
	return err
}

// needsInput reports whether resume would have nothing to start from.
func (s *store) needsInput() bool {
	return s.folder != nil && s.saved == noGeneration && s.start.origin.Soup == nil
}

// saveOnTheWay saves a run that goes on, and returns the wait until the next.
func (s *store) saveOnTheWay() time.Duration {
	if err := s.save(); err != nil {
		if s.saveErr == nil {
			s.env.Line.Notef("warning: no snapshot of generation %d: %v; the run goes on, and will say when one succeeds", s.world.Generation(), err)
		}
		s.saveErr = err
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
func (s *store) save() error {
	if s.saved == s.world.Generation() {
		return nil
	}
	began, before := time.Now(), s.env.heartbeat.Begin(rundir.Saving)
	defer s.env.heartbeat.Begin(before)
	if err := s.recorder.sync(); err != nil {
		return err
	}
	if err := s.statistics.sync(); err != nil {
		return exit.Mark(errRowsBehind, err)
	}
	if err := s.ensureFolder(); err != nil {
		return err
	}
	if err := s.folder.Save(s.world); err != nil {
		return err
	}
	s.saved = s.world.Generation()
	s.clock.observe(time.Since(began))
	if s.saveErr != nil {
		s.saveErr = nil
		s.env.Line.Notef("snapshots work again: generation %d is saved", s.saved)
	}
	return nil
}

// saveLast leaves the present generation as the folder's newest. The verdict
// is stored before anything is removed, so a crash in between costs nothing.
func (s *store) saveLast(end ending) error {
	if end.isFinal(s.plan) {
		s.plan.Frames.End = new(s.world.Generation())
	}
	err := s.save()
	if err != nil && s.abandonFolderIfGone() {
		err = s.save()
	}
	if errors.Is(err, errRowsBehind) && s.ensureFolder() == nil {
		if path, aheadErr := s.folder.SaveAhead(s.world); aheadErr == nil {
			return fmt.Errorf("%w; generation %d is saved in %s, ahead of its rows. To compute them again, run %s; to go on without them, add --stats off",
				err, s.world.Generation(), path, resumeCommand(s.folder.Dir()))
		}
	}
	if err == nil {
		err = s.writeSettings(end.exactVerdict())
	}
	if err == nil && end.status() == Stable {
		err = s.folder.RemoveAfter(end.verdict.Generation)
	}
	if err != nil {
		return fmt.Errorf("generation %d was not saved: %w", s.world.Generation(), err)
	}
	if end.status() == Stable {
		s.folder.RemoveAhead(math.MaxInt64)
	} else {
		s.folder.RemoveAhead(s.saved)
	}
	if end.status() == Stopped && s.plan.UntilStable && s.start.origin.Soup == nil {
		s.prune(s.oldestSnapshot()) // resume has no other way back to before the cycle
	} else {
		s.prune()
	}
	return nil
}

// abandonFolderIfGone has the next save make a new folder, if the run's own was moved or removed.
func (s *store) abandonFolderIfGone() bool {
	if s.folder == nil {
		return false
	}
	if _, err := rundir.ReadSettings(s.env.FS, s.folder.Dir()); !comm.Any(s.env.Comm, errors.Is(err, rundir.ErrNoRun)) {
		return false
	}
	s.goneErr = fmt.Errorf("the folder %s was moved or removed during the run", s.folder.Dir())
	// Frames that went with the folder must not cost the result too.
	if err := s.recorder.sync(); err != nil {
		s.goneErr, s.recorder = errors.Join(s.goneErr, err), nil
	}
	s.close()
	s.folder, s.madeFolder, s.saved, s.saveErr = nil, false, noGeneration, nil
	return true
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
	s.env.publish(s.folder)
	s.env.Line.Notef("saving the run in the new folder %s", s.folder.Dir())
	return nil
}

func (s *store) oldestSnapshot() int64 {
	if snapshots, err := s.folder.Snapshots(); err == nil && len(snapshots) > 0 {
		return snapshots[0].Generation
	}
	return noGeneration
}

func (s *store) prune(spared ...int64) {
	err := s.folder.Prune(spared...)
	if err != nil && !s.pruneFailing {
		s.env.Line.Notef("warning: old snapshots were not removed: %v", err)
	}
	s.pruneFailing = err != nil
}
