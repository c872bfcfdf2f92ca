package main

import (
	"github.com/spf13/cobra"

	"github.com/lifebatch/lifebatch/internal/store/gridfile"
)

func (a *app) convertCommand() *cobra.Command {
	var source sourceFlags
	target := gridfile.Target{Stdout: a.stdout, FS: disk}
	command := &cobra.Command{
		Use:   "convert IN OUT",
		Short: "Rewrite a grid in another format",
		Example: `  lifebatch convert runs/big ash.npy
  lifebatch convert acorn.rle acorn.txt --size 200x100
  lifebatch convert grid.csv - --format cells`,
		Long: `IN is a pattern, matrix, picture, snapshot or run's folder, and is recognised
by its content. OUT's extension picks the format: .rle, .mc, .cells, .lif,
.txt, .csv, .npy, .mat, .pbm, .pgm, .png or .life.zst. Add .gz or .zst to compress
it. Either may be - for standard input or output.`,
		Args:        exactArgs("an input and an output", 2),
		Annotations: map[string]string{sharesRanks: "yes", outputHint: "the output comes second, as in: lifebatch convert IN OUT"},
		RunE: func(_ *cobra.Command, args []string) error {
			defer quitOnSignal()()
			target.Path = args[1]
			return gridfile.Convert(a.fileSource(args[0], &source), target)
		},
	}
	addFormatFlags(command.Flags(), &target.Format, &target.Force)
	source.addFileFlags(command.Flags())
	command.Flag("invert").Usage = "swap alive and dead, if IN or OUT is a picture"
	command.Flag("variable").Usage = "the `NAME` of the matrix, if IN or OUT is a .mat file (default: the only one; written as A)"
	return command
}
