package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/base/progress"
	"github.com/lifebatch/lifebatch/internal/base/units"
	"github.com/lifebatch/lifebatch/internal/batch/search"
	"github.com/lifebatch/lifebatch/internal/batch/sweep"
	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/grid/apgcode"
	"github.com/lifebatch/lifebatch/internal/grid/rule"
	"github.com/lifebatch/lifebatch/internal/store/outfile"
)

type searchFlags struct {
	job     search.Job
	out     string
	maxTime time.Duration
	json    bool
}

// A searchReport is the JSON of a search.
type searchReport struct {
	Status   string        `json:"status"`
	Rule     string        `json:"rule"`
	Root     string        `json:"root"`
	Symmetry string        `json:"symmetry"`
	Soups    int64         `json:"soups"`
	Done     int64         `json:"done"`
	Ran      int64         `json:"ran"`
	Seconds  float64       `json:"seconds"`
	Objects  []search.Row  `json:"objects"`
	Longest  []search.Life `json:"longest"`
}

func (a *app) searchCommand() *cobra.Command {
	var f searchFlags
	f.job.Rule = rule.Life
	f.job.Symmetry, _ = apgcode.ParseSymmetry("C1")
	command := &cobra.Command{
		Use:   "search --root TEXT --soups N -o FILE",
		Short: "Run Catagolue's soups to their end, and count the objects that they leave",
		Example: `  lifebatch search --root k_2027 --soups 1e6 -o objects.csv
  lifebatch search --root k_2027 --soups 1e5 --symmetry D8_1 --rule B36/S23 -o highlife.csv
  lifebatch watch apg:C1/k_202741`,
		Long: `A soup's name is the root and then its number, from 0. The CSV has a row for each kind of object,
and its sample is the first soup that left one: apg:SYMMETRY/SAMPLE opens that in other commands.
Nothing is sent to Catagolue.

After an interruption or a crash, or with a larger --soups, the same command does only what is
missing. It knows the file by the folder FILE.search beside it.`,
		Args:              exactArgs("only flags; the CSV goes after -o", 0),
		ValidArgsFunction: cobra.NoFileCompletions,
		Annotations:       map[string]string{sharesRanks: "yes"},
		RunE:              func(command *cobra.Command, _ []string) error { return a.search(command.Context(), f) },
	}
	flags := command.Flags()
	flags.StringVar(&f.job.Root, "root", "", "the `TEXT` with which every soup's name starts")
	flags.Var(parsed(&f.job.Soups, units.ParsePositive), "soups", "run the first `N` soups")
	flags.Var(offering(parsed(&f.job.Symmetry, apgcode.ParseSymmetry), apgcode.Symmetries()...), "symmetry",
		"the soups' `SYMMETRY` as on Catagolue, such as C2_4, D8_1 or 8x32 (default C1)")
	flags.Var(offering(parsed(&f.job.Rule, parseSearchRule), commonRules...), "rule",
		"an isotropic `RULE` without B0, such as B36/S23, B2-a/S12 or HighLife (default B3/S23)")
	flags.VarP(parsed(&f.out, parsePath), "out", "o", "the CSV `FILE` to write or continue; - is standard output")
	flags.Var(parsed(&f.maxTime, units.ParseDuration), "max-time", "save and stop within the wall time `D`, such as 90s or 23h50m")
	flags.Var(parsed(&f.job.Workers, units.ParsePositiveInt), "workers", "search on `N` threads (default: the CPUs that the process may use)")
	flags.Var(offering(parsed(&f.job.Kernel, parseKernel), kernels()...), "kernel", "the `KERNEL`: auto, avx512, avx2, neon or portable (default auto)")
	flags.BoolVar(&f.json, "json", false, "print the summary, with all objects, as one JSON object")
	return command
}

// parsePlaneRule refuses a suffix that gives edges, and names what to use instead.
func parsePlaneRule(text, instead string) (suffixedRule, error) {
	r, err := new(ruleFlags).parseRule(text)
	if err == nil && r.suffix != "" && !r.bounds.IsPlane {
		err = fmt.Errorf("this command works on the infinite plane, so leave out the suffix; for a grid with edges, use %s", instead)
	}
	return r, err
}

