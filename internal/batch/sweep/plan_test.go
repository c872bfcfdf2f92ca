package sweep

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/base/units"
)

func square(side int) units.Size { return units.Size{Width: side, Height: side} }

func TestParseSeedRange(t *testing.T) {
	for text, want := range map[string]SeedRange{
		"7": {7, 7}, "1-1000": {1, 1000}, "0 - 1e6": {0, 1e6}, "1..5": {1, 5}, "1:5": {1, 5},
		"18446744073709551615": {math.MaxUint64, math.MaxUint64},
	} {
		if got, err := ParseSeedRange(text); got != want || err != nil {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "-", "-5", "5-", "5-1", "1:2:9", "1.5", "1-18446744073709551616"} {
		if got, err := ParseSeedRange(text); err == nil {
			t.Errorf("%q: got %v", text, got)
		}
	}
}

func TestSoupsAreNumberedWithoutBeingListed(t *testing.T) {
	const many = 1e15
	o, err := newOrder(Plan{
		Sizes: []units.Size{square(10), square(30)}, Densities: []float64{0.1, 0.2},
		Seeds: []SeedRange{{math.MaxUint64, math.MaxUint64}, {0, many - 2}},
	})
	if err != nil || o.total != 4*many {
		t.Fatal(o, err)
	}
	for index, want := range map[int64]Soup{
		0:          {Class{Size: square(10), Density: 0.1}, math.MaxUint64},
		many + 1:   {Class{Size: square(10), Density: 0.2}, 0},
		4*many - 1: {Class{Size: square(30), Density: 0.2}, many - 2},
	} {
		if got := o.soup(index); got != want {
			t.Errorf("soup %d is %v, want %v", index, got, want)
		}
	}
	if got := o.share(2 * many); got != 0.1 {
		t.Errorf("the smaller size has a share of %v, want 0.1", got)
	}
}

func TestBadPlans(t *testing.T) {
	for words, change := range map[string]func(*Plan){
		"at least one":                func(p *Plan) { p.Seeds = nil },
		"size 8x8 is listed twice":    func(p *Plan) { p.Sizes = []units.Size{square(8), square(9), square(8)} },
		"density 0.5 is listed twice": func(p *Plan) { p.Densities = []float64{0.5, 0.5} },
		"seed 5 is listed twice":      func(p *Plan) { p.Seeds = []SeedRange{{5, 9}, {1, 5}} },
		"too many soups":              func(p *Plan) { p.Seeds = []SeedRange{{0, math.MaxUint64}} },
		"memory":                      func(p *Plan) { p.Sizes = []units.Size{square(8), square(1 << 30)} },
	} {
		plan := smallJob(t).Plan
		change(&plan)
		if _, err := newOrder(plan); exit.Code(err) != 2 || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want %q", err, words)
		}
	}
}

func TestStages(t *testing.T) {
	o := &order{Plan: Plan{Sizes: []units.Size{square(64), square(4096), square(16384), square(65536)}}, perSize: 10}
	for _, test := range []struct {
		workers int
		budget  int64
		want    []stage
	}{
		{1, 1 << 40, []stage{{0, 40, 1}}},
		{2, 1 << 40, []stage{{0, 20, 2}, {20, 40, 1}}},
		{128, 1 << 40, []stage{{0, 20, 128}, {20, 30, 8}, {30, 40, 1}}},
		{128, 600 << 20, []stage{{0, 10, 128}, {10, 20, 20}, {20, 30, 3}, {30, 40, 1}}},
	} {
		if got := planStages(o, test.workers, test.budget, 0); !slices.Equal(got, test.want) {
			t.Errorf("%d workers in %d bytes: got %v, want %v", test.workers, test.budget, got, test.want)
		}
	}
}

func TestSummary(t *testing.T) {
	const unsettled = -1
	nan := math.NaN()
	for _, test := range []struct {
		times               []int64
		mean, error, median float64
	}{
		{[]int64{5}, 5, nan, 5},
		{[]int64{9, 1, 2}, 4, math.Sqrt(19.0 / 3), 2},
		{[]int64{1e15 + 1, 1e15 + 3}, 1e15 + 2, 1, 1e15 + 2},
		{[]int64{2, unsettled, 2, 8}, 4, 2, 5},
		{[]int64{0, unsettled}, 0, nan, nan},
		{[]int64{unsettled}, nan, nan, nan},
	} {
		var summary Summary
		for _, time := range test.times {
			summary.Add(Class{Size: square(10), Density: 0.5}, Outcome{Generation: time, Population: 25, Period: min(time+1, 1)})
		}
		g := summary.Groups[0]
		got := []float64{g.SettledAt.Mean(), g.SettledAt.StandardError(), g.MedianSettledAt(), g.FinalDensity.Mean()}
		same := func(a, b float64) bool { return math.Abs(a-b) < 1e-9 || math.IsNaN(a) && math.IsNaN(b) }
		if !slices.EqualFunc(got, []float64{test.mean, test.error, test.median, 0.25}, same) || g.Soups() != int64(len(test.times)) {
			t.Errorf("%v: got %v", test, got)
		}
	}
}
