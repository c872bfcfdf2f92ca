package bench

import (
	"cmp"
	"fmt"
	"image"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"

	"github.com/klauspost/cpuid/v2"
)

const module = "github.com/lifebatch/lifebatch"

func (s *session) summarize() *Report {
	report := &Report{
		Version:   version(),
		GoVersion: runtime.Version(),
		Platform:  runtime.GOOS + "/" + runtime.GOARCH,
		CPU:       cmp.Or(strings.TrimSpace(cpuid.CPU.BrandName), "unnamed "+runtime.GOARCH+" CPU"),
		CPUs:      s.cpus,
		Ranks:     s.ranks.Size(),
		Rule:      s.rule.String(),
		Weak:      s.Weak,
		Repeats:   s.Repeats,
	}
	for _, c := range s.cases {
		if c.baseline != "" || slices.Contains(s.Workers, c.engine.Workers) {
			r := c.result(s.cpus)
			r.Topology = s.topology.Suffix(r.Width, r.Height)
			report.Results = append(report.Results, r)
		}
	}
	first := report.Results[0].Topology
	if !slices.ContainsFunc(report.Results, func(r Result) bool { return r.Topology != first }) {
		report.Topology = first
	}
	return report
}

func (c *timedCase) result(cpus int) Result {
	seconds, first := c.sorted(timing.seconds), c.repeats[0]
	r := Result{
		Baseline: c.baseline, Width: c.size.Width, Height: c.height(),
		Kernel: first.kernel, Halo: first.halo, Generations: c.generations, Series: c.series,
		TileWidth: first.tile.Width, TileHeight: first.tile.Height,
		Workers: c.engine.Workers, WorkersUsed: first.workers, Oversubscribed: c.engine.Workers > cpus,
		Seconds: median(seconds), MinSeconds: seconds[0], MaxSeconds: seconds[len(seconds)-1],
		CellsPerSecond: c.rate(),
		Speedup:        c.rate() / c.reference.rate(),
		WaitShare:      median(c.sorted(timing.waitShare)),
		Digest:         first.digest,
	}
	if c.baseline == "" {
		r.HaloAsked, r.TileAsked = c.haloAsked(), c.tileAsked()
	}
	workers := float64(r.Workers)
	r.Efficiency = r.Speedup / workers
	if workers > 1 {
		r.SerialFraction = new((1/r.Speedup - 1/workers) / (1 - 1/workers))
	}
	return r
}

func (c *timedCase) haloAsked() string {
	if c.engine.Halo == 0 {
		return "auto"
	}
	return strconv.Itoa(c.engine.Halo)
}

func (c *timedCase) tileAsked() string {
	if c.engine.Tile == (image.Point{}) {
		return "auto"
	}
	return fmt.Sprintf("%dx%d", c.engine.Tile.X, c.engine.Tile.Y)
}

func (c *timedCase) rate() float64 {
	return float64(c.size.Width) * float64(c.height()) * float64(c.generations) / median(c.sorted(timing.seconds))
}

// sorted returns one figure from each repeat.
func (c *timedCase) sorted(figure func(timing) float64) (figures []float64) {
	for _, repeat := range c.repeats {
		figures = append(figures, figure(repeat))
	}
	slices.Sort(figures)
	return figures
}

// seconds is never zero, even if a coarse clock did not tick.
func (t timing) seconds() float64 { return max(t.stepping, 1).Seconds() }

func (t timing) waitShare() float64 { return t.waiting.Seconds() / t.seconds() }

func median(sorted []float64) float64 {
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// version finds this module's version, in lifebatch or in a program that imports it.
func version() string {
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, m := range append([]*debug.Module{&build.Main}, build.Deps...) {
			if m.Path == module && m.Version != "" {
				return m.Version
			}
		}
	}
	return "(devel)"
}
