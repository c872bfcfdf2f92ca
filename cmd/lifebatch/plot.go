package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/lifebatch/lifebatch/internal/atomicfile"
	"github.com/lifebatch/lifebatch/internal/chart"
	"github.com/lifebatch/lifebatch/internal/exit"
	"github.com/lifebatch/lifebatch/internal/gridfile"
	"github.com/lifebatch/lifebatch/internal/vfs"
)

type plotFlags struct {
	options              chart.Options
	out, format, against string
	log                  bool
}

var parseChartFormat = oneOf(string(chart.SVG), string(chart.PNG))

func (a *app) plotCommand() *cobra.Command {
	var f plotFlags
	command := &cobra.Command{
		Use:   "plot CSV -o PICTURE",
		Short: "Chart a CSV that run, bench or sweep wrote, as SVG or PNG",
		Example: `  lifebatch plot bench.csv -o speedup.svg
  lifebatch plot stats.csv -o decay.png --log
  lifebatch plot sweep.csv -o settling.svg --log-x --title "Settling on a torus"`,
		Long: `The header picks the chart: speedup against the ideal line for bench --csv, population against
generation for run --stats, and final density and settling time with error bars for sweep.
The CSV may have been through a spreadsheet. - is standard input.`,
		Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error { return a.plot(args[0], f) },
	}
	flags := command.Flags()
	flags.StringVarP(&f.out, "out", "o", "", "the `PICTURE` to write, ending in .svg or .png; - is standard output")
	flags.Var(parsed(&f.format, parseChartFormat), "format", "`FORMAT` svg or png (default: by the extension, and svg for -)")
	flags.BoolVar(&f.log, "log", false, "make both axes logarithmic")
	flags.BoolVar(&f.options.LogX, "log-x", false, "make the horizontal axis logarithmic")
	flags.BoolVar(&f.options.LogY, "log-y", false, "make the vertical axis logarithmic")
	flags.Var(parsed(&f.against, oneOf(string(chart.Size), string(chart.Soup))), "against", "draw a sweep against the `VARIABLE` size or soup (default: the one with more values)")
	flags.StringVar(&f.options.Title, "title", "", "the `TEXT` above the chart")
	return command
}

func (a *app) plot(path string, f plotFlags) error {
	format, err := checkChartOutput(path, f)
	if err != nil {
		return err
	}
	f.options.LogX, f.options.LogY = f.options.LogX || f.log, f.options.LogY || f.log
	f.options.Against = chart.Variable(f.against)
	c, err := a.readChart(path, f.options)
	if err != nil {
		return err
	}
	for _, note := range c.Notes {
		fmt.Fprintln(a.stderr, "note:", note)
	}
	if f.out == gridfile.Standard {
		return c.Write(a.stdout, format)
	}
	return atomicfile.Write(vfs.OS{}, f.out, func(w io.Writer) error { return c.Write(w, format) })
}

func checkChartOutput(input string, f plotFlags) (chart.Format, error) {
	switch f.out {
	case "":
		return "", exit.Inputf("name the picture with -o, as in -o chart.svg")
	case gridfile.Standard:
		format := chart.Format(cmp.Or(f.format, string(chart.SVG)))
		if format == chart.PNG && stdoutIsTerminal() {
			return "", exit.Inputf("a PNG is not written to a terminal; name a file with -o")
		}
		return format, nil
	}
	if err := gridfile.CheckNotInput(f.out, input); err != nil {
		return "", err
	}
	format, err := parseChartFormat(cmp.Or(f.format, strings.TrimPrefix(filepath.Ext(f.out), ".")))
	if err != nil {
		return "", exit.Inputf("%s does not end in .svg or .png; rename it, or give --format", f.out)
	}
	return chart.Format(format), atomicfile.Check(vfs.OS{}, f.out)
}

func stdoutIsTerminal() bool { return term.IsTerminal(int(os.Stdout.Fd())) }

func (a *app) readChart(path string, options chart.Options) (*chart.Chart, error) {
	name, in := "standard input", a.stdin
	if path != gridfile.Standard {
		file, err := os.Open(path)
		if err != nil {
			return nil, exit.Inputf("cannot read %s: %w", path, vfs.Cause(err))
		}
		defer file.Close()
		if info, err := file.Stat(); err == nil && info.IsDir() {
			return nil, exit.Inputf("%s is a folder; name a CSV, such as the one that run --stats writes", path)
		}
		name, in = path, file
	}
	c, err := chart.Read(in, options)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return c, nil
}
