package bench

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"reflect"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/comm/commtest"
	"github.com/lifebatch/lifebatch/internal/engine"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/reference/naive"
	"github.com/lifebatch/lifebatch/internal/reference/planetest"
	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
	"github.com/lifebatch/lifebatch/internal/store/golly"
	"github.com/lifebatch/lifebatch/tile"
	"github.com/lifebatch/lifebatch/worker"
)

func small() Options {
	return Options{Sizes: []Size{{70, 33}}, Workers: []int{1, 2}, Repeats: 2, Generations: 20}
}

func mustRun(t *testing.T, options Options) *Report {
	t.Helper()
	report, err := Run(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// naiveDigest steps copies of a soup, one below the other, cell by cell.
func naiveDigest(t *testing.T, width, height, copies int, generations int64) string {
	t.Helper()
	soup, errSoup := tile.New(width, height)
	torus, errTorus := tile.New(width, height*copies)
	if err := errors.Join(errSoup, errTorus, soup.FillSoup(0.5, 1)); err != nil {
		t.Fatal(err)
	}
	for i := range width * height * copies {
		torus.Set(i%width, i/width, soup.Alive(i%width, i/width))
	}
	board := naive.From(torus)
	board.Step(int(generations))
	board.CopyTo(torus)
	return torus.Digest()
}

func TestEveryCombinationIsTimedInOrder(t *testing.T) {
	options := small()
	options.Sizes, options.Kernels, options.Halos = []Size{{70, 33}, {64, 64}}, worker.Kernels(), []int{1, 4}
	report := mustRun(t, options)

	results, series := report.Results, 0
	for _, size := range options.Sizes {
		digest := naiveDigest(t, size.Width, size.Height, 1, 20)
		for _, kernel := range options.Kernels {
			for range options.Halos {
				series++
				for _, workers := range options.Workers {
					r := results[0]
					if (Size{r.Width, r.Height}) != size || r.Kernel != kernel || r.Workers != workers || r.Series != series || r.Digest != digest {
						t.Errorf("got %+v, want %v, %s, %d workers, series %d and digest %s", r, size, kernel, workers, series, digest)
					}
					results = results[1:]
				}
			}
		}
	}
	if len(results) > 0 || report.CPU == "" || report.Version == "" || report.Rule != "B3/S23" || report.Ranks != 1 {
		t.Errorf("got %+v", report)
	}
}

func TestFigures(t *testing.T) {
	repeats := func(workers int, seconds ...time.Duration) *timedCase {
		c := &timedCase{size: Size{1000, 100}, copies: 1, generations: 120, engine: engine.Options{Workers: workers}}
		for _, s := range seconds {
			c.repeats = append(c.repeats, timing{stepping: s * time.Second, waiting: time.Second, workers: workers})
		}
		return c
	}
	one, four := repeats(1, 13, 90, 10, 11), repeats(4, 5, 4, 2)
	one.reference, four.reference = one, one

	if r := one.result(2); r.Seconds != 12 || r.CellsPerSecond != 1e6 || r.Speedup != 1 || r.SerialFraction != nil || r.Oversubscribed {
		t.Errorf("one worker: %+v", r)
	}
	r := four.result(2)
	if r.Seconds != 4 || r.MinSeconds != 2 || r.MaxSeconds != 5 || r.Speedup != 3 || r.Efficiency != 0.75 || r.WaitShare != 0.25 || !r.Oversubscribed {
		t.Errorf("four workers: %+v", r)
	}
	// By Amdahl's law, 1/9 + (8/9)/4 is a third.
	if math.Abs(*r.SerialFraction-1.0/9) > 1e-12 {
		t.Errorf("serial fraction %v, want 1/9", *r.SerialFraction)
	}
}

func TestDefaultWorkers(t *testing.T) {
	for cpus, want := range map[int][]int{1: {1}, 2: {1, 2}, 6: {1, 2, 4, 6}, 8: {1, 2, 4, 8}} {
		if got := doublingUpTo(cpus); !slices.Equal(got, want) {
			t.Errorf("%d CPUs: got %v, want %v", cpus, got, want)
		}
	}
}

func TestIdleWorkersAreOwnedUp(t *testing.T) {
	options := small()
	options.Workers = []int{runtime.NumCPU() + 100}
	results := mustRun(t, options).Results
	if r := results[0]; len(results) != 1 || r.WorkersUsed >= r.Workers || !r.Oversubscribed || r.Speedup <= 0 {
		t.Errorf("got %+v", results)
	}
}

func TestWeakScalingGrowsTheTorus(t *testing.T) {
	options := small()
	options.Weak, options.Workers = true, []int{1, 3}
	for _, r := range mustRun(t, options).Results {
		if want := naiveDigest(t, 70, 33, r.Workers, 20); r.Height != 33*r.Workers || r.Digest != want {
			t.Errorf("got %+v, want digest %s", r, want)
		}
	}
}

func TestRepeatsAreInterleaved(t *testing.T) {
	options := small()
	options.Sizes, options.Workers, options.Repeats = []Size{{10, 10}, {20, 20}}, []int{1}, 3
	var last int
	var timed []int
	options.NewTorus = func(width, height int) (*tile.Torus, error) {
		last = width
		return tile.New(width, height)
	}
	options.Progress = func(done, total int) {
		if done > 0 && total == 6 {
			timed = append(timed, last)
		}
	}
	mustRun(t, options)
	if want := []int{10, 20, 10, 20, 10, 20}; !slices.Equal(timed, want) {
		t.Errorf("timed widths %v, want %v", timed, want)
	}
}

func TestWrongCellsFail(t *testing.T) {
	highLife, _ := tile.ParseRule("HighLife")
	for _, weak := range []bool{false, true} {
		options, rule := small(), tile.Life()
		options.Weak = weak
		options.NewTorus = func(width, height int) (*tile.Torus, error) {
			torus, err := tile.New(width, height)
			torus.SetRule(rule)
			return torus, err
		}
		options.Progress = func(done, total int) {
			if done == total-1 {
				rule = highLife
			}
		}
		if _, err := Run(t.Context(), options); !errors.Is(err, ErrMismatch) {
			t.Errorf("weak %v: got %v", weak, err)
		}
	}
}

func TestCalibratedCasesShareTheirGenerations(t *testing.T) {
	options := small()
	options.Generations, options.Duration, options.Halos = 0, 50*time.Millisecond, []int{0, 1}
	results := mustRun(t, options).Results
	for _, r := range results {
		if r.Generations < 64 || r.Generations%64 != 0 || r.Generations != results[0].Generations || r.Digest != results[0].Digest {
			t.Errorf("got %+v beside %+v", r, results[0])
		}
	}
}

func TestBaselines(t *testing.T) {
	for _, baseline := range []Baseline{Naive, Portable, Golly} {
		t.Run(string(baseline), func(t *testing.T) {
			if _, err := exec.LookPath("bgolly"); baseline == Golly && err != nil && os.Getenv("CI") != "true" {
				t.Skip(err)
			}
			options := small()
			options.Sizes, options.Workers, options.Baselines = []Size{{2100, 9}}, []int{1}, []Baseline{baseline}
			results := mustRun(t, options).Results
			want := map[Baseline]Result{
				Naive:    {Width: 2048, Digest: naiveDigest(t, 2048, 9, 1, 20)},
				Portable: {Width: 2100, Digest: results[0].Digest, Kernel: "portable"},
				Golly:    {Width: 2048},
			}[baseline]
			r := results[1]
			if r.Baseline != baseline || r.Width != want.Width || r.Digest != want.Digest || r.Kernel != want.Kernel ||
				r.Speedup != r.CellsPerSecond/results[0].CellsPerSecond {
				t.Errorf("got %+v, want %+v", r, want)
			}
		})
	}
}

func TestGollyIsTimedWithoutLoadingOrCounting(t *testing.T) {
	const log = "This is bgolly 3.3\n- bgolly -b -m 2 soup.rle\n5 0\n6 pop 2,000\n6.5 1\n9 pop 1,500\n9.25 2\n20 pop 1,234\n"
	got, err := readGollyLog(log, 2)
	if err != nil || got.stepping != 750*time.Millisecond || got.population != 1234 {
		t.Errorf("got %+v, %v", got, err)
	}
	if _, err := readGollyLog(log, 3); err == nil {
		t.Error("a log that ends early was accepted")
	}
}

func TestBadOptionsAreRefusedBeforeTiming(t *testing.T) {
	t.Setenv("PATH", "")
	for name, test := range map[string]struct {
		change func(*Options)
		want   error
	}{
		"no workers":  {func(o *Options) { o.Workers = []int{1, 0} }, worker.ErrOption},
		"kernel":      {func(o *Options) { o.Kernels = []string{"portable", "abacus"} }, worker.ErrOption},
		"halo":        {func(o *Options) { o.Halos = []int{-1} }, worker.ErrOption},
		"flat tile":   {func(o *Options) { o.Tiles = []Size{{256, 0}} }, worker.ErrOption},
		"repeats":     {func(o *Options) { o.Repeats = -1 }, worker.ErrOption},
		"baseline":    {func(o *Options) { o.Baselines = []Baseline{"abacus"} }, worker.ErrOption},
		"no bgolly":   {func(o *Options) { o.Baselines = []Baseline{Golly} }, worker.ErrOption},
		"empty size":  {func(o *Options) { o.Sizes = append(o.Sizes, Size{}) }, tile.ErrSize},
		"huge size":   {func(o *Options) { o.Sizes = append(o.Sizes, Size{1 << 30, 1 << 30}) }, tile.ErrSize},
		"weak rows":   {func(o *Options) { o.Weak, o.Workers = true, []int{1 << 30} }, tile.ErrSize},
		"weak memory": {func(o *Options) { o.Weak, o.Sizes, o.Workers = true, []Size{{1 << 24, 1}}, []int{1 << 30} }, tile.ErrSize},
	} {
		options := small()
		options.Progress = func(int, int) { t.Errorf("%s: timing began", name) }
		test.change(&options)
		if _, err := Run(t.Context(), options); !errors.Is(err, test.want) {
			t.Errorf("%s: got %v, want %v", name, err, test.want)
		}
	}
}

func TestWeakScalingCountsTheMemoryOfTheEdges(t *testing.T) {
	// Twisted sides hold back all of a grid that is one word wide.
	const width, height, copies = 64, 1 << 20, 2
	torus, soup := cells.Footprint(width, copies*height), cells.Footprint(width, height)
	const sides = 8 * copies * height
	for _, c := range []struct {
		edges string
		need  int64
	}{
		{"wrap", torus + soup},
		{"dead", torus},
		{fmt.Sprintf("K%d,%d*", width, copies*height), torus + sides},
	} {
		bounds := tiletest.Must(golly.ParseBounds(c.edges))
		s := &session{ranks: comm.Solo{}, topology: bounds.Topology}
		weak := &timedCase{size: Size{width, height}, copies: copies}
		for limit, want := range map[int64]error{c.need + c.need/50: nil, c.need - c.need/50: tile.ErrSize} {
			planetest.LimitMemory(t, limit)
			if err := s.checkCase(weak); !errors.Is(err, want) {
				t.Errorf("%s in %d bytes: got %v, want %v", c.edges, limit, err, want)
			}
		}
	}
}

func onRing(r comm.Comm, options Options) Options {
	options.NewTorus = func(width, height int) (*tile.Torus, error) {
		grid, err := cells.New(width, height, r)
		return (*tile.Torus)(grid), err
	}
	return options
}

func TestRanksAgree(t *testing.T) {
	const ranks = 3
	for _, weak := range []bool{false, true} {
		var reports [ranks]*Report
		var errs [ranks]error
		commtest.Run(ranks, func(r comm.Comm) {
			options := small()
			options.Weak, options.Generations, options.Duration = weak, 0, 20*time.Millisecond
			reports[r.Rank()], errs[r.Rank()] = Run(t.Context(), onRing(r, options))
		})
		if err := errors.Join(errs[:]...); err != nil {
			t.Fatal(err)
		}
		if reports[0].Ranks != ranks || !reflect.DeepEqual(reports[0], reports[1]) || !reflect.DeepEqual(reports[0], reports[2]) {
			t.Errorf("reports differ: %+v, %+v, %+v", reports[0], reports[1], reports[2])
		}
		for _, r := range reports[0].Results {
			copies := 1
			if weak {
				copies = ranks * r.Workers
			}
			if r.Height != 33*copies || r.Digest != naiveDigest(t, 70, 33, copies, r.Generations) || r.WaitShare <= 0 || r.WaitShare > 1 {
				t.Errorf("weak %v: got %+v", weak, r)
			}
		}
	}
}

func TestCancellingOneRankEndsAll(t *testing.T) {
	for _, weak := range []bool{false, true} {
		commtest.Run(2, func(r comm.Comm) {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			options := small()
			options.Weak = weak
			options.Progress = func(done, _ int) {
				if done == 1 && r.Rank() == 1 {
					cancel()
				}
			}
			if _, err := Run(ctx, onRing(r, options)); !errors.Is(err, context.Canceled) {
				t.Errorf("weak %v, rank %d: got %v", weak, r.Rank(), err)
			}
		})
	}
}
