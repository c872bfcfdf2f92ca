package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"strings"
	"time"

	"github.com/lifebatch/lifebatch/internal/base/units"
	"github.com/lifebatch/lifebatch/internal/batch/sweep"
	"github.com/lifebatch/lifebatch/internal/grid/census"
	"github.com/lifebatch/lifebatch/tile"
)

type sweepReport struct {
	Status   string       `json:"status"`
	Rule     string       `json:"rule,omitempty"`     // unless each group has its own
	Topology string       `json:"topology,omitempty"` // that of every group, if there is one size
	Soups    int64        `json:"soups"`
	Done     int64        `json:"done"`
	Ran      int64        `json:"ran"`
	Seconds  float64      `json:"seconds"`
	Groups   []sweepGroup `json:"groups"` // left empty: there may be millions, so they are printed one by one

	plan   sweep.Plan
	groups []*sweep.Group
}

// A sweepGroup has null for a figure that its soups are too few to give.
type sweepGroup struct {
	Width           int        `json:"width"`
	Height          int        `json:"height"`
	Topology        string     `json:"topology"`
	Soup            float64    `json:"soup"`
	Rule            *tile.Rule `json:"rule,omitempty"`
	UpdateRate      *float64   `json:"update_rate,omitempty"`
	Noise           *float64   `json:"noise,omitempty"`
	Soups           int64      `json:"soups"`
	Settled         int64      `json:"settled"`
	Density         *float64   `json:"density_mean"`
	DensityError    *float64   `json:"density_stderr"`
	SettledAt       *float64   `json:"settled_at_mean"`
	SettledAtError  *float64   `json:"settled_at_stderr"`
	SettledAtMedian *float64   `json:"settled_at_median"`
	*groupCensus
}

// A groupCensus is there with --census, once the sweep is done.
type groupCensus struct {
	Objects       []census.Row `json:"objects"`
	Unsettled     int64        `json:"unsettled"`
	EdgeDependent int64        `json:"edge_dependent"`
}

func newSweepReport(summary *sweep.Summary, plan sweep.Plan, first, last sweep.Progress, took time.Duration) sweepReport {
	report := sweepReport{"done", plan.Rule.String(), "", last.Total, last.Done, last.Done - first.Done, took.Seconds(), []sweepGroup{}, plan, summary.Groups}
	if plan.Rules != nil {
		report.Rule = ""
	}
	if len(plan.Sizes) == 1 {
		report.Topology = plan.Topology.Suffix(plan.Sizes[0].Width, plan.Sizes[0].Height)
	}
	if last.Done < last.Total {
		report.Status = "stopped"
	}
	return report
}

func (r sweepReport) describe(g *sweep.Group) sweepGroup {
	known := func(figure float64) *float64 {
		if math.IsNaN(figure) {
			return nil
		}
		return &figure
	}
	var objects *groupCensus
	if c := g.Census; c != nil {
		objects = &groupCensus{c.Objects, c.Unsettled.Count, c.EdgeDependent.Count}
	}
	return sweepGroup{
		g.Size.Width, g.Size.Height, r.plan.Topology.Suffix(g.Size.Width, g.Size.Height), g.Density, g.Rule, g.UpdateRate, g.Noise, g.Soups(), g.SettledAt.Count,
		known(g.FinalDensity.Mean()), known(g.FinalDensity.StandardError()),
		known(g.SettledAt.Mean()), known(g.SettledAt.StandardError()), known(g.MedianSettledAt()), objects,
	}
}

// printJSON puts the groups between the brackets of the empty list with which the report ends.
func (r sweepReport) printJSON(out io.Writer) error {
	var head bytes.Buffer
	if err := printJSON(&head, r); err != nil {
		return err
	}
	const indent, end = "    ", "]\n}\n"
	text := bufio.NewWriter(out)
	text.Write(bytes.TrimSuffix(head.Bytes(), []byte(end))) // Flush reports a failure
	for i, g := range r.groups {
		group, err := json.MarshalIndent(r.describe(g), indent, "  ")
		if err != nil {
			return err
		}
		after := ","
		if i == len(r.groups)-1 {
			after = "\n  "
		}
		fmt.Fprintf(text, "\n%s%s%s", indent, group, after)
	}
	text.WriteString(end)
	return text.Flush()
}

const (
	// mostRuleLines is how much of a scan of rules the table shows.
	mostRuleLines = 100
	// alignedLines are held in memory at a time, to find the widths of their columns.
	alignedLines = 10_000
)

func (r sweepReport) print(out io.Writer) error {
	table, untilStable := newTable(out), r.plan.UntilStable
	cells := func(texts []string) string { return strings.Join(append(texts, ""), "\t") }
	fmt.Fprintf(table, "size\t%ssoup\tsoups\tfinal density\tstd. error\t", strings.ReplaceAll(cells(r.plan.ListedColumns()), "_", " "))
	if untilStable {
		fmt.Fprint(table, "settled\tmean time\tstd. error\tmedian\t")
	}
	var unsettled, clusters, hidden int64
	for i, group := range r.groups {
		if group.Census != nil {
			clusters += group.Census.Unsettled.Count
		}
		if untilStable {
			unsettled += group.Soups() - group.SettledAt.Count
		}
		if r.plan.Rules != nil && i >= mostRuleLines {
			hidden++
			continue
		}
		if fmt.Fprintln(table); i > 0 && i%alignedLines == 0 {
			if err := table.Flush(); err != nil {
				return err
			}
		}
		g := r.describe(group)
		fmt.Fprintf(table, "%dx%d\t%s%v\t%d\t%s\t%s\t", g.Width, g.Height, cells(group.Listed()), g.Soup, g.Soups, figure("%.6f", g.Density), figure("%.6f", g.DensityError))
		if untilStable {
			fmt.Fprintf(table, "%d\t%s\t%s\t%s\t", g.Settled, figure("%.1f", g.SettledAt), figure("%.1f", g.SettledAtError), figure("%.1f", g.SettledAtMedian))
		}
	}
	fmt.Fprint(table, "\n\n")
	if hidden > 0 {
		fmt.Fprintf(table, "The table leaves out %s; --json lists all.\n", countOf(hidden, "more group"))
	}
	if unsettled > 0 {
		fmt.Fprintf(table, "%s had not settled by --to. Mean times leave them out, and so are too low; medians allow for them.\n", countOf(unsettled, "soup"))
	}
	if clusters > 0 {
		fmt.Fprintf(table, "The census has %s that had not settled.\n", countOf(clusters, "cluster"))
	}
	fmt.Fprintf(table, "Ran %s in %s", countOf(r.Ran, "soup"), units.Duration(time.Duration(r.Seconds*float64(time.Second))))
	if r.Ran > 0 && r.Seconds > 0 {
		fmt.Fprintf(table, ", %s a second", roundRate(float64(r.Ran)/r.Seconds))
	}
	fmt.Fprintln(table, ".")
	return table.Flush()
}
