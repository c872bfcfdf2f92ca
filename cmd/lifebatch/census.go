package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/base/progress"
	"github.com/lifebatch/lifebatch/internal/base/units"
	"github.com/lifebatch/lifebatch/internal/grid/apgcode"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/census"
	"github.com/lifebatch/lifebatch/internal/grid/object"
	"github.com/lifebatch/lifebatch/internal/grid/rule"
	"github.com/lifebatch/lifebatch/internal/store/gridfile"
	"github.com/lifebatch/lifebatch/internal/store/outfile"
)

type censusFlags struct {
	source  sourceFlags
	options census.Options
	out     string
	json    bool
}

// A censusReport is the JSON of a census.
type censusReport struct {
	Rule               string          `json:"rule"`
	Topology           string          `json:"topology"`
	Generation         int64           `json:"generation"`
	Population         int64           `json:"population"`
	Objects            []census.Row    `json:"objects"`
	Unsettled          int64           `json:"unsettled"`
	UnsettledCells     int64           `json:"unsettled_cells"`
	EdgeDependent      int64           `json:"edge_dependent"`
	EdgeDependentCells int64           `json:"edge_dependent_cells"`
	Found              []census.Region `json:"found,omitzero"`
}

func (a *app) censusCommand() *cobra.Command {
	var f censusFlags
	command := &cobra.Command{
		Use:   "census IN",
		Short: "Count the still lifes, oscillators and spaceships in a grid",
		Example: `  lifebatch census runs/big -o objects.csv
  lifebatch census runs/big --find pulsar
  lifebatch census ash.rle --json`,
		Long: `IN is anything that run reads, or a run's folder for its newest snapshot. It is not
stepped. Objects go by their apgcodes, as on Catagolue, and clusters of cells that do not recur
are counted as unsettled. Each region is ready for the --region of convert, run and render;
on the plane, give render --plane too.`,
		Args: exactArgs("one file or folder; the CSV goes after -o", 1),
		RunE: func(command *cobra.Command, args []string) error { return a.census(command.Context(), args[0], &f) },
	}
	flags := command.Flags()
	flags.VarP(parsed(&f.out, parsePath), "out", "o", "write a row for each kind of object to the CSV `FILE`, or - for standard output")
	flags.Var(offering(parsed(&f.options.Find, parsePath), object.Unsettled.Code, object.EdgeDependent.Code), "find",
		fmt.Sprintf("list where up to %d of one `OBJECT` are: an apgcode, a name, unsettled or edge_dependent", census.MostFound))
	flags.BoolVar(&f.json, "json", false, "print one JSON object")
	flags.Var(parsed(&f.options.Workers, units.ParsePositiveInt), "workers", "count on `N` threads (default: the CPUs that the process may use)")
	f.source.addFileFlags(flags)
	return command
}

func (a *app) census(ctx context.Context, path string, f *censusFlags) error {
	defer quitOnSignal()()
	if f.out != "" {
		a.dest(f.out).WarnUncompressed(a.notef)
		if err := a.dest(f.out).Check(outfile.Use{Inputs: []string{path}}); err != nil {
			return err
		}
	}
	grid, facts, err := gridfile.LoadGrid(a.fileSource(path, &f.source))
	if err != nil {
		return err
	}
	var percent atomic.Int64
	f.options.Progress = func(share float64) { percent.Store(int64(100 * share)) }
	hide := progress.New(a.stderr).Show(func() string {
		if percent.Load() == 100 {
			return "examining the clusters that are large, or not yet seen to recur"
		}
		return fmt.Sprintf("counted %d%% of the pattern", percent.Load())
	})
	taken, err := takeCensus(ctx, grid, f.options)
	if hide(); err != nil {
		return err
	}
	if f.out != "" {
		if err := a.dest(f.out).Write(ctx, taken.WriteCSV); err != nil {
			return err
		}
	}
	report := censusReport{
		Rule: facts.Rule.String(), Topology: facts.Topology(), Generation: facts.Generation, Population: taken.Population(), Objects: taken.Objects,
		Unsettled: taken.Unsettled.Count, UnsettledCells: taken.Unsettled.Cells, EdgeDependent: taken.EdgeDependent.Count, EdgeDependentCells: taken.EdgeDependent.Cells,
	}
	if f.options.Find != "" {
		report.Found = append([]census.Region{}, taken.Found...)
	}
	return a.summarize(ctx, func(out io.Writer) error {
		if f.json {
			return printJSON(out, report)
		} else if f.options.Find != "" {
			return a.printFound(out, taken.Found, grid.Torus == nil)
		}
		return printCensus(out, report, taken)
	}, f.out)
}

