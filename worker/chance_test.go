package worker_test

import (
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/lifebatch/lifebatch/internal/engine"
	"github.com/lifebatch/lifebatch/internal/engine/cycle"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/reference/naive"
	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
	"github.com/lifebatch/lifebatch/tile"
	"github.com/lifebatch/lifebatch/worker"
)

// anyProbability is often rare, nearly certain, or a few binary digits.
func anyProbability(random *rand.Rand) float64 {
	p := []float64{0, 0, float64(random.IntN(9)) / 16, random.Float64(), math.Pow(10, -1-4*random.Float64())}[random.IntN(5)]
	return []float64{p, 1 - p}[random.IntN(2)]
}

func changeChance(t *rapid.T, torus *tile.Torus) {
	random := anyRandom(t)
	if torus.SetRule(anyRule(t)); random.IntN(8) == 0 {
		torus.SetRule(tiletest.RandomRule(random))
	}
	check(t, torus.SetEdges([]string{"wrap", "wrap", "dead"}[random.IntN(3)]))
	check(t, torus.SetChance(anyProbability(random), anyProbability(random), random.Uint64()))
	t.Log(torus.Edges(), torus.Rule(), (*cells.Grid)(torus).Chance())
}

func soupWithAnyChance(t *rapid.T, width, height int) *tile.Torus {
	random := anyRandom(t)
	side := func(most int) int { return 1 + random.IntN([]int{6, most, most}[random.IntN(3)]) }
	width, height = side(width), side(height)
	if random.IntN(3) == 0 {
		width, height = (width+63)&^63, (height+15)&^15
	}
	torus := tiletest.Soup(width, height, 0.4, random.Uint64())
	torus.SetGeneration(random.Int64N(1 << 40))
	changeChance(t, torus)
	return torus
}

func TestChanceMatchesNaiveOnAnyTilesAndMayChangeBetweenRuns(t *testing.T) {
	for _, kernel := range worker.Kernels() {
		t.Run(kernel, rapid.MakeCheck(func(t *rapid.T) {
			torus, random := soupWithAnyChance(t, 900, 170), anyRandom(t)
			got := &everyNth{n: 1 + random.Int64N(9)}
			want := &everyNth{n: got.n}
			options := engine.Options{Kernel: kernel, Workers: 1 + random.IntN(4), Halo: random.IntN(12)}
			if random.IntN(3) > 0 {
				options.Tile = image.Pt(1+random.IntN(400), 10+random.IntN(100))
			}
			runner, err := cycle.New((*cells.Grid)(torus), cycle.Options{Engine: options, Recorder: got})
			check(t, err)
			defer runner.Close()
			for range 2 {
				board, to := naive.From(torus), torus.Generation()+random.Int64N(10)
				stepNaively(board, torus.Generation(), to, want)
				check(t, runner.Run(context.Background(), to))
				expect(t, torus, board)
				changeChance(t, torus)
			}
			expectRecords(t, got, want)
		}))
	}
}

func TestChanceOnBandsMatchesNaive(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		torus, random := soupWithAnyChance(r, 100, 300), anyRandom(r)
		board, to := naive.From(torus), torus.Generation()+20
		board.Step(20)
		options := worker.Options{Workers: 1, Halo: random.IntN(20)}
		onRanks(t, torus, min(2+random.IntN(3), torus.Height()), func(_ int, band *tile.Torus) error {
			return worker.Run(t.Context(), band, to, options)
		})
		expect(r, torus, board)
	})
}

func TestChanceInDeepHalosAndOnThinGrids(t *testing.T) {
	const generations = 66
	for i, size := range []image.Point{{8333, 3}, {8320, 16}, {5, 3000}, {130, 130}} {
		for _, odds := range [][2]float64{{0.9, 1e-3}, {0.999, 0.1}} {
			torus := tiletest.Soup(size.X, size.Y, 0.5, uint64(i))
			check(t, torus.SetChance(odds[0], odds[1], 3))
			board := naive.From(torus)
			board.Step(generations)
			check(t, worker.Run(t.Context(), torus, generations, worker.Options{Workers: 3, Halo: 64}))
			expect(t, torus, board)
		}
	}
}

