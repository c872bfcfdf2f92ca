package main

import (
	"image"

	"github.com/spf13/cobra"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/base/units"
	"github.com/lifebatch/lifebatch/internal/store/gridfile"
	"github.com/lifebatch/lifebatch/internal/view/scene"
	"github.com/lifebatch/lifebatch/tile"
	"github.com/lifebatch/lifebatch/worker"
)

type convertFlags struct {
	source sourceFlags
	target gridfile.Target
	edit   gridfile.Edit
	region region
}

func (a *app) convertCommand() *cobra.Command {
	f := convertFlags{target: gridfile.Target{Stdout: a.stdout, FS: disk}}
	command := &cobra.Command{
		Use:   "convert IN OUT",
		Short: "Rewrite a grid in another format, or edit it",
		Example: `  lifebatch convert runs/big ash.npy
  lifebatch convert acorn.rle acorn.txt --size 200x100
  lifebatch convert grid.csv - --format cells
  lifebatch convert runs/big part.life.zst --region 100,50,640x480 --toggle 120,60
  lifebatch convert crash.rle --paste glider.rle@0,0 --paste glider.rle@20,21:180`,
		Long: `IN is a pattern, matrix, picture, snapshot or run's folder, and is recognised
by its content. OUT's extension picks the format: .rle, .mc, .cells, .lif,
.txt, .csv, .npy, .mat, .pbm, .pgm, .png or .life.zst. Add .gz or .zst to compress
it. Either may be - for standard input or output.

Pastes come first, then toggles, then the crop. On a grid, X,Y is the column and
row of IN, from 0,0 at the top left. On the plane it is as in Golly, and as in
the box that info gives. With --paste, leave IN out to start from an empty grid.`,
		Args: func(command *cobra.Command, args []string) error {
			if err := f.source.checkPasteInput(args); err != nil || len(args) == 1 && len(f.source.pastes) > 0 {
				return err
			}
			return exactArgs("an input and an output", 2)(command, args)
		},
		Annotations: map[string]string{sharesRanks: "yes", outputHint: "the output comes second, as in: lifebatch convert IN OUT"},
		RunE: func(_ *cobra.Command, args []string) error {
			defer quitOnSignal()()
			return a.convert(args, &f)
		},
	}
	flags := command.Flags()
	addFormatFlags(flags, &f.target.Format, &f.target.Force)
	f.source.addFileFlags(flags)
	f.source.addPasteFlag(flags)
	flags.Var(repeated(&f.edit.Toggles, gridfile.ParseCell), "toggle", "make the cell `X,Y` alive if it is dead, and dead if it is alive; may be repeated")
	flags.Var(offering(parsed(&f.region, parseRegion), "live"), "region", "keep only the cells `X,Y,WxH`; or live, for the box round the live cells")
	flags.Var(optional(&f.edit.Generation, units.ParseCount), "generation", "call the cells generation `N`, without stepping them (default: the input's)")
	command.Flag("force").Usage += "; with no IN, replace OUT"
	command.Flag("invert").Usage = "swap alive and dead, if IN or OUT is a picture"
	command.Flag("variable").Usage = "the `NAME` of the matrix, if IN or OUT is a .mat file (default: IN's only one; else A)"
	return command
}

func (a *app) convert(args []string, f *convertFlags) error {
	var in string
	if f.target.Path = args[len(args)-1]; len(args) == 2 {
		in = args[0]
	} else if info, err := disk.Stat(f.target.Path); err == nil && info.Mode().IsRegular() && !a.dest(f.target.Path).IsDescriptor() && !f.target.Force {
		// It may well be the input, with the output forgotten.
		return exit.Inputf("%s exists; to paste on it, name an output after it, and to replace it with the pastes alone, give --force", f.target.Path)
	}
	if f.edit.Region = f.region.cells; f.region.live {
		f.edit.LiveBox = func(t *tile.Torus) image.Rectangle { return scene.OfTorus(t, worker.Options{}).Box() }
	}
	return gridfile.Convert(a.fileSource(in, &f.source), f.target, f.edit)
}
