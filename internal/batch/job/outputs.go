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

// checkOutputs finds out before the run whether its results can be written.
func (j *job) checkOutputs() (err error) {
	if j.request.Out == "" {
		j.plan.Out = j.rehome(j.plan.Out, "-o")
	}
	if j.request.Stats == "" {
		j.plan.Stats = j.rehome(j.plan.Stats, "--stats")
	}
	var input string
	if j.request.Start != nil {
		input = j.request.Start.Source.Path
	}
	if err := comm.OnFirstRank(j.Comm, func() error { return j.checkNames(input) }); err != nil || j.plan.Out == "" {
		return err
	}
	j.output, err = gridfile.NewOutput(gridfile.Target{
		Path: j.plan.Out, Format: pattern.Format(j.plan.Format), Stdout: j.Stdout, Input: input, Comm: j.Comm, FS: j.FS,
		Force: j.request.Force || j.request.Out == "", // a stored output was accepted before
	})
	return err
}

// rehome moves a stored output into the run's folder if its own has gone, as
// when the run was copied to another machine. It takes no name that is in use.
func (j *job) rehome(path, flag string) string {
	if path == "" {
		return ""
	}
	inside := filepath.Join(j.folder.Dir(), filepath.Base(path))
	_, errHome := j.FS.Stat(filepath.Dir(path))
	_, errInside := j.FS.Stat(inside)
	if comm.Any(j.Comm, !errors.Is(errHome, fs.ErrNotExist) || !errors.Is(errInside, fs.ErrNotExist)) {
		return path
	}
	j.Line.Notef("warning: the folder of %s has gone, so %s now writes %s", path, flag, inside)
	return inside
}

// checkNames refuses outputs that would overwrite something that the run needs.
func (j *job) checkNames(input string) error {
	out, stats := j.plan.Out, j.plan.Stats
	for _, path := range []string{out, stats} {
		if j.folder != nil && rundir.Reserves(j.FS, j.folder.Dir(), path) {
			return exit.Inputf("the run needs the name %s for itself; choose another", path)
		}
	}
	switch {
	case stats == "":
		return nil
	case out != "" && vfs.SameFile(j.FS, out, stats) && (out == gridfile.Standard || !j.isStream(out)):
		return exit.Inputf("-o and --stats both name %s; choose two files", out)
	case !j.isStream(stats):
		return cmp.Or(gridfile.CheckNotInput(stats, input), atomicfile.Check(j.FS, stats))
	case j.plan.UntilStable:
		return exit.Inputf("--until-stable takes back the rows after the torus settled, so --stats needs a file, not %s", stats)
	}
	return nil
}
