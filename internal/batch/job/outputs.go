package job

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/store/atomicfile"
	"github.com/lifebatch/lifebatch/internal/store/gridfile"
	"github.com/lifebatch/lifebatch/internal/store/rundir"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
	"github.com/lifebatch/lifebatch/snapshot/pattern"
)

// outputs are where a run's results go, apart from its folder.
type outputs struct {
	env  Env
	plan rundir.Plan
	grid *gridfile.Output // nil without -o
}

// newOutputs finds out before the run whether its results can be written.
func newOutputs(env Env, request Request, plan rundir.Plan, folder *rundir.Folder) (outputs, error) {
	o := outputs{env: env, plan: plan}
	var input string
	if request.Start != nil {
		input = request.Start.Source.Path
	}
	err := comm.OnFirstRank(env.Comm, func() error { return o.checkNames(folder, input) })
	if err == nil && plan.Out != "" {
		o.grid, err = gridfile.NewOutput(gridfile.Target{
			Path: plan.Out, Format: pattern.Format(plan.Format), Stdout: env.Stdout, Input: input, Comm: env.Comm, FS: env.FS,
			Force: request.Force || request.Out == "", // a stored output was accepted before
		})
	}
	return o, err
}

// checkNames refuses outputs that would overwrite something that the run needs.
func (o outputs) checkNames(folder *rundir.Folder, input string) error {
	fsys, out, stats := o.env.FS, o.plan.Out, o.plan.Stats
	for _, path := range []string{out, stats} {
		if folder != nil && rundir.Reserves(fsys, folder.Dir(), path) {
			return exit.Inputf("the run needs the name %s for itself; choose another", path)
		}
	}
	switch {
	case stats == "":
		return nil
	case out != "" && vfs.SameFile(fsys, out, stats) && (out == gridfile.Standard || !isStream(fsys, out)):
		return exit.Inputf("-o and --stats both name %s; choose two files", out)
	case !isStream(fsys, stats):
		return cmp.Or(gridfile.CheckNotInput(stats, input), atomicfile.Check(fsys, stats))
	case o.plan.UntilStable:
		return exit.Inputf("--until-stable takes back the rows after the torus settled, so --stats needs a file, not %s", stats)
	}
	return nil
}

// check makes the checks that need the loaded torus.
func (o outputs) check(s start) error {
	err := comm.OnFirstRank(o.env.Comm, func() error {
		return cmp.Or(gridfile.CheckNotInput(o.plan.Out, s.origin.file), gridfile.CheckNotInput(o.plan.Stats, s.origin.file))
	})
	if err != nil || o.grid == nil {
		return err
	}
	return o.grid.Check(s.torus)
}

// relocateOutputs moves a stored output into the run's folder if its own folder
// has gone, as when the run was copied to another machine. It takes no name
// that is in use.
func relocateOutputs(env Env, request Request, plan rundir.Plan, folder *rundir.Folder) rundir.Plan {
	relocate := func(path, flag string) string {
		inside := filepath.Join(folder.Dir(), filepath.Base(path))
		_, errOwn := env.FS.Stat(filepath.Dir(path))
		_, errInside := env.FS.Stat(inside)
		if comm.Any(env.Comm, !errors.Is(errOwn, fs.ErrNotExist) || !errors.Is(errInside, fs.ErrNotExist)) {
			return path
		}
		env.Line.Notef("warning: the folder of %s has gone, so %s now writes %s", path, flag, inside)
		return inside
	}
	if request.Out == "" && plan.Out != "" {
		plan.Out = relocate(plan.Out, "-o")
	}
	if request.Stats == "" && plan.Stats != "" {
		plan.Stats = relocate(plan.Stats, "--stats")
	}
	return plan
}

func isStream(fsys vfs.FS, path string) bool {
	if path == "" || path == gridfile.Standard {
		return path != ""
	}
	info, err := fsys.Stat(path)
	return err == nil && atomicfile.IsStream(info)
}
