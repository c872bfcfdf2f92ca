// Package batch steps a torus or a plane with periodic snapshots in a folder, as
// "lifebatch run --dir" does: the same call starts a run, continues it after a stop or
// a crash, or finds it done.
//
// The folder is the command's own kind. The command can resume it, its info and save
// see the run while it goes on, and this package continues what the command began.
package batch

import (
	"cmp"
	"context"
	"errors"
	"io"
	"time"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/base/progress"
	"github.com/lifebatch/lifebatch/internal/batch/job"
	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/store/gridfile"
	"github.com/lifebatch/lifebatch/internal/store/rundir"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
	"github.com/lifebatch/lifebatch/tile"
	"github.com/lifebatch/lifebatch/worker"
)

// ErrRefused is matched by the error for a call that cannot be met, and so has done no
// work: the folder is in use or holds another run, or the target or an option is wrong.
// It is also matched by [tile.ErrRange], after which the run is saved as far as it got.
var ErrRefused = exit.ErrInput

// KeepAll, as [Options.Keep], removes no snapshot.
const KeepAll = rundir.KeepAll

// Options says how a folder is kept. Each of the first three is stored in the folder,
// and if left zero has the stored value, or else its default.
type Options struct {
	// SnapshotInterval is the wall time between snapshots. The default is 10 minutes.
	SnapshotInterval time.Duration
	// SnapshotEvery adds a snapshot at every multiple of so many generations.
	SnapshotEvery int64
	// Keep is how many of the newest snapshots stay, or KeepAll. The default is 3.
	Keep int

	// Worker tunes the stepping. Its Census, UntilStable and Rewind must be unset.
	Worker worker.Options
	// Log, if set, gets the progress and the warnings that the command would print,
	// such as that of a periodic snapshot which failed.
	Log io.Writer
}

// Run takes t to generation to, by way of the folder dir, which it makes if need be.
//
// If the folder has a run, t must be the first generation of that, or equal one of its
// snapshots, as it does after an earlier call. The newest good snapshot then replaces it.
//
// If ctx ends, Run saves t as far as it got, and the error matches the context's cause.
// After any other error, t may hold anything; the folder keeps its snapshots.
func Run(ctx context.Context, dir string, t *tile.Torus, to int64, options Options) error {
	if t == nil {
		return errNoCells
	}
	return run(ctx, dir, &job.Start{Given: &gridfile.Grid{Torus: t}}, to, options)
}

// RunPlane is [Run] for the infinite plane.
func RunPlane(ctx context.Context, dir string, p *tile.Plane, to int64, options Options) error {
	if p == nil {
		return errNoCells
	}
	cells := (*plane.Editable)(p)
	err := run(ctx, dir, &job.Start{Given: &gridfile.Grid{Plane: cells.Load()}}, to, options)
	if err != nil && !errors.Is(err, exit.ErrStopped) {
		return err
	}
	reached, loadErr := rundir.LoadNewestPlane(vfs.OS{}, dir)
	if loadErr == nil {
		cells.Store(reached)
	}
	return cmp.Or(loadErr, err)
}

// Resume is [Run] or [RunPlane] for a caller that has only the folder. It does what
// "lifebatch resume --to" would, so it also writes the outputs that the command has stored.
// Package snapshot loads the result.
func Resume(ctx context.Context, dir string, to int64, options Options) error {
	return run(ctx, dir, nil, to, options)
}

var errNoCells = exit.Inputf("there are no cells to run; Resume needs only the folder")

func run(ctx context.Context, dir string, start *job.Start, to int64, o Options) error {
	switch w := o.Worker; {
	case dir == "":
		return exit.Inputf("the folder's name is empty")
	case min(to, o.SnapshotEvery, int64(o.SnapshotInterval)) < 0 || o.Keep < KeepAll:
		return exit.Inputf("the target, SnapshotInterval, SnapshotEvery and Keep must not be negative, but for KeepAll")
	case w.Census != nil || w.UntilStable || w.Rewind != nil:
		return exit.Inputf("a run in a folder takes no Census, UntilStable or Rewind; a worker.Pool does")
	}
	request := job.Request{
		Dir: dir, Start: start, To: &to, Engine: o.Worker,
		SnapshotInterval: o.SnapshotInterval, SnapshotEvery: o.SnapshotEvery, Keep: int64(o.Keep),
	}
	if o.Worker.Dense || o.Worker.Hashlife {
		request.Dense = &o.Worker.Dense
	}
	if o.Log == nil {
		o.Log = io.Discard
	}
	env := job.Env{FS: vfs.OS{}, Comm: comm.Solo{}, Stdout: io.Discard, Line: progress.New(o.Log), FreeSpace: vfs.FreeSpace, Observable: true}
	_, err := job.Run(ctx, env, request)
	err = job.ForGo(err)
	if errors.Is(err, worker.ErrOption) {
		return exit.Input(err)
	}
	return err
}
