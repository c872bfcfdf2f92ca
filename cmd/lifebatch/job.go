package main

import (
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/lifebatch/lifebatch/internal/base/progress"
	"github.com/lifebatch/lifebatch/internal/base/units"
	"github.com/lifebatch/lifebatch/internal/batch/job"
	"github.com/lifebatch/lifebatch/internal/batch/stats"
	"github.com/lifebatch/lifebatch/internal/store/gridfile"
	"github.com/lifebatch/lifebatch/internal/store/rundir"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
)

// jobFlags are the flags that run and resume share.
type jobFlags struct {
	request     job.Request
	engine      engineFlags
	untilStable bool
	json, quiet bool
	snapshots   stats.Spacing
}

func (f *jobFlags) add(flags *pflag.FlagSet) {
	r := &f.request
	flags.Var(optional(&r.To, units.ParseCount), "to", "the generation `GEN` to reach (default: run until stopped)")
	flags.BoolVar(&f.untilStable, "until-stable", false, "end at the first generation that later recurs; --to is then the limit")
	flags.Var(parsed(&r.MaxTime, units.ParseDuration), "max-time", "save and stop within the wall time `D`, such as 90s or 23h50m")
	flags.Var(parsed(&r.SnapshotInterval, units.ParseDuration), "snapshot-interval", "the wall time `D` between snapshots (default 10m)")
	flags.Var(offering(parsed(&f.snapshots, parseSnapshotEvery), "log", off), "snapshot-every", "also save at every multiple of `N` generations; log or log:N saves 20 or N a decade; or off")
	flags.Var(offering(parsed(&r.Keep, parseKeep), "all"), "keep", "keep the newest `N` snapshots, or all (default 3)")
	flags.VarP(parsed(&r.Out, parsePath), "out", "o", "write the final grid to `FILE`, or - for standard output")
	addFormatFlags(flags, &r.Format, &r.Force)
	flags.Var(parsed(&r.Stats, parsePath), "stats", "write generation, population and density to the CSV `FILE`, or off")
	flags.Var(offering(parsed(&r.Spacing, stats.ParseSpacing), "log"), "stats-every", "a row at every multiple of `N` (default 1; for Hashlife a power of two is far cheaper); log or log:N gives 20 or N rows a decade")
	flags.Var(offering(optional(&r.Columns, parseColumns), "births,deaths", "births", "deaths", off), "stats-columns", "add the columns in `LIST`: births and deaths, the cells that came alive or died in the step to each row; or off")
	flags.Var(parsed(&r.Frames, parsePath), "frames", "write the grid at each generation to `FILE`: one 3-D .npy, numbered files such as f%04d.png, - for a stream that ffmpeg reads, or off")
	flags.Var(parsed(&r.FramesEvery, units.ParsePositive), "frames-every", "a frame at the start, the end, and every multiple of `N` (default 1)")
	flags.Var(parsed(&r.Region, parseFixedRegion), "region", "crop the frames to `X,Y,WxH`, counted from the top left of a grid, or on the plane as in the box that info gives")
	f.engine.addWithHashlife(flags)
	flags.BoolVar(&f.json, "json", false, "print the summary as one JSON object")
	flags.BoolVar(&f.quiet, "quiet", false, "print no progress, and no summary but that of --json; warnings and errors remain")
}

// off is the value that drops a stored setting.
const off = "off"

func parseSnapshotEvery(text string) (stats.Spacing, error) {
	if strings.EqualFold(text, off) {
		return stats.Spacing{Every: job.Off}, nil
	}
	spacing, err := stats.ParseSpacing(text)
	if err != nil {
		err = errors.New("write a number of generations, at least 1, or off; or log, or log:N for up to 200 a decade")
	}
	return spacing, err
}

func parseColumns(text string) (stats.Columns, error) {
	if strings.EqualFold(text, off) {
		return "", nil
	}
	return stats.ParseColumns(text)
}

func parseFixedRegion(text string) (image.Rectangle, error) {
	region, err := parseRegion(text)
	if region.live {
		err = errors.New("frames need a fixed rectangle; write X,Y,WxH")
	}
	return region.cells, err
}

