package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/store/gridfile"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
	"github.com/lifebatch/lifebatch/internal/view/chart"
)

type plotFlags struct {
	picture pictureFlags
	options chart.Options
	against string
	log     bool
}

func (a *app) plotCommand() *cobra.Command {
	var f plotFlags
	command := &cobra.Command{
		Use:   "plot CSV -o FILE",
		Short: "Chart a CSV that run, bench, sweep, census or search wrote, as SVG or PNG",
		Example: `  lifebatch plot bench.csv -o speedup.svg
  lifebatch plot bench.csv -o halo.svg --against halo --efficiency
  lifebatch plot stats.csv -o decay.png --log
  lifebatch plot sweep.csv -o settling.svg --log-x --title "Settling on a torus"
  lifebatch plot sweep.csv -o times.svg --histogram settled_at`,
		Long: `The header picks the chart: speedup against the ideal line for bench --csv, population, births
and deaths against generation for run --stats, final density and settling time with their errors
for sweep, and mean density against generation for sweep --stats.
A table of objects gets a bar for each of the commonest, beside its picture.
The CSV may have been through a spreadsheet. - is standard input.`,
		Args:        exactArgs("one CSV; the picture goes after -o", 1),
		Annotations: map[string]string{readsTables: "yes"},
		RunE:        func(_ *cobra.Command, args []string) error { return a.plot(args[0], f) },
	}
	flags := command.Flags()
	f.picture.add(flags, string(chart.SVG), string(chart.PNG))
	flags.BoolVar(&f.log, "log", false, "make both axes logarithmic")
	flags.BoolVar(&f.options.LogX, "log-x", false, "make the horizontal axis logarithmic")
	flags.BoolVar(&f.options.LogY, "log-y", false, "make the vertical axis logarithmic")
	flags.Var(offering(parsed(&f.against, parseVariable), variables...), "against",
		"the horizontal `VARIABLE`: size, soup, rule, update-rate or noise for a sweep; workers, halo or tile for bench (default: the one with most values)")
	flags.StringVar(&f.options.Histogram, "histogram", "", "count the values of a `COLUMN`, such as settled_at or density")
	flags.BoolVar(&f.options.Efficiency, "efficiency", false, "chart a benchmark's efficiency in place of its speedup")
	flags.StringVar(&f.options.Title, "title", "", "the `TEXT` above the chart")
	return command
}

var variables = []string{
	string(chart.Size), string(chart.Soup), string(chart.Rule), string(chart.UpdateRate), string(chart.Noise),
	string(chart.Workers), string(chart.Halo), string(chart.Tile),
}

// parseVariable also takes a column's own name, such as update_rate.
func parseVariable(text string) (string, error) {
	return oneOf(variables...)(strings.ReplaceAll(text, "_", "-"))
}

func (a *app) plot(path string, f plotFlags) error {
	if err := a.checkPicture(&f.picture, path); err != nil {
		return err
	}
	f.options.LogX, f.options.LogY = f.options.LogX || f.log, f.options.LogY || f.log
	f.options.Against = chart.Variable(f.against)
	c, err := a.readChart(path, f.options)
	if err != nil {
		return err
	}
	for _, note := range c.Notes {
		a.notef("%s", note)
	}
	defer quitOnSignal()()
	return a.dest(f.picture.out).Write(context.Background(), func(w io.Writer) error { return c.Write(w, chart.Format(f.picture.format)) })
}

func (a *app) readChart(path string, options chart.Options) (*chart.Chart, error) {
	name, in := "standard input", a.stdin
	if path != gridfile.Standard {
		file, err := disk.OpenFile(path, os.O_RDONLY)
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
