package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/base/progress"
	"github.com/lifebatch/lifebatch/internal/base/units"
	"github.com/lifebatch/lifebatch/internal/grid/frame"
	"github.com/lifebatch/lifebatch/internal/store/gridfile"
	"github.com/lifebatch/lifebatch/internal/view/raster"
	"github.com/lifebatch/lifebatch/internal/view/render"
	"github.com/lifebatch/lifebatch/internal/view/scene"
	"github.com/lifebatch/lifebatch/snapshot/pattern"
)

type renderFlags struct {
	viewFlags
	picture   pictureFlags
	from      *int64
	pixels    int
	snapshots bool
}

func (a *app) renderCommand() *cobra.Command {
	var f renderFlags
	command := &cobra.Command{
		Use:   "render IN -o FILE",
		Short: "Draw a grid of any size as a PNG, or its evolution as a GIF",
		Example: `  lifebatch render runs/big -o ash.png
  lifebatch render runs/big --region 0,0,200x100 -o corner.png
  lifebatch render runs/big --snapshots -o lapse.gif
  lifebatch render acorn.rle --to 5206 -o acorn.png
  lifebatch render --size 128 --soup 0.3 --to 200 -o soup.gif`,
		Long: `IN is anything that run reads, or a run's folder for its newest snapshot; an
earlier --to or --from is reached from an earlier snapshot, if one was kept.
Enlarged, each live cell is a dark mark. Reduced, darker is denser. For a PNG
that holds exactly the cells, a pixel each, use convert.`,
		Args: f.fileOrSoup,
		RunE: func(command *cobra.Command, args []string) error { return a.render(command.Context(), args, &f) },
	}
	flags := command.Flags()
	f.picture.add(flags, "png", "gif")
	f.addFraming(flags)
	flags.Var(parsed(&f.pixels, units.ParsePositiveInt), "pixels",
		fmt.Sprintf("fit in `N` pixels a side (default %d for a PNG, %d for a GIF)", render.StillPixels, render.AnimatedPixels))
	flags.Var(optional(&f.to, units.ParseCount), "to", "draw generation `GEN`, or end a GIF there (default: the input's, or 100 frames on)")
	flags.Var(optional(&f.from, units.ParseCount), "from", "start a GIF at generation `GEN` (default: the input's)")
	flags.Var(parsed(&f.every, units.ParsePositive), "every", "give a GIF a frame every `N` generations (default: 1, or enough to reach --to in 200)")
	flags.Var(parsed(&f.fps, framesPerSecond(render.MinFPS, render.MaxFPS)), "fps", fmt.Sprintf("play a GIF at `N` frames a second (default %d)", render.DefaultFPS))
	flags.BoolVar(&f.snapshots, "snapshots", false, "make a GIF with a frame for each snapshot in a run's folder, from --from to --to")
	f.addSource(flags)
	return command
}

func (a *app) render(ctx context.Context, args []string, f *renderFlags) error {
	if f.snapshots {
		f.picture.usual, f.picture.other = "gif", "png"
	}
	if err := a.checkPicture(&f.picture, strings.Join(args, "")); err != nil {
		return err
	}
	if err := f.check(); err != nil {
		return err
	}
	if f.snapshots {
		return a.renderTimeLapse(ctx, args, f)
	}
	grid, facts, err := a.loadEarlyEnough(args, f)
	if err != nil {
		return err
	}
	options, err := f.options(facts.Generation)
	if err != nil {
		return err
	}
	if facts.Unsteppable != nil && options.Timeline.To > facts.Generation {
		return facts.Unsteppable
	}
	cells, err := a.renderScene(grid, facts, f, &options)
	if err != nil {
		return err
	}
	defer cells.Close()

	ctx = a.stopOnSignal(ctx)
	options.Progress = progress.New(a.stderr)
	picture, err := render.Draw(ctx, cells, options)
	if errors.Is(err, context.Canceled) {
		return fmt.Errorf("stopped at generation %d by %w; no picture was written", cells.Generation(), context.Cause(ctx))
	} else if err != nil {
		return err
	}
	if err := a.dest(f.picture.out).Write(ctx, picture.Encode); err != nil {
		return err
	}
	return a.summarize(ctx, func(out io.Writer) error {
		_, err := fmt.Fprintln(out, picture)
		return err
	}, f.picture.out)
}

// renderScene returns what is to be drawn, and completes the options that frame it.
func (a *app) renderScene(grid gridfile.Grid, facts gridfile.Facts, f *renderFlags, options *render.Options) (scene.Scene, error) {
	isStepped := f.to != nil || options.Animated
	isUnbounded := grid.Torus == nil || facts.Sizing == pattern.SizedForPlane
	options.Crop = f.region.live || isUnbounded && isStepped && f.region.cells.Empty()
	if grid.Torus != nil {
		return scene.OfTorus(grid.Torus, f.engine.options), nil
	}
	torus := ownBox(grid) // as the first release would have made it
	if f.to != nil {
		torus = frame.ToImage(grid.Frame)
	} else if options.Animated {
		torus = raster.Reach(torus, options.Timeline.To-facts.Generation)
	}
	if isStepped && f.needsTorus(grid.Plane) {
		return f.torusScene(grid.Plane, torus)
	}
	options.Region, options.Frame = a.placeRegion(&f.viewFlags, torus)
	options.Region = cmp.Or(options.Region, ownBox(grid))
	return scene.OfPlane(grid.Plane, f.engine.options), nil
}

// check refuses flags that would have no effect.
func (f *renderFlags) check() error {
	if f.snapshots && (f.picture.format != "gif" || f.every != 0) {
		return exit.Inputf("--snapshots makes a GIF with a frame for each snapshot, so it takes a .gif and no --every; for a PNG of one, give its generation as --to")
	}
	if f.picture.format == "png" && (f.from != nil || f.every != 0 || f.fps != 0) {
		return exit.Inputf("--from, --every and --fps are for a GIF; a PNG shows the one generation of --to")
	}
	if f.pixels != 0 && f.scale != (raster.Scale{}) {
		return exit.Inputf("give either --scale or --pixels, not both")
	}
	return nil
}

func (f *renderFlags) options(now int64) (options render.Options, err error) {
	options = render.Options{
		Animated: f.picture.format == "gif", FPS: f.fps,
		Region: f.region.cells, Scale: f.scale, Pixels: f.pixels,
	}
	if options.Animated {
		options.Timeline, err = render.Animation(now, f.from, f.to, f.every)
	} else {
		options.Timeline, err = render.Still(now, f.to)
	}
	return options, err
}
