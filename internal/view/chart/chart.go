// Package chart draws the CSV files of run, bench, sweep, census and search.
//
// [Read] turns a table into panels of lines, which know nothing of where they
// came from, and [Chart.Write] draws those.
package chart

import (
	"fmt"
	"io"
	"slices"

	"github.com/lifebatch/lifebatch/internal/base/exit"
)

// Options adjusts a chart.
type Options struct {
	Title      string // in place of the usual one
	LogX, LogY bool
	Against    Variable // for a sweep or a benchmark; by default the one with most values
	Efficiency bool     // of a benchmark, in place of its speedup
	Histogram  string   // the column whose values to count, in place of the usual chart
}

// A Variable is what results are drawn against.
type Variable string

const (
	Size       Variable = "size"
	Soup       Variable = "soup"
	Rule       Variable = "rule"
	UpdateRate Variable = "update-rate"
	Noise      Variable = "noise"

	Workers Variable = "workers"
	Halo    Variable = "halo"
	Tile    Variable = "tile"
)

// These limits bound the memory that drawing takes.
const (
	mostMarkers = 10_000  // in a panel
	mostGroups  = 1 << 18 // of a sweep's soups, which is one for each B/S rule
)

// A Chart is one or two panels side by side, with one legend; or else some bars.
type Chart struct {
	// Notes tells the user of data that could not be shown.
	Notes []string

	title   string
	panels  []panel
	bars    bars
	hollow  string // what a hollow marker means
	dropped int    // points that a logarithmic axis has already lost
}

type panel struct {
	x, y  axis
	lines []line
}

// markerStride returns n if only every nth point has room for a marker.
func (p panel) markerStride() int {
	count := 0
	for _, l := range p.lines {
		if l.hasMarkers() {
			count += len(l.points)
		}
	}
	return max(count-1, 0)/mostMarkers + 1
}

// A line has the same name and appearance in every panel.
type line struct {
	name       string
	kind       lineKind
	appearance int // picks the colour and the marker
	points     []point
	banded     bool    // its errors are a band, and not bars
	binWidth   float64 // of a histogram, as the horizontal axis places values
}

func (l line) hasMarkers() bool { return l.kind == marked || l.kind == scattered }

type lineKind int

const (
	marked    lineKind = iota // a marker and an error bar at each point
	scattered                 // likewise, but the points are not joined
	binned                    // a bar of a histogram at each point
	curve                     // too many points for markers
	dotted                    // accompanies the marked line with the same appearance
	guide                     // not data
)

type point struct {
	x, y         float64
	below, above float64 // the lengths of the error bar
	hollow       bool
}

// kinds lists what can be drawn, by the columns that tell it from the rest.
var kinds = []struct {
	columns []string
	read    func(*table, Options) (*Chart, error)
}{
	{[]string{"apgcode", "count"}, readCensus},
	{[]string{"soup", "population"}, readSweep},
	{[]string{"generation", "density_mean"}, readDecay},
	{[]string{"workers", "speedup"}, readSpeedup},
	{[]string{"generation", "population"}, readPopulation},
}

// Read makes the chart for a CSV. An error in the CSV matches [exit.ErrInput].
func Read(in io.Reader, options Options) (*Chart, error) {
	kind, column := -1, columnNames([]string{options.Histogram})[0]
	t, err := openTable(in, func(names []string) bool {
		if options.Histogram != "" && slices.Contains(names, column) {
			return true
		}
		for kind = range kinds {
			if !slices.ContainsFunc(kinds[kind].columns, func(column string) bool { return !slices.Contains(names, column) }) {
				return true
			}
		}
		return false
	})
	if err != nil {
		return nil, err
	}
	if err := options.check(t); err != nil {
		return nil, err
	}
	var c *Chart
	if options.Histogram == "" {
		c, err = kinds[kind].read(t, options)
	} else {
		c, err = readHistogram(t, column, options)
	}
	if err != nil {
		return nil, err
	}
	if options.Title != "" {
		c.title = options.Title
	}
	return c, c.scale(options)
}

// check refuses the options that are for another kind of table.
func (o Options) check(t *table) error {
	sweep, bench := t.has("soup"), t.has("speedup")
	switch forSweep := slices.Contains(sweepVariables, o.Against); {
	case o.Histogram != "" && (o.Efficiency || o.Against != ""):
		return exit.Inputf("--histogram takes neither --against nor --efficiency")
	case o.Efficiency && !bench:
		return exit.Inputf("--efficiency is only for the CSV of bench")
	case o.Against == "" || forSweep && sweep || !forSweep && bench && !sweep:
		return nil
	}
	return exit.Inputf("--against is size, soup, rule, update-rate or noise for the CSV of a sweep, and workers, halo or tile for that of bench")
}

// scale sets the axes, and drops what a logarithmic one cannot show.
func (c *Chart) scale(options Options) error {
	dropped, stride := c.dropped, 1
	for i := range c.panels {
		p := &c.panels[i]
		p.x.log, p.y.log = (p.x.log || options.LogX) && p.x.names == nil, options.LogY
		shown := 0
		for j := range p.lines {
			l := &p.lines[j]
			before := len(l.points)
			l.points = slices.DeleteFunc(l.points, func(at point) bool { return !p.x.shows(at.x) || !p.y.shows(at.y) })
			dropped, shown = dropped+before-len(l.points), shown+len(l.points)
		}
		if shown == 0 {
			return exit.Inputf("every point is at zero, which a logarithmic axis cannot show")
		}
		stride = max(stride, p.markerStride())
	}
	if stride > 1 {
		c.Notes = append(c.Notes, fmt.Sprintf("the lines pass through every point, but only one in %d has a marker and an error bar", stride))
	}
	if dropped > 0 {
		c.Notes = append(c.Notes, fmt.Sprintf("a logarithmic axis cannot show zero; points left out: %d", dropped))
	}
	return nil
}
