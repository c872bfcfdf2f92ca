package worker_test

import (
	"context"
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/lifebatch/lifebatch/internal/reference/naive"
	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
	"github.com/lifebatch/lifebatch/tile"
	"github.com/lifebatch/lifebatch/worker"
)

var oscillators = map[int64]string{
	1: block, 2: blinker, 3: pulsar, 4: mold, 5: octagon, 8: figureEight, 14: tumbler, 15: pentadecathlon, 30: queenBee,
}

// scatter draws a torus with ships, oscillators and small explosions among
// blocks and blinkers, many of them on the torus's edges.
func scatter(t *rapid.T, leastSide, mostSide int) *tile.Torus {
	torus := newTorus(t, rapid.IntRange(leastSide, mostSide).Draw(t, "width"), rapid.IntRange(leastSide, mostSide).Draw(t, "height"))
	at := func(side int) int {
		return rapid.OneOf(rapid.IntRange(-20, 20), rapid.IntRange(0, side)).Draw(t, "at")
	}
	for y := 0; rapid.Bool().Draw(t, "ash") && y < 200; y += 41 {
		for x := 0; x < torus.Width()-10; x += 29 {
			place(torus, x, y+x%7, oscillators[int64(1+x%2)])
		}
	}
	const northWestGlider, upwardShip = "3o$o$bo", "3o$o2bo$o$o$bobo"
	things := []string{glider, northWestGlider, lightweight, upwardShip, rPentomino, diehard, pulsar, mold, octagon, tumbler, queenBee}
	for range rapid.IntRange(0, 4).Draw(t, "things") {
		place(torus, at(torus.Width()), at(torus.Height()), rapid.SampledFrom(things).Draw(t, "thing"))
	}
	return torus
}

func TestSkippingMatchesDense(t *testing.T) {
	for _, kernel := range worker.Kernels() {
		skipped := 0
		t.Run(kernel, rapid.MakeCheck(func(t *rapid.T) {
			torus := scatter(t, 400, 700)
			if rapid.IntRange(0, 3).Draw(t, "another rule") == 3 {
				torus.SetRule(anyRule(t))
			}
			reference := clone(t, torus)
			got := &everyNth{n: rapid.Int64Range(1, 20).Draw(t, "every")}
			want := &everyNth{n: got.n}
			options := worker.Options{Kernel: kernel, Workers: rapid.IntRange(1, 5).Draw(t, "workers")}
			counting := rapid.Bool().Draw(t, "counting")
			if counting {
				options.Census = got
			}
			pool := newPool(t, torus, options)
			defer pool.Close()
			for range 4 {
				to := torus.Generation() + rapid.OneOf(rapid.Int64Range(1, 13), rapid.Int64Range(130, 300)).Draw(t, "generations")
				check(t, pool.Run(context.Background(), to))
				check(t, worker.Run(context.Background(), reference, to, worker.Options{Dense: true, Census: want}))
				expectSame(t, torus, reference)
				if pool.Status().Active < 1 {
					skipped++
				}
			}
			if counting {
				expectRecords(t, got, want)
			}
		}))
		if skipped == 0 {
			t.Errorf("%s: no case skipped anything", kernel)
		}
	}
}

func TestShipsWakeAshAcrossEveryEdge(t *testing.T) {
	// The last column and row of blocks are one cell thick.
	start := newTorus(t, 48*10+1, 36*11+1)
	place(start, -14, -14, glider)
	place(start, 8, 8, block)
	place(start, 20, 200, lightweight)
	place(start, -20, 199, blinker)
	place(start, 40, 30, pulsar)
	board := naive.From(start)
	board.Step(130)
	for to := int64(131); to <= 137; to++ {
		board.Step(1)
		for _, kernel := range worker.Kernels() {
			torus := clone(t, start)
			check(t, worker.Run(t.Context(), torus, to, worker.Options{Kernel: kernel}))
			expect(t, torus, board)
		}
	}
}

