package main

import (
	"fmt"
	"io"
	"math"
	"text/tabwriter"

	"github.com/dustin/go-humanize"
)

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
