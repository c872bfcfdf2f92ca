package main

import (
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/lifebatch/lifebatch/internal/gridfile"
	"github.com/lifebatch/lifebatch/internal/units"
)

func (a *app) convertCommand() *cobra.Command {
	var source sourceFlags
	target := gridfile.Target{Stdout: a.stdout}
	command := &cobra.Command{
		Use:   "convert IN OUT",
		Short: "Rewrite a grid in another format",
		Example: `  lifebatch convert runs/big ash.npy
  lifebatch convert acorn.rle acorn.txt --size 200x100
  lifebatch convert grid.csv - --format cells`,
		Long: `IN is a pattern, matrix, picture, snapshot or run's folder, and is recognised
by its content. OUT's extension picks the format: .rle, .cells, .lif, .txt,
.csv, .npy, .pbm, .pgm, .png or .life.zst. Add .gz or .zst to compress it.
Either may be - for standard input or output.`,
		Args:        exactArgs("an input and an output", 2),
		Annotations: sharesRanks,
		RunE: func(_ *cobra.Command, args []string) error {
			target.Path = args[1]
			return gridfile.Convert(a.fileSource(args[0], &source), target)
		},
	}
	addFormatFlags(command.Flags(), &target)
	source.addFileFlags(command.Flags())
	command.Flag("invert").Usage = "swap alive and dead, if IN or OUT is a picture"
	return command
}

// addFormatFlags declares the flags that say how a grid is written.
func addFormatFlags(flags *pflag.FlagSet, target *gridfile.Target) {
	flags.Var(parsed(&target.Format, gridfile.ParseFormat), "format",
		"write `FORMAT` "+gridfile.FormatNames()+" (default: by the extension, or rle for -)")
	flags.BoolVar(&target.Force, "force", false, "write even a text of over 1 GiB, or binary to a terminal")
}

// fileSource returns the source for a path and the flags of addFileFlags.
func (a *app) fileSource(path string, flags *sourceFlags) gridfile.Source {
	return gridfile.Source{
		Path: path, Stdin: a.stdin, Size: flags.size, Rule: flags.rule, Invert: flags.invert, Ring: a.ring,
		Note: func(message string) { fmt.Fprintf(a.stderr, "lifebatch: %s\n", units.Printable(message)) },
	}
}

// exactArgs is [cobra.ExactArgs] with a message that says what is wanted.
func exactArgs(wanted string, count int) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) != count {
			return fmt.Errorf("%s takes %s", command.Name(), wanted)
		}
		return nil
	}
}