func parseSearchRule(text string) (rule.Rule, error) {
	r, err := parsePlaneRule(text, "sweep --census")
	if err != nil {
		return rule.Rule{}, err
	}
	return rule.Parse(r.rule.String())
}

func (a *app) search(ctx context.Context, f searchFlags) error {
	if err := f.job.Check(); err != nil {
		return err
	} else if f.out == "" && !f.json {
		return exit.Inputf("name the CSV with -o FILE, or -o - for standard output")
	}
	ctx = a.stopOnSignal(a.stopWithin(ctx, f.maxTime))
	meter := &sweepMeter{line: progress.New(a.stderr), alike: true}
	job, dest := f.job, a.dest(f.out)
	job.Comm, job.FS, job.Note = a.ranks, disk, meter.line.Notef
	job.Progress = func(done int64) {
		meter.update(sweep.Progress{Done: done, Total: job.Soups, Share: float64(done) / float64(job.Soups)})
	}
	dest.WarnUncompressed(meter.line.Notef)
	err := comm.OnFirstRank(a.ranks, func() error {
		if dest.IsStream() {
			return dest.Check(outfile.Use{})
		}
		job.Path = f.out // which package search checks, since it may have to continue it
		return nil
	})
	if err != nil {
		return err
	}
	hide, began := meter.line.Show(meter.describe), time.Now()
	summary, err := search.Run(ctx, job)
	if hide(); summary == nil {
		return err
	}
	report := searchReport{
		"done", job.Rule.String(), job.Root, job.Symmetry.String(), job.Soups, summary.Done, summary.Done - meter.first.Done,
		time.Since(began).Seconds(), summary.Objects, summary.Longest,
	}
	if err != nil {
		report.Status = "stopped"
	}
	if errors.Is(err, exit.ErrStopped) && job.Path != "" {
		err = fmt.Errorf("%w; repeat the command to go on", err)
	}
	err = cmp.Or(comm.OnFirstRank(a.ranks, func() error {
		if !dest.IsStream() {
			return nil
		}
		return dest.Write(ctx, summary.WriteCSV)
	}), err)
	return errors.Join(err, a.summarize(ctx, func(out io.Writer) error {
		if f.json {
			return printJSON(out, report)
		}
		return report.print(out)
	}, f.out))
}

// print shows the two ends of the census, since the CSV has it all.
func (r searchReport) print(out io.Writer) error {
	const shown = 5 // at each end
	var text fields
	var total int64
	for _, row := range r.Objects {
		total += row.Count
	}
	text.add("soups", "%s of %s, %s, under %s", humanize.Comma(r.Done), humanize.Comma(r.Soups), r.Symmetry, r.Rule)
	if r.Ran > 0 {
		text.add("ran", "%s in %s, %s a second", humanize.Comma(r.Ran), units.Duration(time.Duration(r.Seconds*float64(time.Second))), roundRate(float64(r.Ran)/r.Seconds))
	}
	text.add("objects", "%s, of %s", humanize.Comma(total), countOf(int64(len(r.Objects)), "kind"))

	table := newTable(&text)
	for i, row := range r.Objects {
		if i == 0 {
			fmt.Fprintln(table, "\ncount\tname\tsample\t  apgcode")
		}
		if i < shown || i >= len(r.Objects)-shown {
			fmt.Fprintf(table, "%s\t%s\t%s\t  %s\n", humanize.Comma(row.Count), row.Name, units.Printable(row.Sample), row.Code)
		} else if i == shown {
			fmt.Fprintln(table, "...\t\t\t")
		}
	}
	for i, life := range r.Longest {
		if i == 0 {
			fmt.Fprintln(table, "\nsettles at\t  longest-lived soups")
		}
		fmt.Fprintf(table, "%d\t  %s\n", life.SettledAt, units.Printable(life.Soup))
	}
	table.Flush()
	_, err := text.WriteTo(out)
	return err
}
