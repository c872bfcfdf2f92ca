package main

import (
	"fmt"
	"io"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/lifebatch/lifebatch/internal/base/units"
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
Nothing is changed, so it is safe on a run that is under way. From any host, it
tells whether the run is going on, where it is and how fast: that takes up to a
second, or ten if the run was lost with another host.`,
		Args: exactArgs("one file or folder", 1),
		RunE: func(_ *cobra.Command, args []string) error {
			report, err := gridfile.Examine(a.fileSource(args[0], &source), verify)
			if report == nil {
				return err
			}
			show := printReport
			if asJSON {
				show = printReportJSON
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
	if report.Rule != "" { // a run that is starting may have no grid yet
		describeCells(report, &text)
	}
	if report.Run != nil {
		describeRun(report.Run, report.Torus, &text)
	}
	if report.Verified {
		text.add("verified", "every byte")
	}
	_, err := text.WriteTo(out)
	return err
}

func describeCells(report *gridfile.Report, text *fields) {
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
	if report.Values != nil {
		text.add("chance", "%s", report.Describe())
	}
	text.add("generation", "%d", report.Generation)
	text.add("population", "%v", report.Population)
	text.add("density", "%.4g", report.Density)
	if report.Digest != "" {
		text.add("digest", "%s", report.Digest)
	}
}

// printReportJSON gives no size or population for a run that has no grid yet.
func printReportJSON(out io.Writer, report *gridfile.Report) error {
	if report.Rule == "" {
		return printJSON(out, map[string]*gridfile.RunReport{"run": report.Run})
	}
	return printJSON(out, report)
}

func describeActivity(live gridfile.LiveReport, text *fields) {
	switch {
	case live.Running && live.Generation != nil:
		text.add("running", "yes, on %s as process %d: %s, at generation %d, %s gen/s", live.Host, live.PID, live.Activity, *live.Generation, roundRate(*live.Rate))
	case live.Running:
		text.add("running", "yes, on %s as process %d: %s", live.Host, live.PID, live.Activity)
	case live.Silent:
		text.add("running", "no: it was killed or suspended, or this folder is a copy")
	default:
		text.add("running", "no")
	}
}

func describeRun(run *gridfile.RunReport, onTorus bool, text *fields) {
	describeActivity(run.LiveReport, text)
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
	if age := run.SnapshotAge; age != nil {
		text.add("saved", "%s ago", units.Duration(time.Duration(*age)*time.Second))
	} else if len(run.Snapshots) == 0 {
		text.add("saved", "no snapshot yet")
	}
	text.add("disk", "%s", humanize.IBytes(uint64(run.DiskBytes)))
}