func TestSoupTurnsSparseAndSeedsTurnDense(t *testing.T) {
	soup := tiletest.Soup(1500, 1201, 0.5, 4)
	seeds := place(newTorus(t, 900, 801), 5, 5, "2o$2bo$o")
	seeds.SetRule(parseRule(t, "Seeds"))
	for _, c := range []struct {
		torus          *tile.Torus
		early, late    int64
		skipsWhenEarly bool
	}{{soup, 300, 8002, false}, {seeds, 36, 900, true}} {
		reference, got, want := clone(t, c.torus), &everyNth{n: 7}, &everyNth{n: 7}
		pool := newPool(t, c.torus, worker.Options{Workers: 3, Census: got})
		defer pool.Close()
		for i, to := range []int64{c.early, c.late} {
			check(t, pool.Run(t.Context(), to))
			check(t, worker.Run(t.Context(), reference, to, worker.Options{Dense: true, Census: want}))
			expectSame(t, c.torus, reference)
			if skips := pool.Status().Active < 1; skips != (c.skipsWhenEarly == (i == 0)) {
				t.Errorf("%v at %d: %v is active", c.torus.Rule(), to, pool.Status().Active)
			}
		}
		expectRecords(t, got, want)
	}
}

func TestJumpsLandInPhase(t *testing.T) {
	for period, pattern := range oscillators {
		for _, side := range []int{50, 601} {
			start := place(newTorus(t, side, side), -4, -3, pattern)
			for _, to := range []int64{1e18, 1e18 + 1, 1e18 + 11, math.MaxInt64} {
				torus, want := clone(t, start), clone(t, start)
				check(t, worker.Run(t.Context(), torus, to, worker.Options{}))
				check(t, worker.Run(t.Context(), want, to%period, worker.Options{Dense: true}))
				want.SetGeneration(to)
				expectSame(t, torus, want)
			}
		}
	}
}

func TestJumpOverACirclingGlider(t *testing.T) {
	const width, height, to = 2048, 1536, int64(1e18) + 4
	torus := place(newTorus(t, width, height), 0, 0, glider)
	check(t, worker.Run(t.Context(), torus, to, worker.Options{}))
	want := place(newTorus(t, width, height), int(to/4%width), int(to/4%height), glider)
	want.SetGeneration(to)
	expectSame(t, torus, want)
}

func TestCensusThroughJumps(t *testing.T) {
	for _, side := range []int{70, 500} {
		start := place(place(newTorus(t, side, side), 0, 0, pentadecathlon), 30, 30, mold)
		populations, board := make([]int64, 60), naive.From(start)
		for phase := range populations {
			populations[phase] = board.Population()
			board.Step(1)
		}
		for every, to := range map[int64]int64{1: 20000, 7: 100001, 1e15 + 1: 1e18} {
			got, want := &everyNth{n: every}, &everyNth{n: every}
			check(t, worker.Run(t.Context(), clone(t, start), to, worker.Options{Census: got}))
			for g := every; g <= to; g += every {
				want.records = append(want.records, [2]int64{g, populations[g%60]})
			}
			expectRecords(t, got, want)
		}
	}
}

func TestPoolNoticesEdits(t *testing.T) {
	torus := place(newTorus(t, 600, 500), 10, 10, blinker)
	pool := newPool(t, torus, worker.Options{})
	defer pool.Close()
	for _, edit := range []func(){
		func() {},
		func() { place(torus, 300, 300, rPentomino) },
		func() { check(t, worker.Run(t.Context(), torus, torus.Generation()+300, worker.Options{})) },
		func() { torus.SetRule(parseRule(t, "HighLife")) },
	} {
		edit()
		want := clone(t, torus)
		to := torus.Generation() + 600
		check(t, pool.Run(t.Context(), to))
		check(t, worker.Run(t.Context(), want, to, worker.Options{Dense: true}))
		expectSame(t, torus, want)
	}
}

// Looking only at multiples of a power of two would take 256 periods here.
func TestAwkwardPeriodIsFoundSoon(t *testing.T) {
	const period = 4 * 101 * 99
	torus := place(newTorus(t, 101, 99), 0, 0, glider)
	pool := newPool(t, torus, worker.Options{UntilStable: true})
	defer pool.Close()
	check(t, pool.Run(t.Context(), 25*period))
	if !pool.Status().Repeats {
		t.Fatal("no repeat within 25 periods")
	}
	if cycle, err := pool.Settle(t.Context()); err != nil || cycle != (worker.Cycle{Period: period}) {
		t.Errorf("got %+v and %v", cycle, err)
	}
}
