package job

import (
	"cmp"
	"context"
	"errors"
	"image"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/batch/frames"
	"github.com/lifebatch/lifebatch/internal/grid/frame"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/store/outfile"
	"github.com/lifebatch/lifebatch/internal/store/rundir"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
)

// planFrames lays the request's flags for frames over the stored ones.
func (r Request) planFrames(stored rundir.Frames) (rundir.Frames, error) {
	f := rundir.Frames{
		Path: cmp.Or(r.Frames, stored.Path), Every: cmp.Or(r.FramesEvery, stored.Every, 1),
		Region: cmp.Or(r.Region, stored.Region), Force: r.Force,
	}
	switch {
	case f.Path != "" && !r.NoFrames:
	case r.FramesEvery != 0:
		return f, exit.Inputf("--frames-every needs --frames, the file to write")
	case !r.Region.Empty():
		return f, exit.Inputf("--region crops the frames, so it needs --frames; convert crops one grid")
	default:
		return rundir.Frames{}, nil
	}
	if r.formatIsForFrames() {
		f.Format = string(r.Format)
	}
	return f, nil
}

func (r Request) formatIsForFrames() bool { return r.Frames != "" && r.Out == "" }

// A frameRecorder takes the world's generations to --frames. Without that flag it is nil,
// and its methods do nothing. It is never used on several ranks.
type frameRecorder struct {
	writer  *frames.Writer
	stop    context.CancelCauseFunc
	earlier *rundir.Plan // of the command before, if this one goes on with its frames
	dropped string       // the stored path, if it does not
	world   world
}

// newFrameRecorder makes the checks that need no grid. It completes the plan with what the
// folder knows of frames that are continued.
func newFrameRecorder(stop context.CancelCauseFunc, env Env, plan *rundir.Plan, use outfile.Use, folder *rundir.Folder) (r *frameRecorder, err error) {
	f := &plan.Frames
	if f.Path == "" {
		return nil, nil
	} else if env.Comm.Size() > 1 {
		return nil, exit.Inputf("--frames does not work under MPI; run on one process, or give --frames off and keep snapshots with --snapshot-every N --keep all")
	}
	r = &frameRecorder{stop: stop}
	switch stored := folder.Settings(); {
	case stored == nil || stored.Plan.Frames.Path == "":
	case !vfs.SameFile(env.FS, stored.Plan.Frames.Path, f.Path):
		r.dropped = stored.Plan.Frames.Path
	default:
		old := stored.Plan.Frames
		if f.Every != old.Every {
			return nil, exit.Inputf("%s was begun with --frames-every %d, not %d; %s", f.Path, old.Every, f.Every, frames.WayOut)
		} else if f.Format != "" && f.Format != old.Format {
			return nil, exit.Inputf("%s was not begun with --format %s; %s", f.Path, f.Format, frames.WayOut)
		}
		r.earlier, f.Format, f.Force, f.From, f.First = &stored.Plan, old.Format, f.Force || old.Force, old.From, old.First
	}
	if r.writer, err = frames.New(frames.Target{Settings: *f, FS: env.FS, Stdout: env.Stdout, Use: use, Notef: env.Line.Notef}); err != nil {
		return nil, err
	}
	for _, other := range [][2]string{{"-o", plan.Out}, {"--stats", plan.Stats}} {
		if flag, path := other[0], other[1]; path != "" && r.writer.Collides(env.dest(path)) {
			return nil, exit.Inputf("%s and --frames both name %s; choose two files", flag, path)
		}
	}
	return r, nil
}

// check makes the checks that need the loaded world, and completes the plan.
func (r *frameRecorder) check(env Env, plan *rundir.Plan, s start, isTimed bool) (err error) {
	if r == nil {
		return nil
	}
	f := &plan.Frames
	run := frames.Run{Origin: s.origin.Generation, Now: s.generation, IsDone: s.isDone(*plan), IsTimed: isTimed}
	if run.Grid, err = s.world.cells(); err != nil {
		return err
	}
	if f.Cells, err = s.world.place(f.Region); err != nil {
		return err
	}
	switch old := r.earlier; {
	case old == nil:
		f.From = s.generation
	case f.Cells == old.Frames.Cells:
		run.Earlier = &frames.Earlier{Target: old.Target(), End: old.Frames.End}
	case f.Region != old.Frames.Region:
		return exit.Inputf("%s was begun with other cells than this --region; %s", f.Path, frames.WayOut)
	default:
		return exit.Inputf("the pattern's frame depends on --to, and %s was begun for another; %s. Only a run begun with --region keeps its rectangle for any --to", f.Path, frames.WayOut)
	}
	if run.IsDone {
		f.End = &s.generation
	}
	run.Plan, r.world = *plan, s.world
	if *f, err = r.writer.Check(run); err != nil || r.earlier != nil {
		return err
	}
	if run.Now > run.Origin {
		env.Line.Notef("the frames start at generation %d, where the run is now", run.Now)
	}
	if r.dropped != "" {
		env.Line.Notef("the run no longer writes %s", r.dropped)
	}
	return nil
}

// placeOnPlane returns the cells of the plane that --region names, or else the run's frame,
// which is zero if it has none.
func placeOnPlane(region image.Rectangle, within plane.Rect) (plane.Rect, error) {
	switch {
	case region.Empty() && within.IsEmpty():
		return within, exit.Inputf("on the plane --frames needs a fixed rectangle; give --region X,Y,WxH, or a --to near enough for the pattern's frame to fit in memory")
	case region.Empty():
		return within, nil
	}
	return frame.FromImage(region), nil
}

func (r *frameRecorder) open(ctx context.Context) error {
	if r == nil {
		return nil
	}
	return r.writer.Open(ctx)
}

// next returns the generation of the next frame, if that is no later than the given one.
func (r *frameRecorder) next(through int64) (generation int64, isDue bool) {
	if r == nil {
		return 0, false
	}
	generation = r.writer.Next()
	return generation, generation != frames.Never && generation <= through
}

// record takes a frame if the world has reached one. A stream that fails stops the run,
// which is then saved. After a file's failure no snapshot could be resumed from.
func (r *frameRecorder) record() error {
	if r == nil || r.writer.Next() != r.world.Generation() {
		return nil
	}
	grid, err := r.world.cells()
	if err != nil {
		return err
	}
	if err = r.writer.Add(r.world.Generation(), grid); err != nil && r.writer.IsStream() {
		r.stop(err)
		return nil
	} else if err != nil && !errors.Is(err, frames.ErrLimit) {
		return errors.New(err.Error()) // the request was accepted, so whatever its kind this is a failure
	}
	return err
}

// isFile reports whether there are frames that a later command can continue.
func (r *frameRecorder) isFile() bool { return r != nil && !r.writer.IsStream() }

func (r *frameRecorder) sync() error {
	if r == nil {
		return nil
	}
	return r.writer.Sync()
}

// end delivers the frames, after one of the world as it stands if that is the last.
func (r *frameRecorder) end(isLast, durably bool) error {
	if r == nil {
		return nil
	}
	var err error
	if isLast {
		grid, errCells := r.world.cells()
		if err = errCells; err == nil {
			err = r.writer.End(r.world.Generation(), grid)
		}
	}
	if durably {
		err = cmp.Or(err, r.writer.Sync())
	}
	return cmp.Or(err, r.writer.Close())
}

func (r *frameRecorder) close() {
	if r != nil {
		_ = r.writer.Close() // end has reported all that matters
	}
}
