package job

import (
	"errors"
	"io/fs"
	"path/filepath"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/store/gridfile"
	"github.com/lifebatch/lifebatch/internal/store/outfile"
	"github.com/lifebatch/lifebatch/internal/store/rundir"
	"github.com/lifebatch/lifebatch/snapshot/pattern"
)

// outputs are where a run's results go, apart from its folder.
type outputs struct {
	grid *gridfile.Output // nil without -o
}

// newOutputs finds out before the run whether its results can be written.
func newOutputs(env Env, request Request, plan rundir.Plan, folder *rundir.Folder) (o outputs, err error) {
	use := request.use(folder)
	if plan.Stats != "" {
		err = comm.OnFirstRank(env.Comm, func() error { return checkStatistics(env, plan, use) })
	}
	if err == nil && plan.Out != "" {
		// A torus's stored output was accepted before, but a pattern may have outgrown its own.
		accepted := request.Out == "" && !folder.Settings().Origin.IsPlane()
		o.grid, err = gridfile.NewOutput(gridfile.Target{
			Path: plan.Out, Format: pattern.Format(plan.Format), Stdout: env.Stdout, Inputs: use.Inputs, Comm: env.Comm, FS: env.FS,
			Force: plan.Force || accepted,
			Note:  func(message string) { env.Line.Notef("%s", message) },
		})
	}
	return o, err
}

// use says what the run's outputs must spare, and which they may continue.
func (r Request) use(folder *rundir.Folder) (use outfile.Use) {
	if r.Start != nil {
		use.Inputs = r.Start.Source.Paths()
	}
	if folder != nil {
		use.Inputs, use.ContinuedBy = append(use.Inputs, folder.Dir()), folder.Dir()
	}
	return use
}

func checkStatistics(env Env, plan rundir.Plan, use outfile.Use) error {
	dest := env.dest(plan.Stats)
	switch {
	case plan.Out != "" && dest.Collides(env.dest(plan.Out)):
		return exit.Inputf("-o and --stats both name %s; choose two files", plan.Out)
	case dest.IsStream() && plan.UntilStable:
		return exit.Inputf("--until-stable takes back the rows after the grid settled, so --stats needs a file, not %s", plan.Stats)
	}
	if err := dest.Check(use); err != nil {
		return err
	}
	dest.WarnUncompressed(env.Line.Notef)
	return nil
}

// nameMatrix gives a MAT file the name of the input's matrix, and keeps that for resume.
func (o outputs) nameMatrix(plan *rundir.Plan, input *gridfile.Input) {
	if input != nil {
		plan.Variable = input.MatrixName()
	}
	if o.grid != nil {
		o.grid.NameMatrix(plan.Variable)
	}
}

// check makes the checks that need the loaded world.
func (o outputs) check(s start) error {
	if o.grid == nil {
		return nil
	}
	return s.world.check(o.grid)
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

func (env Env) dest(path string) outfile.Dest { return outfile.New(env.FS, env.Stdout, path) }