// An empty torus would be skipped, found to repeat, and handed to Hashlife.
func TestRareNoiseIsNeverSkipped(t *testing.T) {
	torus := newTorus(t, 1024, 1024)
	torus.SetRule(parseRule(t, "B/S012345678"))
	check(t, torus.SetChance(1, 1e-9, 1))
	const generations = 50_000
	check(t, worker.Run(t.Context(), torus, generations, worker.Options{}))
	want := 0
	for g, flips := int64(1), (*cells.Grid)(torus).Chance().Flips(); g <= generations; g++ {
		want += len(flips.AppendHits(nil, g, image.Rect(0, 0, 1024, 1024)))
	}
	if got := torus.Population(); got != int64(want) || got < 25 || got > 85 {
		t.Errorf("%d cells have flipped, want %d, which should be about 52", got, want)
	}
}

// The densities come from a model in NumPy, with its generator. One soup's mean has
// a standard deviation of up to 0.0012, so several are averaged.
func TestMeanDensitiesUnderChance(t *testing.T) {
	for _, c := range []struct{ rate, noise, want float64 }{{0.3, 0, 0.417}, {0.5, 0, 0.385}, {0.8, 0, 0.208}, {1, 0.01, 0.134}, {1, 0.1, 0.362}} {
		const soups = 8
		var mean float64
		for seed := range uint64(soups) {
			torus, census := tiletest.Soup(512, 512, 0.5, seed), &everyNth{n: 1}
			check(t, torus.SetChance(c.rate, c.noise, seed))
			check(t, worker.Run(t.Context(), torus, 2000, worker.Options{Census: census}))
			for _, record := range census.records[1000:] {
				mean += float64(record[1]) / (soups * 1000 * 512 * 512)
			}
		}
		if math.Abs(mean-c.want) > 0.002 {
			t.Errorf("%+v: got %.4f", c, mean)
		}
	}
}

func TestWhatChanceRefuses(t *testing.T) {
	torus := newTorus(t, 64, 64)
	for _, p := range []float64{-0.1, 1.1, math.NaN(), 1e-16} {
		if torus.SetChance(p, 0, 0) == nil || torus.SetChance(1, p, 0) == nil {
			t.Errorf("a probability of %v is accepted", p)
		}
	}
	check(t, torus.SetChance(1, 0.01, 0))
	for _, options := range []worker.Options{{UntilStable: true}, {Hashlife: true}} {
		if err := worker.Run(t.Context(), torus, 1, options); !errors.Is(err, worker.ErrOption) || !strings.Contains(err.Error(), "noise") {
			t.Errorf("%+v: got %v", options, err)
		}
	}
	for _, err := range []error{torus.SetEdges("S64"), tiletest.WithEdges(newTorus(t, 64, 64), "S64").SetChance(0.5, 0, 0)} {
		if err == nil || !strings.Contains(err.Error(), "sphere") {
			t.Errorf("on a sphere: got %v", err)
		}
	}
}

func BenchmarkChance(b *testing.B) {
	for _, side := range []int{64, 256, 512, 4096} {
		for _, kernel := range worker.Kernels() {
			for _, odds := range [][2]float64{{1, 0}, {0.9, 0}, {0.5, 0}, {1, 1e-6}, {1, 0.01}} {
				b.Run(fmt.Sprintf("%d/%s/rate=%v,noise=%v", side, kernel, odds[0], odds[1]), func(b *testing.B) {
					const generations = 256
					torus := tiletest.Soup(side, side, 0.5, 1)
					check(b, torus.SetChance(odds[0], odds[1], 1))
					pool := newPool(b, torus, worker.Options{Dense: true, Workers: 1, Kernel: kernel})
					defer pool.Close()
					for b.Loop() {
						check(b, pool.Run(b.Context(), torus.Generation()+generations))
					}
					b.ReportMetric(float64(torus.Generation())*float64(side*side)/float64(b.Elapsed()), "Gcups")
				})
			}
		}
	}
}
