package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/lifebatch/lifebatch/internal/store/gridfile"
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
	var text fields
	size := describeGrid(report.Width, report.Height, report.Topology)
	if !report.Torus {
		size = fmt.Sprintf("%dx%d box; the pattern states no torus", report.Width, report.Height)
	}
	text.add("format", "%s", report.Format)
	text.add("size", "%s", size)
	if box := report.Box; box != nil && box.Width > 0 {
		text.add("box", "%d,%d,%dx%d", box.X, box.Y, box.Width, box.Height)
	}
	text.add("rule", "%s", report.Rule)
	text.add("generation", "%d", report.Generation)
	text.add("population", "%v", report.Population)
	text.add("density", "%.4g", report.Density)
	text.add("digest", "%s", report.Digest)
	if report.Run != nil {
		describeRun(report.Run, report.Torus, &text)
	}
	if report.Verified {
		text.add("verified", "every byte")
	}
	_, err := text.WriteTo(out)
	return err
}

func describeRun(run *gridfile.RunReport, onTorus bool, text *fields) {
	if run.Start != "" {
		text.add("start", "%s", run.Start)
	}
	if run.PlaneUntil != nil && onTorus {
		text.add("plane", "the torus acts as the infinite plane until generation %d", *run.PlaneUntil)
	}
	if run.To != nil {
		text.add("target", "generation %d", *run.To)
	}
	if run.SettledAt != nil {
		text.add("settled", "at generation %d, with period %d", *run.SettledAt, run.Period)
	}
	for _, snapshot := range run.Snapshots {
		if snapshot.Error != "" {
			text.add("snapshot", "%s", snapshot.Error)
		} else {
			text.add("snapshot", "%s, population %v", snapshot.File, *snapshot.Population)
		}
	}
	for _, file := range run.SetAside {
		text.add("set aside", "%s", file)
	}
}
