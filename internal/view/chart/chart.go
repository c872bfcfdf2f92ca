// Package chart draws the CSV files of run, bench and sweep.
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
	Against    Variable // for a sweep; by default the one with more values
}

// A Variable is what a sweep's results are drawn against.
type Variable string

const (
	Size Variable = "size"
	Soup Variable = "soup"
)

// A Chart is one or two panels side by side, with one legend.
type Chart struct {
	// Notes tells the user of data that could not be shown.
	Notes []string

	title  string
	panels []panel
	hollow string // what a hollow marker means
}

type panel struct {
	x, y  axis
	lines []line
}

// A line has the same name and look in every panel.
type line struct {
	name   string
	kind   lineKind
	look   int // picks the colour and the marker
	points []point
}

type lineKind int

const (
	marked lineKind = iota // a marker and an error bar at each point
	curve                  // too many points for markers
	dotted                 // accompanies the marked line with the same look
	guide                  // not data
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
	{[]string{"soup", "population"}, readSweep},
	{[]string{"workers", "speedup"}, readSpeedup},
	{[]string{"generation", "population"}, readPopulation},
}

// Read makes the chart for a CSV. An error in the CSV matches [exit.ErrInput].
func Read(in io.Reader, options Options) (*Chart, error) {
	kind := -1
	t, err := openTable(in, func(names []string) bool {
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
	if options.Against != "" && !t.has("soup") {
		return nil, exit.Inputf("--against is only for the CSV of a sweep")
	}
	c, err := kinds[kind].read(t, options)
	if err != nil {
		return nil, err
	}
	if options.Title != "" {
		c.title = options.Title
	}
	return c, c.scale(options)
}

// scale sets the axes, and drops what a logarithmic one cannot show.
func (c *Chart) scale(options Options) error {
	dropped := 0
	for i := range c.panels {
		p := &c.panels[i]
		p.x.log, p.y.log = options.LogX, options.LogY
		shown := 0
		for j := range p.lines {
			l := &p.lines[j]
			before := len(l.points)
			l.points = slices.DeleteFunc(l.points, func(at point) bool { return !p.x.shows(at.x) || !p.y.shows(at.y) })
			dropped, shown = dropped+before-len(l.points), shown+len(l.points)
			if l.kind == curve {
				l.points = thin(l.points, p.x)
			}
		}
		if shown == 0 {
			return exit.Inputf("every point is at zero, which a logarithmic axis cannot show")
		}
	}
	if dropped > 0 {
		c.Notes = append(c.Notes, fmt.Sprintf("a logarithmic axis cannot show zero; points left out: %d", dropped))
	}
	return nil
}

// thin keeps the ends of a curve, and the lowest and highest point in each of
// more columns than a picture has pixels. It looks the same, peaks included.
func thin(points []point, x axis) []point {
	const columns = 2000
	if len(points) <= 2*columns {
		return points
	}
	first, last := points[0], points[len(points)-1]
	column := func(at point) int {
		return int(columns * (x.place(at.x) - x.place(first.x)) / (x.place(last.x) - x.place(first.x)))
	}
	kept := []point{first}
	for start, end := 0, 0; start < len(points); start = end {
		low, high := start, start
		for end = start; end < len(points) && column(points[end]) == column(points[start]); end++ {
			if points[end].y < points[low].y {
				low = end
			} else if points[end].y > points[high].y {
				high = end
			}
		}
		kept = append(kept, points[min(low, high)], points[max(low, high)])
	}
	return slices.Compact(append(kept, last))
}
