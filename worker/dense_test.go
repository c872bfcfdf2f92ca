package worker_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/lifebatch/lifebatch/internal/reference/naive"
	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
	"github.com/lifebatch/lifebatch/tile"
	"github.com/lifebatch/lifebatch/worker"
)

func TestDenseMatchesNaive(t *testing.T) {
	for _, kernel := range worker.Kernels() {
		t.Run(kernel, rapid.MakeCheck(func(t *rapid.T) {
			side := rapid.OneOf(rapid.IntRange(1, 20), rapid.IntRange(1, 200), rapid.SampledFrom([]int{16, 64, 128, 256}))
			torus := tiletest.Soup(side.Draw(t, "width"), side.Draw(t, "height"), 0.4, rapid.Uint64().Draw(t, "seed"))
			torus.SetRule(anyRule(t))
			board := naive.From(torus)
			got := &everyNth{n: rapid.Int64Range(1, 9).Draw(t, "every")}
			want := &everyNth{n: got.n}
			pool := newPool(t, torus, worker.Options{
				Dense: true, Kernel: kernel, Census: got,
				Workers: rapid.IntRange(1, 64).Draw(t, "workers"), Halo: rapid.IntRange(0, 70).Draw(t, "halo"),
			})
			defer pool.Close()
			for range 2 {
				to := torus.Generation() + rapid.Int64Range(0, 80).Draw(t, "generations")
				stepNaively(board, torus.Generation(), to, want)
				check(t, pool.Run(context.Background(), to))
				expect(t, torus, board)
			}
			expectRecords(t, got, want)
		}))
	}
}

func TestEveryWorkerCountAndHalo(t *testing.T) {
	const generations = 70
	start := tiletest.Soup(1531, 1013, 0.5, 1)
	if testing.Short() {
		start = tiletest.Soup(731, 513, 0.5, 1) // the race detector makes the naive stepper crawl
	}
	board, want := naive.From(start), newTorus(t, start.Width(), start.Height())
	board.Step(generations)
	board.CopyTo(want)
	for n := 1; n <= 64; n++ {
		torus := clone(t, start)
		check(t, worker.Run(t.Context(), torus, generations, worker.Options{Dense: true, Workers: n, Halo: n*37%64 + 1}))
		expectSame(t, torus, want)
	}
}

func TestLongThinTori(t *testing.T) {
	for _, size := range [][2]int{{100003, 1}, {70000, 16}, {40001, 37}, {1, 200001}, {9, 100000}, {64, 70001}} {
		torus := tiletest.Soup(size[0], size[1], 0.5, 2)
		board := naive.From(torus)
		board.Step(20)
		check(t, worker.Run(t.Context(), torus, 20, worker.Options{Workers: 3}))
		expect(t, torus, board)
	}
}

func TestGliderPast2To32Cells(t *testing.T) {
	if testing.Short() {
		t.Skip("takes 600 MB")
	}
	const width, height = 70001, 62003
	torus := place(newTorus(t, width, height), -3, -3, glider)
	check(t, worker.Run(t.Context(), torus, 8, worker.Options{Dense: true}))
	check(t, worker.Run(t.Context(), torus, 400, worker.Options{}))
	for _, cell := range [][2]int{{1, 0}, {2, 1}, {0, 2}, {1, 2}, {2, 2}} {
		if !torus.Alive(97+cell[0], 97+cell[1]) {
			t.Errorf("the glider lacks cell %v", cell)
		}
	}
	if torus.Population() != 5 {
		t.Errorf("population %d, want 5", torus.Population())
	}
}

func TestSmallTorusUsesOneWorker(t *testing.T) {
	pool := newPool(t, newTorus(t, 128, 128), worker.Options{Workers: 64})
	defer pool.Close()
	if workers := pool.Status().Workers; workers != 1 {
		t.Errorf("%d workers, want 1", workers)
	}
}

func TestSteppingDoesNotAllocate(t *testing.T) {
	for name, options := range map[string]worker.Options{"dense": {Dense: true, Workers: 2}, "sparse": {Workers: 2}} {
		torus := place(newTorus(t, 2048, 1531), 0, 0, glider)
		pool := newPool(t, torus, options)
		allocations := testing.AllocsPerRun(5, func() { check(t, pool.Run(t.Context(), torus.Generation()+200)) })
		if pool.Close(); allocations != 0 {
			t.Errorf("%s: %v allocations a run", name, allocations)
		}
	}
}

// cancelAt is a census that cancels a context, at a generation of its choosing.
type cancelAt struct {
	generation int64
	cancel     func()
}

func (c cancelAt) Next(int64) int64 { return c.generation }

func (c cancelAt) Record(int64, int64) error {
	c.cancel()
	return nil
}

func TestCancellationLeavesAWholeGeneration(t *testing.T) {
	torus := tiletest.Soup(700, 500, 0.5, 3)
	board := naive.From(torus)
	ctx, cancel := context.WithCancel(t.Context())
	pool := newPool(t, torus, worker.Options{Halo: 8, Workers: 4, Census: cancelAt{20, cancel}})
	defer pool.Close()
	if err := pool.Run(ctx, 1e9); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, want a cancellation", err)
	}
	board.Step(24)
	expect(t, torus, board)
	check(t, pool.Run(t.Context(), 30))
	board.Step(6)
	expect(t, torus, board)
}

func TestBadOptions(t *testing.T) {
	torus := newTorus(t, 8, 8)
	torus.SetGeneration(5)
	for name, err := range map[string]error{
		"kernel":  worker.Run(t.Context(), torus, 9, worker.Options{Kernel: "mmx"}),
		"workers": worker.Run(t.Context(), torus, 9, worker.Options{Workers: -1}),
		"halo":    worker.Run(t.Context(), torus, 9, worker.Options{Halo: -1}),
		"torus":   worker.Run(t.Context(), new(tile.Torus), 9, worker.Options{}),
		"target":  worker.Run(t.Context(), torus, 4, worker.Options{}),
	} {
		if !errors.Is(err, worker.ErrOption) {
			t.Errorf("bad %s: got %v", name, err)
		}
	}
}

// The portable kernel interprets such a rule, hundreds of times slower than Life.
func TestASlowRuleHasShortPassesSoThatItCanStop(t *testing.T) {
	slow := parseRule(t, "MAP"+strings.Repeat("E7+Qz2Xe9", 10)[:86])
	for name, torus := range map[string]*tile.Torus{"one tile": newTorus(t, 1024, 1024), "skipping": newTorus(t, 4096, 4096)} {
		ctx, cancel := context.WithCancel(t.Context())
		pool := newPool(t, torus, worker.Options{Kernel: "portable", Workers: 1, Dense: name == "one tile", Census: cancelAt{1, cancel}})
		defer pool.Close()
		place(torus, 9, 9, rPentomino).SetRule(slow)
		if err := pool.Run(ctx, 1e9); !errors.Is(err, context.Canceled) || torus.Generation()*int64(torus.Width()*torus.Height()) > 1<<26 {
			t.Errorf("%s: got %v at generation %d", name, err, torus.Generation())
		}
	}
}