func takeCensus(ctx context.Context, grid gridfile.Grid, options census.Options) (_ *census.Census, err error) {
	torus, r := (*cells.Grid)(grid.Torus), grid.Plane.Rule
	if torus != nil {
		r = torus.Rule()
	}
	if options.Find, err = codeToFind(r, options.Find); err != nil {
		return nil, err
	}
	taker, err := census.New(r, options)
	if err != nil {
		return nil, err
	} else if torus != nil {
		return taker.Grid(ctx, torus)
	}
	return taker.Plane(ctx, grid.Plane)
}

// codeToFind reads the value of --find.
func codeToFind(r rule.Rule, text string) (string, error) {
	code := cmp.Or(apgcode.CodeOf(r, text), strings.ToLower(strings.TrimPrefix(text, "apg:")))
	if code == "" || code == object.Unsettled.Code || code == object.EdgeDependent.Code || strings.HasPrefix(code, "ov_") {
		return code, nil
	}
	// Another phase may draw longer than the one that is named, but a far longer code would only exhaust memory.
	if len(code) > 4*apgcode.LongestDrawing {
		return "", exit.Inputf("--find %.20q... has %d characters, and census draws no object in more than %d; give the code that it lists instead, which starts with ov_",
			code, len(code), apgcode.LongestDrawing)
	}
	drawn, err := apgcode.Decode(code)
	if err != nil {
		return "", exit.Inputf("--find takes an apgcode, one of the names that census gives under B3/S23, unsettled or edge_dependent; %w", err)
	}
	finder, err := object.NewFinder(r)
	if err != nil {
		return "", err
	}
	// A code may draw its object in any phase or orientation, but a census has one code for all.
	finder.AddCells(drawn)
	switch objects := finder.Objects(object.UsualEffort); {
	case slices.ContainsFunc(objects, object.Object.IsUnsettled): // too hard to name here, so the code is taken as it is
	case len(objects) == 1:
		return objects[0].Kind.Code, nil
	case len(objects) > 1 && strings.HasPrefix(code, "xs"):
		return "", exit.Inputf("--find %.60s: that is %d objects, which census counts one by one; find one of them, such as %.60s", code, len(objects), objects[0].Kind.Code)
	}
	return code, nil
}

// printFound puts nothing but regions on standard output, for a script's loop.
func (a *app) printFound(out io.Writer, found []census.Region, onPlane bool) error {
	if len(found) > 0 && onPlane {
		a.notef("these are the plane's coordinates; give them to render or watch with --plane")
	}
	if len(found) == 0 {
		a.notef("there is no such object")
	} else if len(found) == census.MostFound {
		a.notef("the list ends at %d; there may be more", census.MostFound)
	}
	var text strings.Builder
	for _, region := range found {
		fmt.Fprintln(&text, region)
	}
	_, err := io.WriteString(out, text.String())
	return err
}

func printCensus(out io.Writer, report censusReport, taken *census.Census) error {
	var text fields
	text.add("generation", "%d", report.Generation)
	text.add("population", "%d", report.Population)
	for _, row := range taken.Unnamed() {
		text.add(row.Code, "%s with %s in all; one is at %v", countOf(row.Count, "cluster"), countOf(row.Cells, "cell"), row.First)
	}
	addObjects(&text, taken.Objects)
	_, err := text.WriteTo(out)
	return err
}

// addObjects ends a summary with a table of objects.
func addObjects(text *fields, rows []census.Row) {
	var total int64
	countWidth, nameWidth, regionWidth := len("count"), len("name"), len("one is at")
	for _, row := range rows {
		total += row.Count
		countWidth, nameWidth = max(countWidth, len(humanize.Comma(row.Count))), max(nameWidth, len(row.Name))
		regionWidth = max(regionWidth, len(row.First.String()))
	}
	if text.add("objects", "%s, of %s", humanize.Comma(total), countOf(int64(len(rows)), "kind")); total == 0 {
		return
	}
	// The apgcode comes last, since it may be very long.
	line := func(count, share, name, region, code string) {
		fmt.Fprintf(text, "%*s  %8s  %-*s  %-*s  %s\n", countWidth, count, share, nameWidth, name, regionWidth, region, code)
	}
	fmt.Fprintln(text)
	line("count", "share", "name", "one is at", "apgcode")
	for _, row := range rows {
		line(humanize.Comma(row.Count), fmt.Sprintf("%.3g", row.Share), row.Name, row.First.String(), row.Code)
	}
}
