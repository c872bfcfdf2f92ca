package main

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"time"

	"github.com/lifebatch/lifebatch/internal/base/units"
	"github.com/lifebatch/lifebatch/internal/batch/sweep"
	"github.com/lifebatch/lifebatch/internal/grid/census"
)

type sweepReport struct {
	Status   string       `json:"status"`
	Rule     string       `json:"rule"`
	Topology string       `json:"topology,omitempty"` // that of every group, if there is one size
	Soups    int64        `json:"soups"`
	Done     int64        `json:"done"`
	Ran      int64        `json:"ran"`
	Seconds  float64      `json:"seconds"`
	Groups   []sweepGroup `json:"groups"`
}

// A sweepGroup has null for a figure that its soups are too few to give.
type sweepGroup struct {
	Width           int      `json:"width"`
	Height          int      `json:"height"`
	Topology        string   `json:"topology"`
	Soup            float64  `json:"soup"`
	Soups           int64    `json:"soups"`
	Settled         int64    `json:"settled"`
	Density         *float64 `json:"density_mean"`
	DensityError    *float64 `json:"density_stderr"`
	SettledAt       *float64 `json:"settled_at_mean"`
	SettledAtError  *float64 `json:"settled_at_stderr"`
	SettledAtMedian *float64 `json:"settled_at_median"`
	*groupCensus
}

// A groupCensus is there with --census, once the sweep is done.
type groupCensus struct {
	Objects       []census.Row `json:"objects"`
	Unsettled     int64        `json:"unsettled"`
	EdgeDependent int64        `json:"edge_dependent"`
}

func newSweepReport(summary *sweep.Summary, plan sweep.Plan, first, last sweep.Progress, took time.Duration) sweepReport {
	report := sweepReport{"done", plan.Rule.String(), "", last.Total, last.Done, last.Done - first.Done, took.Seconds(), []sweepGroup{}}
	if len(plan.Sizes) == 1 {
		report.Topology = plan.Topology.Suffix(plan.Sizes[0].Width, plan.Sizes[0].Height)
	}
	if last.Done < last.Total {
		report.Status = "stopped"
	}
	known := func(figure float64) *float64 {
		if math.IsNaN(figure) {
			return nil
		}
		return &figure
	}
	for _, g := range summary.Groups {
		var objects *groupCensus
		if c := g.Census; c != nil {
			objects = &groupCensus{c.Objects, c.Unsettled.Count, c.EdgeDependent.Count}
		}
		report.Groups = append(report.Groups, sweepGroup{
			g.Size.Width, g.Size.Height, plan.Topology.Suffix(g.Size.Width, g.Size.Height), g.Density, g.Soups(), g.SettledAt.Count,
			known(g.FinalDensity.Mean()), known(g.FinalDensity.StandardError()),
			known(g.SettledAt.Mean()), known(g.SettledAt.StandardError()), known(g.MedianSettledAt()), objects,
		})
	}
	return report
}

func (r sweepReport) print(out io.Writer, untilStable bool) error {
	table := newTable(out)
	fmt.Fprint(table, "size\tsoup\tsoups\tfinal density\tstd. error\t")
	if untilStable {
		fmt.Fprint(table, "settled\tmean time\tstd. error\tmedian\t")
	}
	var unsettled, clusters int64
	for _, g := range r.Groups {
		clusters += cmp.Or(g.groupCensus, &groupCensus{}).Unsettled
		fmt.Fprintf(table, "\n%dx%d\t%v\t%d\t%s\t%s\t", g.Width, g.Height, g.Soup, g.Soups, figure("%.6f", g.Density), figure("%.6f", g.DensityError))
		if untilStable {
			fmt.Fprintf(table, "%d\t%s\t%s\t%s\t", g.Settled, figure("%.1f", g.SettledAt), figure("%.1f", g.SettledAtError), figure("%.1f", g.SettledAtMedian))
			unsettled += g.Soups - g.Settled
		}
	}
	fmt.Fprint(table, "\n\n")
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
