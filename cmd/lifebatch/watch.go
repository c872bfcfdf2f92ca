package main

import (
	"cmp"
	"context"
	"fmt"
	"image"

	"github.com/spf13/cobra"

	"github.com/lifebatch/lifebatch/internal/base/units"
	"github.com/lifebatch/lifebatch/internal/store/gridfile"
	"github.com/lifebatch/lifebatch/internal/store/outfile"
	"github.com/lifebatch/lifebatch/internal/view/scene"
	"github.com/lifebatch/lifebatch/internal/view/watch"
)

type watchFlags struct {
	viewFlags
	style  watch.Style
	paused bool
}

func (a *app) watchCommand() *cobra.Command {
	var f watchFlags
	command := &cobra.Command{
		Use:   "watch [FILE]",
		Short: "Animate a pattern, a soup or a run in the terminal",
		Example: `  lifebatch watch acorn.rle
  lifebatch watch --soup 0.3 --chars braille
  lifebatch watch runs/big --scale 1
  lifebatch watch glider.rle --size 8 --to 4 > frames.txt`,
		Long: `FILE is anything that run reads, or a run's folder for its newest snapshot.
A soup fills the window, and a pattern with no size is on the infinite plane.
Into a pipe or a file, the frames are printed as plain text. Nothing is saved.

Keys:
` + watch.KeyHelp,
		Args: f.fileOrSoup,
		RunE: func(command *cobra.Command, args []string) error { return a.watch(command.Context(), args, &f) },
	}
	flags := command.Flags()
	flags.Var(optional(&f.to, units.ParseCount), "to", "end at generation `GEN` (default: go on until stopped)")
	flags.Var(parsed(&f.every, units.ParsePositive), "every", "show a frame every `N` generations (default 1)")
	flags.Var(parsed(&f.fps, framesPerSecond(watch.MinFPS, watch.MaxFPS)), "fps", fmt.Sprintf("show `N` frames a second (default %d)", watch.DefaultFPS))
	flags.BoolVar(&f.paused, "paused", false, "wait for a key at the first frame")
	flags.Var(offering(parsed(&f.style, watch.ParseStyle), "stars", "blocks", "braille"), "chars", "the `STYLE`: stars, blocks or braille, with 1, 2 or 8 cells a character (default stars)")
	f.addFraming(flags)
	f.addSource(flags)
	f.source.addPasteFlag(flags)
	return command
}

func (a *app) watch(ctx context.Context, args []string, f *watchFlags) error {
	options := watch.Options{
		To: watch.Forever, Every: f.every, FPS: f.fps, Paused: f.paused,
		Region: f.region.cells, Scale: f.scale, Style: f.style,
	}
	if f.to != nil {
		options.To = *f.to
	}
	window := watch.Fill(a.stdout, f.style, f.scale)
	if f.source.soup != nil {
		f.source.size = cmp.Or(f.source.gridSize(), units.Size{Width: window.X, Height: window.Y})
	}
	grid, facts, err := a.loadView(args, &f.source, nil)
	if err != nil {
		return err
	}
	if facts.Unsteppable != nil && options.To > facts.Generation {
		return facts.Unsteppable
	}
	cells, err := a.watchScene(grid, window, f, &options)
	if err != nil {
		return err
	}
	defer cells.Close()
	if f.region.live {
		options.Region, options.Follow = cmp.Or(cells.Box(), options.Region), true
	}
	ctx, release := untilSignal(ctx)
	defer release()
	if dest := a.dest(outfile.Standard); !dest.IsTerminal() {
		stream := dest.OpenStream(ctx)
		defer stream.Close() // only frames after a signal can be lost here
		return watch.Run(ctx, stream, cells, options)
	}
	return watch.Run(ctx, a.stdout, cells, options)
}

// watchScene returns what is to be shown, and completes the options that frame it.
func (a *app) watchScene(grid gridfile.Grid, window image.Point, f *watchFlags, options *watch.Options) (scene.Scene, error) {
	if grid.Torus != nil {
		return scene.OfTorus(grid.Torus, f.engine.options), nil
	}
	box := ownBox(grid)
	torus, actsAsPlane := watch.Frame(box, window, options.To-grid.Plane.Generation)
	options.Follow = f.region.cells.Empty()
	if !f.needsTorus(grid.Plane) {
		region, _ := a.placeRegion(&f.viewFlags, torus)
		if f.region.live && actsAsPlane {
			region = torus // for want of live cells
		}
		options.Region = cmp.Or(region, watch.Opening(box, window))
		return scene.OfPlane(grid.Plane, f.engine.options), nil
	}
	if f.to != nil && !actsAsPlane {
		a.notef("warning: generation %d is too far off to watch as on the infinite plane: using a torus of %dx%d; --size sets another",
			*f.to, torus.Dx(), torus.Dy())
	}
	options.Region = cmp.Or(options.Region, watch.Opening(box, window).Sub(torus.Min))
	return f.torusScene(grid.Plane, torus)
}
