package main

import (
	"bytes"
	"fmt"
	"io"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/lifebatch/lifebatch/internal/gridfile"
	"github.com/lifebatch/lifebatch/internal/units"
)

func (a *app) infoCommand() *cobra.Command {
	var source sourceFlags
	var asJSON, verify bool
	command := &cobra.Command{
		Use:   "info FILE|DIR",
		Short: "Describe a pattern, a snapshot or a run",
		Example: `  lifebatch info acorn.rle
  lifebatch info runs/big --json
  lifebatch info runs/big --verify`,
		Long: `A run is described by its newest good snapshot. Without --verify, only the
headers of snapshots are read. With it, the exit code is 3 if any is damaged.
Nothing is changed, so it is safe on a run that is under way.`,
		Args: exactArgs("one file or folder", 1),
		RunE: func(_ *cobra.Command, args []string) error {
			report, err := gridfile.Examine(a.fileSource(args[0], &source), verify)
			if report == nil {
				return err
			}
			show := printReport
			if asJSON {
				show = func(out io.Writer, report *gridfile.Report) error { return printJSON(out, report) }
			}
			if err := show(a.stdout, report); err != nil {
				return err
			}
			return err
		},
	}
	command.Flags().BoolVar(&verify, "verify", false, "read and check every byte, of every snapshot of a run")
	command.Flags().BoolVar(&asJSON, "json", false, "print one JSON object")
	source.addFileFlags(command.Flags())
	return command
}

func printReport(out io.Writer, report *gridfile.Report) error {
	var text bytes.Buffer
	line := func(name, format string, args ...any) {
		fmt.Fprintf(&text, "%-11s %s\n", name, units.Printable(fmt.Sprintf(format, args...)))
	}
	shape := "torus"
	if !report.Torus {
		shape = "box; the pattern states no torus"
	}
	line("format", "%s", report.Format)
	line("size", "%dx%d %s", report.Width, report.Height, shape)
	line("rule", "%s", report.Rule)
	line("generation", "%s", humanize.Comma(report.Generation))
	line("population", "%s", humanize.Comma(report.Population))
	line("density", "%.4g", report.Density)
	line("digest", "%s", report.Digest)
	if report.Run != nil {
		describeRun(report.Run, line)
	}
	if report.Verified {
		line("verified", "every byte")
	}
	_, err := text.WriteTo(out)
	return err
}

func describeRun(run *gridfile.RunReport, line func(name, format string, args ...any)) {
	if run.Start != "" {
		line("start", "%s", run.Start)
	}
	if run.PlaneUntil != nil {
		line("plane", "the torus acts as the infinite plane until generation %s", humanize.Comma(*run.PlaneUntil))
	}
	if run.To != nil {
		line("target", "generation %s", humanize.Comma(*run.To))
	}
	if run.SettledAt != nil {
		line("settled", "at generation %s, with period %s", humanize.Comma(*run.SettledAt), humanize.Comma(run.Period))
	}
	for _, snapshot := range run.Snapshots {
		if snapshot.Error != "" {
			line("snapshot", "%s", snapshot.Error)
		} else {
			line("snapshot", "%s, population %s", snapshot.File, humanize.Comma(*snapshot.Population))
		}
	}
	for _, file := range run.SetAside {
		line("set aside", "%s", file)
	}
}
