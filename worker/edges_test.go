package worker_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"

	"github.com/lifebatch/lifebatch/internal/grid/edge"
	"github.com/lifebatch/lifebatch/internal/reference/naive"
	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
	"github.com/lifebatch/lifebatch/tile"
	"github.com/lifebatch/lifebatch/worker"
)

func anyRandom(t *rapid.T) *rand.Rand {
	return rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
}

// soupWithAnyEdges draws a soup with sides up to a limit, under any kind of rule.
func soupWithAnyEdges(t *rapid.T, most int) *tile.Torus {
	random := anyRandom(t)
	side := func() int { return 1 + random.IntN([]int{4, 20, most, most}[random.IntN(4)]) }
	width, height := side(), side()
	if random.IntN(4) == 0 {
		height = width
	}
	torus := tiletest.Soup(width, height, 0.4, random.Uint64())
	changeRuleAndEdges(t, torus)
	return torus
}

func changeRuleAndEdges(t *rapid.T, torus *tile.Torus) {
	random := anyRandom(t)
	if torus.SetRule(anyRule(t)); random.IntN(2) == 0 {
		torus.SetRule(tiletest.RandomRule(random))
	}
	check(t, torus.SetEdges(tiletest.RandomEdges(random, torus.Width(), torus.Height())))
	t.Log(torus.Edges(), torus.Rule())
}

func TestEveryEdgeMatchesNaiveAndMayChangeBetweenRuns(t *testing.T) {
	for _, kernel := range worker.Kernels() {
		t.Run(kernel, rapid.MakeCheck(func(t *rapid.T) {
			torus := soupWithAnyEdges(t, 200)
			got := &everyNth{n: rapid.Int64Range(1, 9).Draw(t, "every")}
			want := &everyNth{n: got.n}
			pool := newPool(t, torus, worker.Options{
				Dense: rapid.Bool().Draw(t, "dense"), Kernel: kernel, Census: got,
				Workers: rapid.IntRange(1, 8).Draw(t, "workers"), Halo: rapid.IntRange(0, 70).Draw(t, "halo"),
			})
			defer pool.Close()
			for range 2 {
				board, to := naive.From(torus), torus.Generation()+rapid.Int64Range(0, 140).Draw(t, "generations")
				stepNaively(board, torus.Generation(), to, want)
				check(t, pool.Run(context.Background(), to))
				expect(t, torus, board)
				changeRuleAndEdges(t, torus)
			}
			expectRecords(t, got, want)
		}))
	}
}

func TestEveryEdgeSettlesAndJumpsAsNaiveDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const limit, far = 700, 1e15
		torus := soupWithAnyEdges(t, 24)
		reference, jumped := clone(t, torus), clone(t, torus)
		want := settleNaively(reference, limit)
		got, err := worker.Settle(context.Background(), torus, limit, worker.Options{})
		if check(t, err); got != want {
			t.Fatalf("got %+v, want %+v", got, want)
		}
		if expectSame(t, torus, reference); want.Period == 0 {
			return
		}
		rest := (far - want.SettledAt) % want.Period
		reference.SetGeneration(far - rest)
		board := naive.From(reference)
		board.Step(int(rest))
		check(t, worker.Run(context.Background(), jumped, far, worker.Options{}))
		expect(t, jumped, board)
	})
}

func TestEveryEdgeIsSkipped(t *testing.T) {
	for _, edges := range []string{"P700,700", "T700+33,700", "T700,700-5", "K700*+1,700", "K700,700*", "C700,700", "S700"} {
		torus := tiletest.WithEdges(newTorus(t, 700, 700), edges)
		place(place(place(torus, 680, 680, glider), 20, 300, lightweight), 400, 3, rPentomino)
		board := naive.From(torus)
		board.Step(200)
		pool := newPool(t, torus, worker.Options{Workers: 2})
		defer pool.Close()
		check(t, pool.Run(t.Context(), 200))
		if expect(t, torus, board); pool.Status().Active > 0.2 {
			t.Errorf("%s: %v of the cells are computed", edges, pool.Status().Active)
		}
	}
}

func TestBandsWithDeadEdgesSettle(t *testing.T) {
	start := tiletest.WithEdges(tiletest.Soup(700, 601, 0.5, 6), "dead")
	settled := clone(t, start)
	want, err := worker.Settle(t.Context(), settled, 1e18, worker.Options{})
	check(t, err)
	expectFirstRecurrence(t, clone(t, start), settled, want)
	onRanks(t, start, 3, func(_ int, band *tile.Torus) error {
		if got, err := worker.Settle(t.Context(), band, 1e18, worker.Options{Workers: 1}); err != nil || got != want {
			return fmt.Errorf("got %+v and %v, want %+v", got, err, want)
		}
		return nil
	})
	expectSame(t, start, settled)
}

func TestEdgesOfLargeAndThinGrids(t *testing.T) {
	const generations = 35
	for _, edges := range []string{
		"S1100", "C2111,701", "K2112*+1,700", "P2111,701",
		"P30003,1", "K30003,2*+1", "T30003+9999,17", "C1,20001", "T9,20000-7777", "P64,20001",
	} {
		_, width, height, err := edge.Parse(edges)
		check(t, err)
		torus := tiletest.WithEdges(tiletest.Soup(width, height, 0.5, 2), edges)
		board := naive.From(torus)
		board.Step(generations)
		check(t, worker.Run(t.Context(), torus, generations, worker.Options{Workers: 7}))
		expect(t, torus, board)
	}
}

func TestSteppingBesideAnEdgeDoesNotAllocate(t *testing.T) {
	for _, edges := range []string{"dead", "S1531"} {
		for _, dense := range []bool{false, true} {
			torus := place(tiletest.WithEdges(newTorus(t, 1531, 1531), edges), 200, 5, lightweight)
			pool := newPool(t, torus, worker.Options{Dense: dense, Workers: 1})
			allocations := testing.AllocsPerRun(3, func() { check(t, pool.Run(t.Context(), torus.Generation()+60)) })
			if pool.Close(); allocations != 0 {
				t.Errorf("%s, dense %v: %v allocations a run", edges, dense, allocations)
			}
		}
	}
}
