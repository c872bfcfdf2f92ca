package sweep

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/base/units"
	"github.com/lifebatch/lifebatch/internal/batch/stats"
	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/reference/naive"
	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
	"github.com/lifebatch/lifebatch/internal/store/sweepdir"
	"github.com/lifebatch/lifebatch/tile"
	"github.com/lifebatch/lifebatch/worker"
)

func TestAllRulesAreDistinctAndInOrder(t *testing.T) {
	rules := AllRules()
	if err := checkDistinct("rule", rules); err != nil || len(rules) != 1<<18 {
		t.Fatal(len(rules), err)
	}
	for index, want := range map[int]string{0: "B/S", 1: "B/S0", 512*8 + 12: "B3/S23", 1<<18 - 1: "B012345678/S012345678"} {
		if got := rules[index].String(); got != want {
			t.Errorf("rule %d is %s, want %s", index, got, want)
		}
	}
}

// naiveScanCSV is [naiveCSV] for a plan with a list of rules.
func naiveScanCSV(t *testing.T, plan Plan) string {
	var text strings.Builder
	text.WriteString(strings.TrimSpace(header) + ",rule\n")
	for _, size := range plan.Sizes {
		for _, r := range plan.Rules {
			one := plan
			one.Sizes, one.Rule = []units.Size{size}, r
			text.WriteString(strings.ReplaceAll(strings.TrimPrefix(naiveCSV(t, one), header), "\n", ","+r.String()+"\n"))
		}
	}
	return text.String()
}

func TestAScanEqualsSoupsRunAlone(t *testing.T) {
	all := AllRules()
	many := []tile.Rule{}
	for i := 0; i < len(all); i += 1201 {
		if many = append(many, all[i]); len(many) == 100 {
			many = append(many, tiletest.Must(tile.ParseRule("tlife")))
		}
	}
	for name, change := range map[string]func(*Plan){
		"fixed":      func(p *Plan) { p.UntilStable, p.To = false, 21 },
		"limited":    func(p *Plan) { p.To, p.Rules = 20, many[70:130] },
		"long":       func(p *Plan) { p.UntilStable, p.To, p.Rules, p.Sizes = false, 1100, many[:40], []units.Size{square(4)} },
		"many seeds": func(p *Plan) { p.UntilStable, p.To, p.Rules, p.Seeds = false, 5, many[99:102], []SeedRange{{1, 200}} },
	} {
		plan := smallJob(t).Plan
		plan.Sizes, plan.Seeds, plan.Rules = []units.Size{square(6), {Width: 7, Height: 5}}, []SeedRange{{4, 4}}, many
		change(&plan)
		want := naiveScanCSV(t, plan)
		for _, shape := range []struct {
			ranks, workers int
			kernel         string
		}{{1, 1, "portable"}, {1, 2, "auto"}, {2, 1, "auto"}} {
			job := smallJob(t)
			job.Plan, job.Engine, job.pace.lead = plan, worker.Options{Workers: shape.workers, Kernel: shape.kernel}, 1000
			if err := errors.Join(onRanks(t.Context(), shape.ranks, job, nil)...); err != nil {
				t.Fatal(err)
			}
			if read(t, job.Path) != want {
				t.Errorf("%s on %+v: wrong rows", name, shape)
			}
		}
	}
}

func TestAScanIsContinuedOnlyWithItsOwnRules(t *testing.T) {
	job, fsys := memoryJob(t)
	job.pace, job.Rules, job.Seeds, job.To = usualPace, AllRules()[4100:4120], []SeedRange{{1, 1}}, 3
	want := naiveScanCSV(t, job.Plan)
	finish(t, job)
	for _, cut := range []int{len(header) - 1, len(header) + 2, len(want) / 2, len(want) - 2} {
		fsys.Put(job.Path, want[:cut])
		recovers(t, job, fsys, want)
	}
	if record := fsys.Files()[sweepdir.Sweep.Record(job.Path)]; !strings.Contains(record, `"format":3`) || !strings.Contains(record, "20 with the digest cf385ab094b8365ee65feb4f2dd79fdc") || len(record) > 300 {
		t.Errorf("the record is %s", record)
	}
	job.Rules[19] = tile.Rule{}
	if _, err := Run(t.Context(), job); exit.Code(err) != 2 || !strings.Contains(err.Error(), "--rules was a list of 20") {
		t.Errorf("got %v", err)
	}
}

