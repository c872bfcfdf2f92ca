package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/base/progress"
	"github.com/lifebatch/lifebatch/internal/base/units"
	"github.com/lifebatch/lifebatch/internal/batch/stats"
	"github.com/lifebatch/lifebatch/internal/batch/sweep"
	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/store/outfile"
	"github.com/lifebatch/lifebatch/internal/store/sweepdir"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
)

type sweepFlags struct {
	plan      sweep.Plan
	rule      ruleFlags
	ruleFiles []string
	engine    engineFlags
	out       string
	census    string
	stats     string
	spacing   stats.Spacing
	maxTime   time.Duration
	json      bool
}

func (a *app) sweepCommand() *cobra.Command {
	f := sweepFlags{plan: sweep.Plan{To: sweep.NoLimit}, spacing: stats.Spacing{Every: 1}}
	command := &cobra.Command{
		Use:   "sweep --size LIST -o FILE",
		Short: "Run many soups over sizes, rules, densities and seeds into one CSV",
		Example: `  lifebatch sweep --size 64,128,256 --seeds 1-1000 --until-stable -o settling.csv
  lifebatch sweep --size 512 --soup 0.1,0.3,0.5,0.7 --seeds 1-100 --to 1e4 -o ash.csv
  lifebatch sweep --size 64 --rules all --seeds 1 --to 1000 -o rules.csv
  lifebatch sweep --size 128 --update-rate 0.05:1:0.05 --seeds 1-10 --to 5000 -o rates.csv
  lifebatch sweep --size 256 --to 1e4 -o soups.csv --stats decay.csv --stats-every log
  lifebatch plot settling.csv -o settling.svg`,
		Long: `Every combination of size, rule, update rate, noise, density and seed gets a row, in that order.
A soup that has not settled has empty settled_at and period columns. A list of numbers may hold
ranges, FIRST:LAST:STEP, such as 0.05:0.95:0.05.

After an interruption or a crash, the same command does only what is missing. It knows the
file by the folder FILE.sweep beside it.`,
		Args:              exactArgs("only flags; a list is separated by commas, and the CSV goes after -o", 0),
		ValidArgsFunction: cobra.NoFileCompletions,
		Annotations:       map[string]string{sharesRanks: "yes"},
		RunE: func(command *cobra.Command, _ []string) (err error) {
			if f.plan.Rule, f.plan.Topology, err = f.rule.forSoups(); err != nil {
				return err
			}
			if size := f.rule.suffixSize(); f.plan.Sizes == nil && size != (units.Size{}) {
				f.plan.Sizes = []units.Size{size}
			}
			switch {
			case f.plan.Sizes == nil:
				return exit.Inputf("give the sizes to sweep, as in --size 64,128")
			case !command.Flags().Changed("to") && !f.plan.UntilStable:
				return exit.Inputf("say where each soup ends, with --to, --until-stable or both")
			case f.plan.Rules != nil && command.Flags().Changed("rule"):
				return exit.Inputf("give --rule or --rules, not both")
			case f.stats == "" && command.Flags().Changed("stats-every"):
				return exit.Inputf("--stats-every needs --stats FILE")
			case f.out == "":
				return exit.Inputf("name the CSV with -o FILE, or -o - for standard output")
			}
			return a.sweep(command.Context(), f)
		},
	}
	flags := command.Flags()
	flags.Var(listOf(&f.plan.Sizes, units.ParseSize), "size", "a `LIST` of tori, each WxH or one number for a square")
	flags.Var(listOf(&f.plan.Densities, units.ParseDensity), "soup", "a `LIST` of starting densities (default 0.5)")
	flags.Var(listOf(&f.plan.Seeds, sweep.ParseSeedRange), "seeds", "a `LIST` of seeds and ranges, such as 1-1000,5000 (default 1-100)")
	flags.Var(listOf(&f.plan.Seeds, sweep.ParseSeedRange), "seed", "the same as --seeds")
	flags.Lookup("seed").Hidden = true
	f.rule.add(flags, "")
	flags.Var(offering(ruleList(&f.plan.Rules, &f.ruleFiles), append([]string{"all"}, commonRules...)...), "rules",
		"a `LIST` of rules, @FILE with one on each line, or all for the 262,144 B/S rules; adds the column rule")
	flags.Var(listOf(&f.plan.UpdateRates, units.ParseProbability), "update-rate", "a `LIST` of probabilities that a cell takes its next state (default 1); adds the column update_rate")
	flags.Var(listOf(&f.plan.Noises, units.ParseProbability), "noise", "a `LIST` of probabilities that a cell then flips (default 0); adds the column noise")
	flags.Var(parsed(&f.plan.To, units.ParseCount), "to", "the generation `GEN` to reach, or the limit with --until-stable")
	flags.BoolVar(&f.plan.UntilStable, "until-stable", false, "end each soup at the first generation that later recurs")
	flags.StringVarP(&f.out, "out", "o", "", "the CSV `FILE` to write or continue; - is standard output")
	flags.Var(parsed(&f.census, parsePath), "census", "count the objects in each group's final grids, and write them to the CSV `FILE` at the end")
	flags.Var(parsed(&f.stats, parsePath), "stats", "write each group's mean density over time, with its standard error, to the CSV `FILE` at the end")
	flags.Var(offering(parsed(&f.spacing, stats.ParseSpacing), "log"), "stats-every", "a row at every multiple of `N` (default 1); log or log:N gives 20 or N rows a decade")
	flags.Var(parsed(&f.maxTime, units.ParseDuration), "max-time", "save and stop within the wall time `D`, such as 90s or 23h50m")
	f.engine.add(flags)
	flags.BoolVar(&f.json, "json", false, "print the summary as one JSON object")
	return command
}

