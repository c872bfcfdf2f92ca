package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/base/progress"
	"github.com/lifebatch/lifebatch/internal/base/units"
	"github.com/lifebatch/lifebatch/internal/grid/frame"
	"github.com/lifebatch/lifebatch/internal/store/gridfile"
	"github.com/lifebatch/lifebatch/internal/store/rundir"
	"github.com/lifebatch/lifebatch/internal/view/render"
)

// This file has render's uses of a run's earlier snapshots.

// loadEarlyEnough is loadView, but of a run's folder it takes the newest good snapshot
// that is not past the first frame.
func (a *app) loadEarlyEnough(args []string, f *renderFlags) (grid gridfile.Grid, facts gridfile.Facts, err error) {
	first := cmp.Or(f.from, f.to)
	if first == nil || len(args) == 0 || args[0] == gridfile.Standard || checkFolder("render", args[0]) != nil {
		return a.loadView(args, &f.source, f.to)
	}
	kept, err := rundir.Kept(disk, args[0], a.notef)
	if err != nil {
		return grid, facts, err
	}
	err = exit.Inputf("generation %d is in the past: the oldest snapshot in %s is of generation %d; a run keeps more with --keep", *first, args[0], kept[0].Generation)
	for _, snapshot := range slices.Backward(kept) {
		if snapshot.Generation > *first {
			continue
		}
		if errors.Is(err, exit.ErrDamaged) {
			a.notef("%v; trying the one before", err)
		}
		grid, facts, err = a.loadView([]string{snapshot.Path}, &f.source, f.to)
		if errors.Is(err, fs.ErrNotExist) {
			return a.loadEarlyEnough(args, f) // the run has just pruned it
		} else if !errors.Is(err, exit.ErrDamaged) {
			break
		}
	}
	return grid, facts, err
}

func (a *app) renderTimeLapse(ctx context.Context, args []string, f *renderFlags) error {
	kept, err := a.chooseSnapshots(args, f)
	if err != nil {
		return err
	}
	ctx = a.stopOnSignal(ctx)
	options := render.Options{FPS: f.fps, Region: f.region.cells, Crop: f.region.live, Scale: f.scale, Pixels: f.pixels, Progress: progress.New(a.stderr)}
	if last := kept[len(kept)-1].Header; last.IsPlane() && !options.Region.Empty() {
		options.Region, options.Frame = a.placeRegion(&f.viewFlags, frame.ToImage(frame.Round(last.Plane.Box, last.Plane.Frame)))
	} else if !last.IsPlane() && f.source.plane {
		return exit.Inputf("the run in %s is not on the plane; leave --plane out", args[0])
	}
	lapse, err := render.NewTimeLapse(ctx, disk, kept, options)
	if err == nil {
		// A snapshot that cannot be read is no fault of the output, which Write would blame.
		err = a.dest(f.picture.out).Write(ctx, func(out io.Writer) error { return lapse.Encode(ctx, out) })
		err = cmp.Or(lapse.ReadError(), err)
	}
	if errors.Is(err, context.Canceled) {
		return fmt.Errorf("stopped by %w; the picture was not completed", context.Cause(ctx))
	} else if err != nil {
		return err
	}
	return a.summarize(ctx, func(out io.Writer) error {
		_, err := fmt.Fprintln(out, lapse)
		return err
	}, f.picture.out)
}

// chooseSnapshots returns those of a time-lapse: at least one.
func (a *app) chooseSnapshots(args []string, f *renderFlags) ([]rundir.KeptSnapshot, error) {
	if len(args) == 0 {
		return nil, exit.Inputf("--snapshots takes a run's folder, not a soup")
	}
	if s := a.fileSource(args[0], &f.source); s.Size != (units.Size{}) || s.Rule != nil || s.Edges != "" || s.Invert || s.Variable != "" || s.Chance.IsGiven() {
		return nil, exit.Inputf("--snapshots draws a run's snapshots as they are; leave out --size, --rule, --edges, --update-rate, --noise, --invert and --variable")
	}
	if err := checkFolder("--snapshots", args[0]); err != nil {
		return nil, err
	}
	kept, err := rundir.Kept(disk, args[0], a.notef)
	if err != nil {
		return nil, err
	}
	oldest, newest := kept[0].Generation, kept[len(kept)-1].Generation
	from, to := *cmp.Or(f.from, &oldest), *cmp.Or(f.to, &newest)
	if kept = slices.DeleteFunc(kept, func(s rundir.KeptSnapshot) bool { return s.Generation < from || s.Generation > to }); len(kept) == 0 {
		return nil, exit.Inputf("--from and --to leave no snapshot: those in %s are of generations %d to %d", args[0], oldest, newest)
	}
	return kept, nil
}
