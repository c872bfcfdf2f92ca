package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/lifebatch/lifebatch/bench"
	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/base/progress"
	"github.com/lifebatch/lifebatch/internal/base/units"
	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/edge"
	"github.com/lifebatch/lifebatch/internal/store/outfile"
	"github.com/lifebatch/lifebatch/tile"
)

type benchFlags struct {
	options   bench.Options
	rule      ruleFlags
	baselines []string
	csv       string
	json      bool
}

var allBaselines = []string{string(bench.Naive), string(bench.Portable), string(bench.Golly)}

func (a *app) benchCommand() *cobra.Command {
	var f benchFlags
	command := &cobra.Command{
		Use:   "bench",
		Short: "Measure throughput, speedup and efficiency over worker counts",
		Example: `  lifebatch bench
  lifebatch bench --size 4096 --halo 1,auto --csv halo.csv
  lifebatch bench --weak --workers 1,2,4,8 --json
  lifebatch bench --size 2048 --workers 1 --baseline all
  lifebatch bench --size 4096 --halo 8 --tile 256,1024x64,4096x16,auto --csv tile.csv
  lifebatch plot halo.csv -o halo.svg`,
		Long: `Every combination of size, kernel, halo, tile and workers steps the same 50% soup with the
dense engine. Only stepping is timed, after a warm-up. Repeats are interleaved, the median is
shown, and all must end with the same cells.`,
		Args:              exactArgs("only flags, such as --size 4096", 0),
		ValidArgsFunction: cobra.NoFileCompletions,
		Annotations:       map[string]string{sharesRanks: "yes", outputHint: "use --csv FILE, and lifebatch plot for a chart of it"},
		RunE:              func(command *cobra.Command, _ []string) error { return a.bench(command.Context(), f) },
	}
	flags := command.Flags()
	flags.Var(listOf(&f.options.Sizes, parseBenchSize), "size", "a `LIST` of tori, each WxH or one number (default 16384, or 8192 with --weak)")
	flags.Var(listOf(&f.options.Workers, units.ParsePositiveInt), "workers", "a `LIST` of worker counts (default 1, 2, 4 ... and all CPUs)")
	flags.Var(offering(listOf(&f.options.Kernels, parseKernel), kernels()...), "kernel", "a `LIST` of auto, avx512, avx2, neon and portable (default auto)")
	flags.Var(offering(listOf(&f.options.Halos, parseHalo), "auto"), "halo", "a `LIST` of generations between halo exchanges, or auto (default auto)")
	flags.Var(offering(listOf(&f.options.Tiles, parseTile), "auto"), "tile", "a `LIST` of the cells that a worker steps at a time, each WxH, one number or auto (default auto)")
	flags.BoolVar(&f.options.Weak, "weak", false, "weak scaling: give each worker a grid of --size")
	baselines := slices.Concat(allBaselines, []string{"all"})
	flags.Var(offering(listOf(&f.baselines, oneOf(baselines...)), baselines...), "baseline", "also time a `LIST` of naive, portable and bgolly, or all")
	f.rule.add(flags, "")
	flags.Var(parsed(&f.options.Repeats, units.ParsePositiveInt), "repeats", "time each case `N` times (default 5)")
	flags.Var(parsed(&f.options.Duration, units.ParseDuration), "time", "take about the wall time `D` in all (default 20s)")
	flags.Var(parsed(&f.options.Generations, units.ParsePositive), "to", "step each repeat to generation `GEN` (default: to fit --time)")
	flags.Var(parsed(&f.csv, parsePath), "csv", "write the rows to a CSV `FILE` too; - is standard output")
	flags.BoolVar(&f.json, "json", false, "print the report as one JSON object")
	return command
}

func parseBenchSize(text string) (bench.Size, error) {
	size, err := units.ParseSize(text)
	return bench.Size(size), err
}

func parseTile(text string) (bench.Size, error) {
	if strings.EqualFold(text, "auto") {
		return bench.Size{}, nil
	}
	return parseBenchSize(text)
}

func (a *app) bench(ctx context.Context, f benchFlags) error {
	if f.options.Duration > 0 && f.options.Generations > 0 {
		return exit.Inputf("give either --time, which chooses the generations to fit, or --to, not both")
	}
	csv := a.dest(f.csv)
	if f.csv != "" {
		if err := comm.OnFirstRank(a.ranks, func() error { return csv.Check(outfile.Use{}) }); err != nil {
			return err
		}
		csv.WarnUncompressed(a.notef)
	}
	ctx = a.stopOnSignal(ctx)
	report, err := a.measure(ctx, f)
	if err != nil {
		return err
	}
	report.Version = cmp.Or(programVersion(), report.Version)

	if f.csv != "" && a.ranks.Rank() == 0 {
		err = csv.Write(ctx, func(w io.Writer) error { return writeBenchCSV(w, report) })
	}
	return comm.FirstError(a.ranks, errors.Join(err, a.summarize(ctx, func(out io.Writer) error {
		if f.json {
			return printJSON(out, report)
		}
		return printBench(out, report)
	}, f.csv)))
}

func (a *app) measure(ctx context.Context, f benchFlags) (*bench.Report, error) {
	rule, topology, err := f.rule.forSoups()
	if err != nil {
		return nil, err
	}
	if size := f.rule.suffixSize(); f.options.Sizes == nil && size != (units.Size{}) {
		f.options.Sizes = []bench.Size{bench.Size(size)}
	}
	line := progress.New(a.stderr)
	f.options.Baselines = chooseBaselines(f.baselines, line)
	f.options.NewTorus = func(width, height int) (*tile.Torus, error) { return newBand(a.ranks, width, height, rule, topology) }

	var status atomic.Pointer[string]
	status.Store(new("warming up"))
	f.options.Progress = func(done, total int) {
		if done > 0 {
			status.Store(new(fmt.Sprintf("%d of %d repeats timed", done, total)))
		}
	}
	defer line.Show(func() string { return *status.Load() })()

	report, err := bench.Run(ctx, f.options)
	if errors.Is(err, context.Canceled) {
		return nil, exit.Mark(exit.ErrStopped, errors.New("stopped before the measurements were complete"))
	}
	return report, err
}

// newBand returns this rank's part of an empty torus. It is collective.
func newBand(ranks comm.Comm, width, height int, rule tile.Rule, topology edge.Topology) (*tile.Torus, error) {
	grid, err := cells.New(width, height, ranks)
	if err == nil {
		err = grid.SetTopology(topology)
	}
	if err := comm.FirstError(ranks, err); err != nil {
		return nil, err
	}
	torus := (*tile.Torus)(grid)
	torus.SetRule(rule)
	return torus, nil
}

func chooseBaselines(names []string, line *progress.Line) (baselines []bench.Baseline) {
	if slices.Contains(names, "all") {
		names = allBaselines
	}
	for _, name := range names {
		if bench.Baseline(name) == bench.Golly {
			if _, err := exec.LookPath(name); err != nil {
				line.Notef("warning: bgolly is not on the PATH, so it is left out")
				continue
			}
		}
		baselines = append(baselines, bench.Baseline(name))
	}
	return baselines
}
