package sweep

import (
	"context"
	"errors"
	"maps"
	"strings"
	"testing"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/reference/naive"
	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
	"github.com/lifebatch/lifebatch/tile"
)

func censusOf(t *testing.T, job Job) (text string, found int64) {
	t.Helper()
	job.Census = true
	summary, found := finish(t, job)
	var csv strings.Builder
	if err := summary.WriteCensus(&csv); err != nil {
		t.Fatal(err)
	}
	return csv.String(), found
}

func TestACensusIsTheSumOfItsSoups(t *testing.T) {
	job := smallJob(t)
	job.Census, job.UntilStable, job.To = true, false, 150
	summary, _ := finish(t, job)
	for _, g := range summary.Groups {
		got, want := map[string]int64{"": g.Census.Unsettled.Count}, map[string]int64{}
		for _, row := range g.Census.Objects {
			got[row.Code] = row.Count
		}
		for _, seeds := range job.Seeds {
			for seed := seeds.First; seed <= seeds.Last; seed++ {
				torus := tiletest.Soup(g.Size.Width, g.Size.Height, g.Density, seed)
				board := naive.From(torus)
				board.Step(150)
				board.CopyTo(torus)
				c := tiletest.Must(torus.Census(t.Context()))
				for _, o := range append(c.Objects, tile.ObjectCount{Count: c.Unsettled}) {
					want[o.Apgcode] += o.Count
				}
			}
		}
		if !maps.Equal(got, want) {
			t.Errorf("%v: %v, want %v", g.Class, got, want)
		}
	}
}

func TestACensusCatchesUpWithRowsAndRowsWithACensus(t *testing.T) {
	want, _ := censusOf(t, smallJob(t))
	job := smallJob(t)
	finish(t, job)
	rows := read(t, job.Path)
	if got, found := censusOf(t, job); got != want || found != 0 || read(t, job.Path) != rows {
		t.Fatalf("after a sweep without one, %d soups were found, and the census is:\n%s", found, got)
	}
	finish(t, job) // which keeps it
	for _, cut := range []int{len(rows), len(rows) - 1, len(rows) / 2, len(header)} {
		write(t, job.Path, rows[:cut])
		if got, found := censusOf(t, job); got != want || found != int64(strings.Count(rows[:cut], "\n")-1) || read(t, job.Path) != rows {
			t.Fatalf("cut at %d, %d soups were found, and the census is:\n%s", cut, found, got)
		}
	}
}

func TestACensusGoesOnFromOtherRanks(t *testing.T) {
	want, _ := censusOf(t, smallJob(t))
	for _, ranks := range []int{2, 3} {
		job := smallJob(t)
		job.Census = true
		for _, err := range onRanks(t.Context(), ranks, job, func(job *Job, stop context.CancelFunc) {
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
		if got, found := censusOf(t, job); got != want || found == 0 {
			t.Errorf("after %d ranks, %d soups were found, and the census is:\n%s", ranks, found, got)
		}
	}
}
