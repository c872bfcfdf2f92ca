package job

import (
	"errors"
	"io/fs"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/base/progress"
	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/store/gridfile"
	"github.com/lifebatch/lifebatch/internal/store/rundir"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
)

// noGeneration stands for a generation that there is not, such as that of a first snapshot yet to come.
const noGeneration = -1

// A start is where this command takes the run over.
type start struct {
	origin     *origin
	world      world
	generation int64 // of the world, before this command steps it
	saved      bool  // the world came from one of the folder's snapshots

	// These are set only with --until-stable.
	verdict    *rundir.Verdict // an earlier command's, if it answers this one
	unsearched bool            // the command before this one did not look for a cycle
}

// openFolder locks the request's folder. It returns nil if there is none.
func openFolder(env Env, request Request) (*rundir.Folder, error) {
	if request.Start == nil {
		if err := comm.OnFirstRank(env.Comm, func() error { return checkResumable(env.FS, request.Dir) }); err != nil {
			return nil, err
		}
	}
	if request.Dir == "" {
		return nil, nil
	}
	return rundir.Open(env.FS, request.Dir, env.Comm, env.Line.Notef)
}

// checkResumable keeps resume from making a folder, or a lock in one that is not a run's.
func checkResumable(fsys vfs.FS, dir string) error {
	switch info, err := fsys.Stat(dir); {
	case errors.Is(err, fs.ErrNotExist):
		return exit.Inputf("there is no folder %q to resume", dir)
	case err != nil:
		return exit.Unusable(err)
	case !info.IsDir():
		return withWayOut(exit.Inputf("%s is a file, and resume takes a run's folder", dir), "go on from a file with: lifebatch run "+quote(dir), "load the file, and call Run or RunPlane")
	}
	_, err := rundir.ReadSettings(fsys, dir)
	if errors.Is(err, rundir.ErrNoRun) {
		return withWayOut(err, "repeat the original run command, or give a snapshot to run", "call Run or RunPlane with the first generation")
	}
	return err
}

// loadStart loads the newest good snapshot, or else the origin.
func loadStart(env Env, request Request, input *gridfile.Input, plan rundir.Plan, folder *rundir.Folder) (start, error) {
	origin, world, err := openOrigin(env, request.Start, input, plan, folder)
	if err == nil && request.NoStats && folder.Settings() != nil {
		err = folder.AdoptAhead(plan.Target())
	}
	if err != nil {
		return start{}, err
	}
	stored := folder.Settings()
	s := start{origin: origin, world: world}
	if stored != nil && isStableWithin(plan, stored.Verdict) && folder.Restore(stored.Verdict.Generation, world) == nil {
		s.saved, s.verdict = true, stored.Verdict
	} else if s.saved, err = loadNewest(env, plan, folder, origin, world); err != nil {
		return start{}, err
	}
	s.generation = world.Generation()
	if stored != nil && plan.UntilStable {
		s.unsearched = !stored.Plan.UntilStable
		if v := stored.Verdict; v != nil && *v == (rundir.Verdict{Generation: s.generation}) && s.generation == plan.Target() {
			s.verdict = v // an earlier command reached the same limit, and found no cycle
		}
	}
	return s, nil
}

// isStableWithin reports whether a stored verdict is a cycle that the plan would find.
func isStableWithin(plan rundir.Plan, v *rundir.Verdict) bool {
	return plan.UntilStable && v != nil && v.Period > 0 && plan.Target()-v.Generation >= v.Period
}

// loadNewest fills the world that openOrigin returned, and reports whether it
// found a snapshot to do so.
func loadNewest(env Env, plan rundir.Plan, folder *rundir.Folder, origin *origin, w world) (saved bool, err error) {
	isNew := folder.Settings() == nil
	holdsOrigin := origin.input != nil || origin.given || isNew
	if folder != nil {
		snapshot, err := folder.Recover(origin.Origin, func(s rundir.Snapshot) error {
			if err := checkTarget(plan, s.Generation); err != nil {
				return err
			}
			holdsOrigin = false
			return w.Restore(env.FS, s.Path)
		})
		if err != nil || snapshot.Path != "" {
			return err == nil, err
		}
	}
	switch {
	case !holdsOrigin && !origin.canLoad():
		return false, withWayOut(exit.Inputf("the run in %s ended before it had saved its input", folder.Dir()),
			"repeat the original run command", "call Run or RunPlane with the first generation")
	case !isNew:
		env.Line.Notef("the run in %s has no snapshot yet; starting it from generation %d", folder.Dir(), origin.Generation)
	}
	if holdsOrigin {
		return false, nil
	}
	return false, w.loadOrigin()
}

// checkStart makes the checks that need the loaded world.
func checkStart(s start, plan rundir.Plan, outputs outputs, folder *rundir.Folder) error {
	if err := checkPlan(plan, s.generation); err != nil {
		return err
	}
	if err := outputs.check(s); err != nil || folder == nil {
		return err
	}
	folder.Tidy()
	if s.isDone(plan) {
		return nil
	}
	return folder.CheckWritable()
}

// isDone reports whether the command has no generation to step.
func (s start) isDone(plan rundir.Plan) bool {
	return s.verdict != nil || s.generation == plan.Target()
}

// announce tells the user how the run stands.
func (s start) announce(line *progress.Line, plan rundir.Plan, folder *rundir.Folder) {
	if until := s.origin.PlaneUntil; until != nil && !s.origin.IsPlane() && plan.Target() > *until {
		line.Notef("warning: this torus acts as the infinite plane only until generation %d; after that the pattern may wrap round its edges", *until)
	}
	switch {
	case !s.saved:
	case s.verdict != nil || s.isDone(plan) && !plan.UntilStable:
		line.Remarkf("the run in %s is already at generation %d; nothing is left to do", folder.Dir(), s.generation)
	default:
		line.Remarkf("resuming the run in %s from generation %d", folder.Dir(), s.generation)
	}
}
