package worker_test

import (
	"context"
	"errors"
	"testing"

	"pgregory.net/rapid"

	"github.com/lifebatch/lifebatch/internal/reference/naive"
	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
	"github.com/lifebatch/lifebatch/tile"
	"github.com/lifebatch/lifebatch/worker"
)

func TestKnownCycles(t *testing.T) {
	for _, c := range []struct {
		pattern       string
		width, height int
		want          worker.Cycle
		population    int64
	}{
		{glider, 8, 8, worker.Cycle{Period: 32}, 5},
		{glider, 7, 5, worker.Cycle{Period: 140}, 5},
		{glider, 65, 7, worker.Cycle{Period: 1820}, 5},
		{glider, 1000, 600, worker.Cycle{Period: 12000}, 5},
		{diehard, 64, 64, worker.Cycle{Period: 1, SettledAt: 130}, 0},
		{diehard, 900, 700, worker.Cycle{Period: 1, SettledAt: 130}, 0},
		{rPentomino, 64, 64, worker.Cycle{Period: 2, SettledAt: 795}, 113},
		{rPentomino, 256, 256, worker.Cycle{Period: 1024, SettledAt: 2695}, 155},
	} {
		repeatsAt := c.want.SettledAt + c.want.Period
		for _, dense := range []bool{false, true} {
			for _, limit := range []int64{repeatsAt - 1, repeatsAt, repeatsAt + 77, 1e18} {
				torus := place(newTorus(t, c.width, c.height), 0, 0, c.pattern)
				got, err := worker.Settle(t.Context(), torus, limit, worker.Options{Dense: dense})
				check(t, err)
				want, generation := c.want, c.want.SettledAt
				if limit < repeatsAt {
					want, generation = worker.Cycle{}, limit
				} else if torus.Population() != c.population {
					t.Errorf("%+v: population %d", c, torus.Population())
				}
				if got != want || torus.Generation() != generation {
					t.Errorf("%+v, dense %v, limit %d: got %+v at generation %d", c, dense, limit, got, torus.Generation())
				}
			}
		}
	}
}

func TestPeriodsOfOscillators(t *testing.T) {
	for period, pattern := range oscillators {
		torus := place(newTorus(t, 555, 444), -2, -2, pattern)
		got, err := worker.Settle(t.Context(), torus, 1e9, worker.Options{})
		if check(t, err); got != (worker.Cycle{Period: period}) {
			t.Errorf("period %d: got %+v", period, got)
		}
	}
}

// settleNaively remembers every generation, and leaves the torus as Settle should.
func settleNaively(torus *tile.Torus, limit int64) worker.Cycle {
	board, seen := naive.From(torus), map[string]int64{}
	for {
		digest, now := torus.Digest(), torus.Generation()
		if first, ok := seen[digest]; ok {
			torus.SetGeneration(first)
			return worker.Cycle{Period: now - first, SettledAt: first}
		}
		if seen[digest] = now; now == limit {
			return worker.Cycle{}
		}
		board.Step(1)
		board.CopyTo(torus)
	}
}

func TestSettleMatchesNaive(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		torus := tiletest.Soup(rapid.IntRange(1, 36).Draw(t, "width"), rapid.IntRange(1, 36).Draw(t, "height"), 0.4, rapid.Uint64().Draw(t, "seed"))
		torus.SetRule(anyRule(t))
		torus.SetGeneration(rapid.Int64Range(0, 1e12).Draw(t, "start"))
		limit := torus.Generation() + rapid.SampledFrom([]int64{0, 1, 5, 100, 200, 333, 700, 1500}).Draw(t, "generations")
		reference := clone(t, torus)
		want := settleNaively(reference, limit)
		got, err := worker.Settle(context.Background(), torus, limit, worker.Options{Halo: rapid.IntRange(0, 9).Draw(t, "halo")})
		if check(t, err); got != want {
			t.Fatalf("got %+v, want %+v", got, want)
		}
		expectSame(t, torus, reference)
	})
}

// expectFirstRecurrence checks a cycle from its definition, by dense stepping.
func expectFirstRecurrence(t *testing.T, start, settled *tile.Torus, cycle worker.Cycle) {
	t.Helper()
	digests := map[int64]string{}
	first, again := cycle.SettledAt, cycle.SettledAt+cycle.Period
	for _, g := range []int64{first - 1, first, again - 1, again} {
		check(t, worker.Run(t.Context(), start, g, worker.Options{Dense: true}))
		digests[g] = start.Digest()
	}
	if digests[first] != digests[again] || digests[first-1] == digests[again-1] || settled.Digest() != digests[first] {
		t.Errorf("%+v is not the first recurrence", cycle)
	}
}

func TestSettleSoupsWhileSkippingInStages(t *testing.T) {
	for seed := range uint64(4) {
		torus := tiletest.Soup(640, 577, 0.5, seed)
		start := clone(t, torus)
		pool := newPool(t, torus, worker.Options{UntilStable: true})
		defer pool.Close()
		for !pool.Status().Repeats {
			check(t, pool.Run(t.Context(), torus.Generation()+1000+int64(seed)))
		}
		cycle, err := pool.Settle(t.Context())
		check(t, err)
		expectFirstRecurrence(t, start, torus, cycle)
	}
}

func TestSettleLargeTorusByRewinding(t *testing.T) {
	rewinds := 0
	rewind := func(torus *tile.Torus) error {
		rewinds++
		check(t, torus.FillSoup(0, 0))
		place(place(torus, -3, -1, diehard), 4000, 4000, pentadecathlon).SetGeneration(0)
		return nil
	}
	torus := newTorus(t, 8000, 6000)
	check(t, rewind(torus))
	got, err := worker.Settle(t.Context(), torus, 1e6, worker.Options{Rewind: rewind})
	if check(t, err); got != (worker.Cycle{Period: 15, SettledAt: 130}) || rewinds < 2 {
		t.Errorf("got %+v after %d rewinds", got, rewinds)
	}
}

func TestFailedSettleLeavesTheTorus(t *testing.T) {
	broken := errors.New("the file is gone")
	torus := place(newTorus(t, 8000, 6000), 0, 0, diehard)
	pool := newPool(t, torus, worker.Options{UntilStable: true, Rewind: func(torus *tile.Torus) error {
		place(torus, 9, 9, block)
		return broken
	}})
	defer pool.Close()
	check(t, pool.Run(t.Context(), 1000))
	want := clone(t, torus)
	if _, err := pool.Settle(t.Context()); !errors.Is(err, broken) {
		t.Errorf("got %v, want the error of Rewind", err)
	}
	expectSame(t, torus, want)
}
