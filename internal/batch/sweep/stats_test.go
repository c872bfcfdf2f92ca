package sweep

import (
	"context"
	"errors"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/base/units"
	"github.com/lifebatch/lifebatch/internal/batch/stats"
	"github.com/lifebatch/lifebatch/internal/reference/naive"
	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
	"github.com/lifebatch/lifebatch/internal/store/sweepdir"
	"github.com/lifebatch/lifebatch/tile"
)

// withStats has a job's statistics written to the builder that it returns.
func withStats(job *Job, spacing stats.Spacing) *strings.Builder {
	text := new(strings.Builder)
	job.Stats = &Stats{spacing, func(write func(io.Writer) error) error { return write(text) }}
	return text
}

func statsOf(t *testing.T, job Job, spacing stats.Spacing) (text string, found int64) {
	t.Helper()
	written := withStats(&job, spacing)
	_, found = finish(t, job)
	return written.String(), found
}

// naiveStats steps all soups of each group side by side, until the last has ended.
func naiveStats(t *testing.T, plan Plan, schedule stats.Schedule) (rows [][]float64) {
	for _, size := range plan.Sizes {
		for _, density := range plan.Densities {
			var soups []*tile.Torus
			var end int64
			for _, seeds := range plan.Seeds {
				for seed := seeds.First; seed <= seeds.Last; seed++ {
					soups = append(soups, tiletest.Soup(size.Width, size.Height, density, seed))
					end = max(end, tiletest.Must(strconv.ParseInt(strings.Split(naiveRow(t, plan, size, density, seed), ",")[4], 10, 64)))
				}
			}
			for now := int64(0); now <= end; now++ {
				var densities Sample
				for _, soup := range soups {
					densities.add(float64(soup.Population()) / area(size))
					board := naive.From(soup)
					board.Step(1)
					board.CopyTo(soup)
				}
				if now == 0 || now == end || schedule.Next(now-1) == now {
					rows = append(rows, []float64{float64(size.Width), float64(size.Height), density, float64(now), float64(len(soups)), densities.Mean(), densities.StandardError()})
				}
			}
		}
	}
	return rows
}

func TestStatsAreThoseOfSoupsSteppedSideBySide(t *testing.T) {
	for name, c := range map[string]struct {
		spacing stats.Spacing
		change  func(*Plan)
	}{
		"limited":  {stats.Spacing{Every: 1}, func(*Plan) {}},
		"no limit": {stats.Spacing{Every: 3}, func(p *Plan) { p.To, p.Sizes, p.Seeds = NoLimit, []units.Size{square(8)}, []SeedRange{{1, 60}} }},
		"fixed":    {stats.Spacing{PerDecade: 5}, func(p *Plan) { p.UntilStable, p.To = false, 150 }},
		"no steps": {stats.Spacing{Every: 1}, func(p *Plan) { p.To = 0 }},
	} {
		job := smallJob(t)
		c.change(&job.Plan)
		text, _ := statsOf(t, job, c.spacing)
		lines, want := strings.Fields(text), naiveStats(t, job.Plan, c.spacing.Schedule())
		agrees := func(line string, row []float64) bool {
			return slices.EqualFunc(strings.Split(line, ","), row, func(field string, value float64) bool {
				return math.Abs(tiletest.Must(strconv.ParseFloat(field, 64))-value) < 1e-12
			})
		}
		if lines[0] != "width,height,soup,generation,soups,density_mean,density_stderr" || !slices.EqualFunc(lines[1:], want, agrees) {
			t.Errorf("%s: got\n%s\nwant %v", name, text, want)
		}
		if read(t, job.Path) != naiveCSV(t, job.Plan) {
			t.Errorf("%s: wrong rows", name)
		}
		job.Stream, job.Engine.Workers = io.Discard, 2
		streamed := withStats(&job, c.spacing)
		if err := errors.Join(onRanks(t.Context(), 3, job, nil)...); err != nil || streamed.String() != text {
			t.Errorf("%s on three ranks: %v\n%s", name, err, streamed)
		}
	}
}

func TestSquaresOfLargePopulationsAreExact(t *testing.T) {
	var sums moments
	for _, population := range []uint64{1<<40 - 2, 1 << 40, 1<<40 + 2} {
		sums.add(momentsOf(population))
	}
	if got := sums.standardError(3); math.Abs(got-2/math.Sqrt(3)) > 1e-15 {
		t.Errorf("got %v", got)
	}
}

func TestStatsCatchUpWithRows(t *testing.T) {
	every3, every7 := stats.Spacing{Every: 3}, stats.Spacing{Every: 7}
	want, _ := statsOf(t, smallJob(t), every3)
	job := smallJob(t)
	journal := sweepdir.Stats(job.Path)
	for _, c := range []struct {
		after string
		do    func()
		found int64
	}{
		{"a sweep without them", func() { finish(t, job) }, 0},
		{"they were done", func() { finish(t, job) }, 24},
		{"another spacing", func() { statsOf(t, job, every7) }, 0},
		{"the journal was changed", func() { write(t, journal, "9"+read(t, journal)[1:]) }, 0},
		{"the journal was cut", func() { write(t, journal, "12,") }, 0},
		{"the rows were cut", func() { write(t, job.Path, header) }, 0},
	} {
		c.do()
		if got, found := statsOf(t, job, every3); got != want || found != c.found {
			t.Errorf("after %s, %d soups were found, and the statistics are:\n%s", c.after, found, got)
		}
	}
}

func TestStatsGoOnFromOtherRanks(t *testing.T) {
	spacing := stats.Spacing{Every: 2}
	want, _ := statsOf(t, smallJob(t), spacing)
	for _, earlier := range []stats.Spacing{spacing, {Every: 5}} {
		job := smallJob(t)
		withStats(&job, earlier)
		for _, err := range onRanks(t.Context(), 3, job, func(job *Job, stop context.CancelFunc) {
			job.pace.lead = 2
			job.Progress = func(p Progress) {
				if p.Done > p.Total/3 {
					stop()
				}
			}
		}) {
			if err != nil && !errors.Is(err, exit.ErrStopped) {
				t.Fatal(err)
			}
		}
		if got, found := statsOf(t, job, spacing); got != want || (found > 0) != (earlier == spacing) {
			t.Errorf("after %v, %d soups were found, and the statistics are:\n%s", earlier, found, got)
		}
	}
}