func parseKeep(text string) (int64, error) {
	if strings.EqualFold(text, "all") {
		return rundir.KeepAll, nil
	}
	keep, err := units.ParsePositive(text)
	if err != nil {
		return 0, errors.New("write a number of snapshots, at least 1, or all")
	}
	return keep, nil
}

func (a *app) runJob(command *cobra.Command, flags *jobFlags) error {
	request := flags.request
	request.Engine = flags.engine.options
	request.SnapshotEvery, request.SnapshotsPerDecade = flags.snapshots.Every, flags.snapshots.PerDecade
	if request.Stats == off {
		request.Stats, request.NoStats = "", true
	}
	if request.Frames == off {
		request.Frames, request.NoFrames = "", true
	}
	if command.Flags().Changed("engine") {
		request.Dense = &request.Engine.Dense
	}
	if command.Flags().Changed("until-stable") {
		request.UntilStable = &flags.untilStable
	}

	ctx, stop := context.WithCancelCause(command.Context())
	a.atExit(func() { stop(nil) })
	ctx = a.stopOnSignal(ctx)
	if request.Start != nil {
		request.Start.Source.Stdin = a.stdin
	}
	env := job.Env{FS: disk, Comm: a.ranks, Stdout: a.stdout, Line: progress.New(a.stderr), Loaded: limitGarbageOfRun(request.Engine.Memory), OutOfTime: stop}
	env.Observable, env.FreeSpace, env.Line.Quiet = true, vfs.FreeSpace, flags.quiet
	summary, err := job.Run(ctx, env, request)
	if summary == nil || flags.quiet && !flags.json {
		return err
	}
	return errors.Join(err, a.summarize(ctx, func(out io.Writer) error {
		if flags.json {
			return printJSON(out, summary)
		}
		return printSummary(out, summary)
	}, request.Out, request.Stats, request.Frames))
}

func printSummary(out io.Writer, s *job.Summary) error {
	var text fields
	switch {
	case s.Bound:
		text.add("status", "stable: period %d, settled at or before generation %d", s.Period, *s.SettledAt)
	case s.Status == job.Stable:
		text.add("status", "stable: period %d, settled at generation %d", s.Period, *s.SettledAt)
	case s.Unsettled:
		text.add("status", "done: no repeat within the limit")
	default:
		text.add("status", "%s", s.Status)
	}
	switch box := s.Box; {
	case box != nil && box.Width == 0:
		text.add("plane", "no live cells")
	case box != nil:
		text.add("plane", "live cells in %dx%d, from %d,%d", box.Width, box.Height, box.X, box.Y)
	case hasOtherEdges(s.Topology):
		text.add("size", "%s", describeGrid(int(s.Width), int(s.Height), s.Topology))
	default:
		text.add("torus", "%dx%d", s.Width, s.Height)
	}
	if box := s.Box; box != nil && box.Width > 0 && (box.Width != s.Width || box.Height != s.Height) {
		text.add("frame", "%dx%d", s.Width, s.Height)
	}
	text.add("rule", "%s", s.Rule)
	if s.Values != nil {
		text.add("chance", "%s", s.Describe())
	}
	text.add("generation", "%d", s.Generation)
	text.add("population", "%v (density %.4g)", s.Population, s.Density)
	text.add("digest", "%s", s.Digest)
	if s.StepSeconds > 0 {
		took := units.Duration(time.Duration(s.StepSeconds * float64(time.Second)))
		if s.Rate > 0 {
			took += fmt.Sprintf(", %.3g cell updates/s", s.Rate)
		}
		text.add("stepping", "%s, %s, %s kernel", took, countOf(int64(s.Workers*s.Ranks), "worker"), s.Kernel)
	}
	if s.Dir != "" {
		text.add("folder", "%s", s.Dir)
	}
	if s.Out != "" && s.Out != gridfile.Standard {
		text.add("wrote", "%s", s.Out)
	}
	_, err := text.WriteTo(out)
	return err
}
