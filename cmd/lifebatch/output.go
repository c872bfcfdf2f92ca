package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"slices"
	"text/tabwriter"

	"github.com/dustin/go-humanize"

	"github.com/lifebatch/lifebatch/internal/base/progress"
	"github.com/lifebatch/lifebatch/internal/base/units"
	"github.com/lifebatch/lifebatch/internal/store/outfile"
)

// notef prints a note or a warning. Only an error starts with the program's name.
func (a *app) notef(format string, args ...any) { progress.New(a.stderr).Notef(format, args...) }

// dest returns where a command's output of that name goes.
func (a *app) dest(path string) outfile.Dest { return outfile.New(disk, a.stdout, path) }

// summarize prints a command's summary: on standard output, unless one of its
// outputs has taken that.
func (a *app) summarize(ctx context.Context, print func(io.Writer) error, outputs ...string) error {
	if slices.ContainsFunc(outputs, func(path string) bool { return a.dest(path).IsStdout() }) {
		return print(a.stderr)
	}
	return a.dest(outfile.Standard).Write(ctx, print)
}

// printJSON writes a command's result for --json.
func printJSON(out io.Writer, result any) error {
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(result)
}

// fields is a summary, with a name and a value on each line.
type fields struct{ bytes.Buffer }

func (f *fields) add(name, format string, args ...any) {
	fmt.Fprintf(f, "%-11s %s\n", name, units.Printable(fmt.Sprintf(format, args...)))
}

// newTable aligns cells, each of which ends in a tab, to the right.
func newTable(out io.Writer) *tabwriter.Writer {
	return tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
}

// figure formats a number of a table, which may be unknown.
func figure(format string, value *float64) string {
	if value == nil {
		return "-"
	}
	return fmt.Sprintf(format, *value)
}

func countOf(n int64, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return humanize.Comma(n) + " " + noun + "s"
}

// roundRate keeps three digits, or the whole part if that is longer.
func roundRate(rate float64) string {
	if rate >= 100 {
		return humanize.Comma(int64(math.Round(rate)))
	}
	return fmt.Sprintf("%.3g", rate)
}
