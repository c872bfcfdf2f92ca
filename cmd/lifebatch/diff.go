package main

import (
	"context"
	"errors"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/store/gridfile"
	"github.com/lifebatch/lifebatch/internal/store/outfile"
	"github.com/lifebatch/lifebatch/internal/view/diff"
)

// errDiffer is no failure, but gives exit code 1.
var errDiffer = errors.New("the grids differ")

type diffFlags struct {
	source sourceFlags
	out    string
	json   bool
}

func (a *app) diffCommand() *cobra.Command {
	var f diffFlags
	command := &cobra.Command{
		Use:   "diff A B",
		Short: "Compare the cells of two grids, in any formats",
		Example: `  lifebatch diff mine.txt expected.rle
  lifebatch diff runs/a runs/b -o changes.png
  lifebatch diff pairs.txt expected.npy --size 40x30`,
		Long: `A and B are anything that run reads, or run folders. With --size, a list of
x y pairs is read too, bare or in brackets, counted from 0 at the top left.

Exit codes: 0 the cells are equal, 1 they differ, 2 trouble (such as two sizes),
3 a damaged snapshot.`,
		Args: exactArgs("two grids; a picture goes after -o", 2),
		RunE: func(command *cobra.Command, args []string) error {
			defer quitOnSignal()()
			err := a.diff(command.Context(), args, &f)
			if errors.Is(err, errDiffer) {
				return err
			}
			return exit.Input(err) // a failure of the system would otherwise pass for a difference
		},
	}
	flags := command.Flags()
	flags.VarP(parsed(&f.out, parsePath), "out", "o", "draw the differences in `FILE`, a .png, or - for standard output")
	flags.BoolVar(&f.json, "json", false, "print the result as one JSON object")
	f.source.addCellFlags(flags)
	f.source.rule.addRule(flags, "the file's, else ")
	command.Flag("rule").Usage = "read both files as if they stated this `RULE`, as for one whose own is not supported"
	return command
}

func (a *app) diff(ctx context.Context, paths []string, f *diffFlags) error {
	if err := f.checkPicture(a.dest(f.out), paths); err != nil {
		return err
	}
	first, second, err := gridfile.LoadPair(a.fileSource("", &f.source), paths[0], paths[1])
	if err != nil {
		return err
	}
	report, err := diff.Compare(first, second, f.out != "")
	if err == nil && f.out != "" {
		err = a.dest(f.out).Write(ctx, report.Picture.Encode)
	}
	if err != nil {
		return err
	}
	err = a.summarize(ctx, func(out io.Writer) error {
		if f.json {
			return printJSON(out, report)
		}
		return printDiff(out, report, paths)
	}, f.out)
	if err == nil && len(report.First) > 0 {
		return errDiffer
	}
	return err
}

func (f *diffFlags) checkPicture(dest outfile.Dest, inputs []string) error {
	switch extension := filepath.Ext(f.out); {
	case f.out == "":
		return nil
	case !strings.EqualFold(extension, ".png") && (extension != "" || !dest.IsDescriptor()):
		return exit.Inputf("cannot tell which picture to draw in %q; end the name in .png", f.out)
	case dest.IsTerminal():
		return exit.Inputf("a picture is binary, and %v is a terminal; redirect it, or name a file", dest)
	}
	return dest.Check(outfile.Use{Inputs: inputs})
}

func printDiff(out io.Writer, r diff.Report, names []string) error {
	var text fields
	if len(r.First) == 0 {
		text.add("differing", "0: the cells are equal")
	} else {
		text.add("differing", "%v: %v alive only in %s, and %v only in %s", r.Differing, r.OnlyA, names[0], r.OnlyB, names[1])
	}
	if r.Width == 0 {
		text.add("compared", "on the plane, in Golly's coordinates")
	} else {
		text.add("compared", "%dx%d cells, as x,y from 0,0 at the top left", r.Width, r.Height)
	}
	if like := r.Likeness; like != nil {
		if like.Transposed {
			text.add("transposed", "%s is the pattern of %s with rows and columns swapped", names[1], names[0])
		}
		if shift := like.Shift; !like.Transposed {
			text.add("moved", "%s is the pattern of %s, moved by %d,%d", names[1], names[0], shift.X, shift.Y)
		} else if shift.X != 0 || shift.Y != 0 {
			text.add("moved", "then by %d,%d", shift.X, shift.Y)
		}
	}
	heading := "first"
	for _, cell := range r.First {
		name := names[0]
		if cell.B {
			name = names[1]
		}
		text.add(heading, "%d,%d is alive only in %s", cell.X, cell.Y, name)
		heading = ""
	}
	if r.Picture != nil {
		text.add("picture", "%v", r.Picture)
	}
	_, err := text.WriteTo(out)
	return err
}
