package cycle

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lifebatch/lifebatch/internal/engine"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/grid/rule"
	"github.com/lifebatch/lifebatch/internal/reference/naive"
	"github.com/lifebatch/lifebatch/internal/reference/planetest"
	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
	"github.com/lifebatch/lifebatch/tile"
)

// everyNth is a recorder of a torus.
type everyNth struct{ planetest.Recorder }

func (c *everyNth) Record(generation, population int64) error {
	return c.Recorder.Record(generation, plane.Count{Low: uint64(population)})
}

func soupOf(width, height int, seed uint64, r rule.Rule) *cells.Grid {
	grid := (*cells.Grid)(tiletest.Soup(width, height, 0.4, seed))
	grid.SetRule(r)
	return grid
}

func gunOn(side int) *cells.Grid {
	return gridWith(side, side, 5, 5, strings.Split(planetest.Gun, "/"))
}

// meddle makes a runner start a trial, or lose the one that it is in.
func meddle(t *testing.T, r *Runner) {
	if r.hashlife == nil {
		r.hashlife = newHashlifeRunner(r.engine, Options{Engine: engine.Options{Hashlife: true}, Recorder: r.options.Recorder})
	}
	h := r.hashlife
	if h.loaded != nil {
		h.budget.SetCost(0)
	} else if err := h.load(t.Context()); err != nil {
		t.Fatal(err)
	}
	h.budget.Allow(0)
	h.budget.Record(time.Millisecond, 0)
}

func TestHashlifeOnATorusMatchesTheNaiveStepper(t *testing.T) {
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 1))
		width, height, r := 1<<random.IntN(9), 1<<random.IntN(9), planetest.RandomRule(random)
		got, want, isForced := soupOf(width, height, seed, r), soupOf(width, height, seed, r), seed%2 == 0
		recorder := &everyNth{planetest.Recorder{Every: []int64{1, 7, 100, 1 << 40}[random.IntN(4)]}}
		runner := newRunner(t, got, Options{Engine: engine.Options{Hashlife: isForced, Workers: 1 + random.IntN(3)}, Recorder: recorder})
		var populations []int64
		for leg := range 5 {
			board := naive.From((*tile.Torus)(want))
			for range random.IntN(200) >> random.IntN(4) {
				board.Step(1)
				populations = append(populations, board.Population())
			}
			board.CopyTo((*tile.Torus)(want))
			if err := runner.Run(t.Context(), want.Generation()); err != nil {
				t.Fatal(err)
			}
			if got.Tally() != want.Tally() || got.Generation() != want.Generation() || runner.Status().Generation != want.Generation() {
				t.Fatalf("seed %d: %dx%d under %v differs at generation %d", seed, width, height, r, want.Generation())
			}
			if !isForced {
				meddle(t, runner)
			}
			if leg == 2 { // an edit must reach Hashlife's copy
				got.Set(0, 0, !got.Alive(0, 0))
				want.Set(0, 0, got.Alive(0, 0))
			}
		}
		if !recorder.Matches(0, populations) {
			t.Fatalf("seed %d: got %v, want %v", seed, recorder, populations)
		}
	}
}

func TestTheStatusIsOfHashlifeWhileThatSteps(t *testing.T) {
	runner := newRunner(t, gunOn(4096), Options{Engine: engine.Options{Hashlife: true, Workers: 3}})
	if err := runner.Run(t.Context(), 100); err != nil {
		t.Fatal(err)
	}
	if status := runner.Status(); status.Workers != runner.hashlife.loaded.Workers() || status.Halo != 0 {
		t.Errorf("the status is %+v", status)
	}
}

func TestAutoGivesARegularTorusToHashlife(t *testing.T) {
	const to = 1 << 20
	recorder, wanted := &everyNth{planetest.Recorder{Every: to / 4}}, &everyNth{planetest.Recorder{Every: to / 4}}
	got, want := gunOn(2048), gunOn(2048)
	auto, stepped := newRunner(t, got, Options{Recorder: recorder}), newRunner(t, want, Options{Recorder: wanted, NeedsRepeats: true})
	if err := auto.Run(t.Context(), 100); err != nil {
		t.Fatal(err)
	}
	auto.hashlife.budget.Record(time.Hour, 10_000) // as if it had been slow for long
	auto.hashlife.budget.Record(time.Hour, 10_000)
	if auto.hashlife.consider(t.Context(), to); auto.hashlife.loaded == nil {
		t.Fatal("there was no trial")
	}
	if err := errors.Join(auto.Run(t.Context(), to), stepped.Run(t.Context(), to)); err != nil {
		t.Fatal(err)
	}
	if got.Tally() != want.Tally() || !slices.Equal(recorder.Populations, wanted.Populations) || stepped.hashlife != nil {
		t.Errorf("got %v, want %v", recorder.Populations, wanted.Populations)
	}
}

func TestSoupsAndAshDoNotLookRegular(t *testing.T) {
	for _, side := range []int{1024, 2048} {
		grid := soupOf(side, side, 1, rule.Life)
		r := newRunner(t, grid, Options{})
		for _, to := range []int64{0, 5000} {
			if err := r.Run(t.Context(), to); err != nil || looksRegular(grid) {
				t.Errorf("a soup of side %d looks regular at generation %d (%v)", side, to, err)
			}
		}
	}
}

func TestAStopLeavesHashlifeAtAWholeGeneration(t *testing.T) {
	got, want := soupOf(256, 256, 1, rule.Life), soupOf(256, 256, 1, rule.Life)
	ctx, cancel := context.WithCancel(t.Context())
	recorder := &tripling{}
	recorder.asked = func() {
		if len(recorder.records) == 5 {
			cancel()
		}
	}
	r := newRunner(t, got, Options{Engine: engine.Options{Hashlife: true}, Recorder: recorder})
	if err := r.Run(ctx, 1e9); !errors.Is(err, context.Canceled) || got.Generation() != 121 {
		t.Fatalf("got %v at generation %d", err, got.Generation())
	}
	board := naive.From((*tile.Torus)(want))
	board.Step(121)
	if board.CopyTo((*tile.Torus)(want)); got.Tally() != want.Tally() {
		t.Error("the cells differ")
	}
}

func TestHashlifeIsRefusedByName(t *testing.T) {
	hashlife, plain := engine.Options{Hashlife: true}, soupOf(64, 64, 1, rule.Life)
	for reason, c := range map[string]struct {
		grid    *cells.Grid
		options Options
	}{
		"64x48":          {soupOf(64, 48, 1, rule.Life), Options{Engine: hashlife}},
		"B0":             {soupOf(64, 64, 1, rule.FromCounts(1, 0)), Options{Engine: hashlife}},
		":P64,64":        {(*cells.Grid)(tiletest.WithEdges(tiletest.Soup(64, 64, 0.5, 1), "dead")), Options{Engine: hashlife}},
		"--until-stable": {plain, Options{Engine: hashlife, UntilStable: true}},
		"dense":          {plain, Options{Engine: engine.Options{Hashlife: true, Dense: true}}},
		"64 KiB":         {plain, Options{Engine: engine.Options{Memory: 100}}},
	} {
		if _, err := New(c.grid, c.options); !errors.Is(err, engine.ErrOption) || !strings.Contains(err.Error(), reason) {
			t.Errorf("for %s got %v", reason, err)
		}
	}
	r := newRunner(t, plain, Options{Engine: hashlife})
	if plain.SetRule(rule.FromCounts(1, 0)); !errors.Is(r.Run(t.Context(), 5), engine.ErrOption) {
		t.Error("a change to a rule with B0 was not refused")
	}
}