func (a *app) sweep(ctx context.Context, f sweepFlags) error {
	if f.plan.Densities == nil {
		f.plan.Densities = []float64{0.5}
	}
	if f.plan.Seeds == nil {
		f.plan.Seeds = []sweep.SeedRange{{First: 1, Last: 100}}
	}
	ctx = a.stopOnSignal(a.stopWithin(ctx, f.maxTime))

	meter := &sweepMeter{line: progress.New(a.stderr), alike: len(f.plan.Sizes) == 1 && len(f.plan.Densities) == 1}
	job := sweep.Job{Plan: f.plan, Engine: f.engine.options, Comm: a.ranks, FS: disk, Path: f.out, Progress: meter.update, Note: meter.line.Notef, Reclaim: collectGarbage}
	if job.Census = f.census != ""; f.stats != "" {
		job.Stats = &sweep.Stats{Spacing: f.spacing, Deliver: func(write func(io.Writer) error) error { return a.dest(f.stats).Write(ctx, write) }}
	}
	defer spaceOutCollections(f.engine.options.Workers)()
	dest := a.dest(f.out)
	dest.WarnUncompressed(meter.line.Notef)
	closeStream := func() error { return nil }
	err := comm.OnFirstRank(a.ranks, func() error {
		if err := cmp.Or(a.checkSweepResult(f, "census", f.census), a.checkSweepResult(f, "stats", f.stats)); err != nil || !dest.IsStream() {
			return err // package sweep checks a file, which it may have to continue
		}
		if err := dest.Check(outfile.Use{}); err != nil {
			return err
		}
		stream := dest.OpenStream(ctx)
		job.Stream, closeStream = stream, stream.Close
		return nil
	})
	if err != nil {
		return err
	}
	hide := func() {}
	if !dest.IsTerminal() { // rows on the terminal are progress enough
		hide = meter.line.Show(meter.describe)
	}
	began := time.Now()
	summary, err := sweep.Run(ctx, job)
	hide()
	if err = cmp.Or(vfs.CannotWrite(dest.String(), closeStream()), err); summary == nil {
		return err
	}
	if err == nil && job.Census && a.ranks.Rank() == 0 {
		err = a.dest(f.census).Write(ctx, summary.WriteCensus)
	}
	report := newSweepReport(summary, f.plan, meter.first, meter.last, time.Since(began))
	if errors.Is(err, exit.ErrStopped) && !dest.IsStream() {
		err = fmt.Errorf("%w; repeat the command to go on", err)
	}
	return errors.Join(err, a.summarize(ctx, func(out io.Writer) error {
		if f.json {
			return report.printJSON(out)
		}
		return report.print(out)
	}, f.out, cmp.Or(f.census, f.out), cmp.Or(f.stats, f.out)))
}

// stopWithin ends a context in time to save before --max-time, if that was given.
func (a *app) stopWithin(ctx context.Context, maxTime time.Duration) context.Context {
	if maxTime > 0 {
		var cancel func()
		ctx, cancel = context.WithTimeoutCause(ctx, maxTime-min(maxTime/10, 5*time.Second), errors.New("--max-time"))
		a.atExit(cancel)
	}
	return ctx
}

// checkSweepResult refuses a --census or --stats that could not be written at the end.
func (a *app) checkSweepResult(f sweepFlags, flag, path string) error {
	if path == "" {
		return nil
	}
	dest := a.dest(path)
	for _, own := range []string{f.out, sweepdir.Sweep.Dir(f.out), sweepdir.Sweep.Record(f.out), sweepdir.Sweep.Lock(f.out), sweepdir.Stats(f.out)} {
		if dest.Collides(a.dest(own)) {
			return exit.Inputf("--%s and -o would both write to %v; give the %[1]s a file of its own", flag, dest)
		}
	}
	if slices.ContainsFunc(f.ruleFiles, func(list string) bool { return vfs.SameFile(disk, list, path) }) {
		return exit.Inputf("--%s would overwrite the list of rules in %v; choose another name", flag, dest)
	}
	if f.census != "" && f.stats != "" && a.dest(f.census).Collides(a.dest(f.stats)) {
		return exit.Inputf("--census and --stats would both write to %v; give each a file of its own", dest)
	}
	dest.WarnUncompressed(a.notef)
	return dest.Check(outfile.Use{})
}
