package main

import (
	"encoding/csv"
	"fmt"
	"io"
	"strings"

	"github.com/lifebatch/lifebatch/bench"
)

func printBench(out io.Writer, report *bench.Report) error {
	table := newTable(out)
	fmt.Fprintf(table, "lifebatch %s, %s, %s\n%s, %s", report.Version, report.GoVersion, report.Platform, report.CPU, countOf(int64(report.CPUs), "CPU"))
	if report.Ranks > 1 {
		fmt.Fprintf(table, " on each of %d ranks; workers are those of each rank", report.Ranks)
	}
	scaling := "Strong"
	if report.Weak {
		scaling = "Weak"
	}
	fmt.Fprintf(table, "\n%s scaling of %s, dense; the median of %s\n", scaling, report.Rule, countOf(int64(report.Repeats), "repeat"))

	series := 0
	for _, r := range report.Results {
		if r.Series != series {
			series = r.Series
			fmt.Fprintf(table, "\n%s, %s\n", describeSeries(report, r)+describeEdges(r), countOf(r.Generations, "generation"))
			fmt.Fprint(table, "workers\tseconds\tspread\tGcells/s\tspeedup\tefficiency\tserial\twaiting\ttile\t\n")
		}
		var serial *float64
		if r.SerialFraction != nil {
			serial = new(100 * *r.SerialFraction)
		}
		fmt.Fprintf(table, "%d\t%.3f\t%.1f%%\t%.2f\t", r.Workers, r.Seconds, 100*(r.MaxSeconds-r.MinSeconds)/r.Seconds, r.CellsPerSecond/1e9)
		if r.Baseline == "" {
			fmt.Fprintf(table, "%.2f\t%.0f%%\t%s\t%.1f%%\t%s\t%s\n", r.Speedup, 100*r.Efficiency, figure("%.1f%%", serial), 100*r.WaitShare, describeTile(r), caveats(r))
		} else {
			fmt.Fprintf(table, "%.2g\t-\t-\t-\t%s\t  the first series is %s times as fast on one worker\n", r.Speedup, describeTile(r), roundRate(1/r.Speedup))
		}
	}
	fmt.Fprint(table, `
spread: slowest less fastest repeat, over the median. serial: the Karp-Flatt serial fraction.
waiting: time at the halo exchange. tile: the cells that a worker steps at a time.
Every repeat ended with the expected cells.
`)
	return table.Flush()
}

func describeSeries(report *bench.Report, r bench.Result) string {
	switch {
	case r.Baseline != "":
		return fmt.Sprintf("%dx%d, baseline %s", r.Width, r.Height, r.Baseline)
	case report.Weak:
		return fmt.Sprintf("%dx%d for each worker, kernel %s, halo %s", r.Width, r.Height/r.Workers/report.Ranks, r.Kernel, seriesHalo(report, r))
	}
	return fmt.Sprintf("%dx%d, kernel %s, halo %s", r.Width, r.Height, r.Kernel, seriesHalo(report, r))
}

func describeTile(r bench.Result) string {
	if r.TileWidth == 0 {
		return "-"
	}
	return fmt.Sprintf("%dx%d", r.TileWidth, r.TileHeight)
}

func describeEdges(r bench.Result) string {
	if !hasOtherEdges(r.Topology) {
		return ""
	}
	return ", edges :" + r.Topology
}

// seriesHalo gives a range if the tuned depth varies with the workers.
func seriesHalo(report *bench.Report, first bench.Result) string {
	least, most := first.Halo, first.Halo
	for _, r := range report.Results {
		if r.Series == first.Series {
			least, most = min(least, r.Halo), max(most, r.Halo)
		}
	}
	if least == most {
		return fmt.Sprint(least)
	}
	return fmt.Sprintf("%d to %d", least, most)
}

func caveats(r bench.Result) string {
	var notes []string
	if r.Oversubscribed {
		notes = append(notes, "more workers than CPUs")
	}
	forced := r.TileAsked != "auto"
	if r.WorkersUsed < r.Workers && forced {
		notes = append(notes, fmt.Sprintf("only %d used: there are too few tiles", r.WorkersUsed))
	} else if r.WorkersUsed < r.Workers {
		notes = append(notes, fmt.Sprintf("only %d used: the grid is too small", r.WorkersUsed))
	}
	if forced && r.TileAsked != describeTile(r) {
		notes = append(notes, "tile rounded from "+r.TileAsked)
	}
	if notes == nil {
		return ""
	}
	return "  " + strings.Join(notes, "; ")
}

const benchColumns = "workers,seconds,cells_per_second,speedup,efficiency,digest,serial_fraction,wait_share,min_seconds,max_seconds," +
	"workers_used,oversubscribed,series,baseline,width,height,kernel,halo,generations,rule,weak,repeats,ranks,cpus,cpu,platform,version,go_version," +
	"tile_width,tile_height,halo_asked,tile_asked"

// writeBenchCSV repeats the conditions in every row, so that they survive
// when files are joined or filtered.
func writeBenchCSV(out io.Writer, report *bench.Report) error {
	rows := [][]string{strings.Split(benchColumns, ",")}
	for _, r := range report.Results {
		serial := ""
		if r.SerialFraction != nil {
			serial = fmt.Sprint(*r.SerialFraction)
		}
		rows = append(rows, []string{
			fmt.Sprint(r.Workers), fmt.Sprint(r.Seconds), fmt.Sprint(r.CellsPerSecond), fmt.Sprint(r.Speedup), fmt.Sprint(r.Efficiency),
			r.Digest, serial, fmt.Sprint(r.WaitShare), fmt.Sprint(r.MinSeconds), fmt.Sprint(r.MaxSeconds),
			fmt.Sprint(r.WorkersUsed), fmt.Sprint(r.Oversubscribed), fmt.Sprint(r.Series), string(r.Baseline),
			fmt.Sprint(r.Width), fmt.Sprint(r.Height), r.Kernel, fmt.Sprint(r.Halo), fmt.Sprint(r.Generations),
			report.Rule, fmt.Sprint(report.Weak), fmt.Sprint(report.Repeats), fmt.Sprint(report.Ranks), fmt.Sprint(report.CPUs),
			report.CPU, report.Platform, report.Version, report.GoVersion,
			fmt.Sprint(r.TileWidth), fmt.Sprint(r.TileHeight), r.HaloAsked, r.TileAsked,
		})
	}
	if hasOtherEdges(report.Results[0].Topology) {
		rows[0] = append(rows[0], "topology")
		for i, r := range report.Results {
			rows[i+1] = append(rows[i+1], r.Topology)
		}
	}
	return csv.NewWriter(out).WriteAll(rows)
}
