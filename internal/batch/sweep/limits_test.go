package sweep

import (
	"strings"
	"testing"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/base/units"
	"github.com/lifebatch/lifebatch/internal/batch/stats"
	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
	"github.com/lifebatch/lifebatch/internal/store/golly"
	"github.com/lifebatch/lifebatch/tile"
)

func TestAJobThatCannotFitIsRefused(t *testing.T) {
	const limit = 64 << 20
	slender := []units.Size{{Width: 64, Height: 5_000_000}}
	klein := tiletest.Must(golly.ParseSuffix("K64,5000000*")).Topology
	everyGeneration := &Stats{Spacing: stats.Spacing{Every: 1}}
	for i, c := range []struct {
		words  string // none if it fits
		change func(*Job)
	}{
		{"", func(job *Job) { job.Sizes = slender }},
		{"or a squarer one", func(job *Job) { job.Sizes, job.Topology = slender, klein }},
		{"", func(job *Job) { job.Rules, job.Seeds = make([]tile.Rule, 10_000), []SeedRange{{1, 1e9}} }},
		{"400000 groups", func(job *Job) { job.Rules = make([]tile.Rule, 100_000) }},
		{"leave out --census", func(job *Job) { job.Rules, job.Census = make([]tile.Rule, 10_000), true }},
		{"", func(job *Job) { job.To, job.Stats = NoLimit, everyGeneration }},
		{"rows for a group", func(job *Job) { job.To, job.UntilStable, job.Stats = NoLimit, false, everyGeneration }},
		{"each of 40000 groups", func(job *Job) {
			job.Rules, job.To, job.UntilStable, job.Stats = make([]tile.Rule, 10_000), 200_000, false, everyGeneration
		}},
	} {
		job := smallJob(t)
		c.change(&job)
		groups := int64(len(job.Sizes)*len(job.Densities)) * choices(job.Rules)
		err := job.checkSize(groups, limit)
		if c.words == "" && err != nil || c.words != "" && (exit.Code(err) != 2 || !strings.Contains(err.Error(), c.words)) {
			t.Errorf("case %d: got %v, want %q", i, err, c.words)
		}
	}
}