func TestACensusAndStatsAreTheSameThroughEnsembles(t *testing.T) {
	for _, rules := range [][]tile.Rule{nil, {tile.Life(), tiletest.Must(tile.ParseRule("HighLife"))}} {
		var texts [2]string
		for i := range texts {
			job := smallJob(t)
			job.Sizes, job.Densities, job.Seeds, job.Rules = []units.Size{square(12)}, []float64{0.4}, []SeedRange{{1, 200}}, rules
			job.To, job.UntilStable, job.Engine.Workers, job.pace = 2001, rules == nil, 1, usualPace
			if i == 1 { // with statistics, so short a lead keeps soups out of ensembles
				job.pace = pace{meet: 200 * time.Microsecond, save: time.Hour, lead: 50}
			}
			decay := withStats(&job, stats.Spacing{Every: 3})
			texts[i], _ = censusOf(t, job)
			texts[i] += decay.String()
		}
		if texts[0] != texts[1] || !strings.Contains(texts[0], "xs4_33") {
			t.Errorf("the census and the statistics are:\n%s\nwant:\n%s", texts[0], texts[1])
		}
	}
}

func TestEachSoupDrawsOnItsOwnSeed(t *testing.T) {
	job := smallJob(t)
	job.Sizes, job.Densities, job.Seeds = []units.Size{square(7)}, []float64{0.5}, []SeedRange{{1, 40}}
	job.Rules, job.UpdateRates, job.Noises = AllRules()[4108:4110], []float64{1, 0.5}, []float64{0, 0.01}
	job.To, job.UntilStable, job.Engine.Workers, job.pace = 9, false, 1, usualPace
	want := strings.TrimSpace(header) + ",rule,update_rate,noise\n"
	for _, r := range job.Rules {
		for _, rate := range job.UpdateRates {
			for _, noise := range job.Noises {
				for seed := uint64(1); seed <= 40; seed++ {
					torus := tiletest.Soup(7, 7, 0.5, seed)
					torus.SetRule(r)
					if err := torus.SetChance(rate, noise, seed); err != nil {
						t.Fatal(err)
					}
					board := naive.From(torus)
					board.Step(9)
					board.CopyTo(torus)
					want += fmt.Sprintf("7,7,0.5,%d,9,%d,%v,,,%v,%v,%v\n", seed, torus.Population(), float64(torus.Population())/49, r, rate, noise)
				}
			}
		}
	}
	if finish(t, job); read(t, job.Path) != want {
		t.Errorf("got:\n%s\nwant:\n%s", read(t, job.Path), want)
	}
}

// BenchmarkScan takes 64² soups to generation 1000: each under another B/S rule, or
// all under one that boils.
func BenchmarkScan(b *testing.B) {
	rules := AllRules()
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(rules), func(i, j int) { rules[i], rules[j] = rules[j], rules[i] })
	const soups = 10_000
	for _, kernel := range worker.Kernels() {
		for name, plan := range map[string]Plan{
			"many": {Rules: rules[:soups], Seeds: []SeedRange{{1, 1}}},
			"one":  {Rule: tiletest.Must(tile.ParseRule("B34/S34")), Seeds: []SeedRange{{1, soups}}},
		} {
			b.Run("kernel="+kernel+"/rules="+name, func(b *testing.B) {
				plan.Sizes, plan.Densities, plan.To = []units.Size{square(64)}, []float64{0.5}, 1000
				for b.Loop() {
					if _, err := Run(b.Context(), Job{Plan: plan, Engine: worker.Options{Kernel: kernel}, Comm: comm.Solo{}, Stream: io.Discard}); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
