package hashlife

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/grid/rule"
	"github.com/lifebatch/lifebatch/internal/kernel"
	"github.com/lifebatch/lifebatch/internal/reference/planetest"
	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
)

func trials(full int) uint64 {
	if testing.Short() {
		return uint64(full+3) / 4
	}
	return uint64(full)
}

func randomOptions(random *rand.Rand) Options {
	kernels := kernel.Names()
	return Options{Workers: 1 + random.IntN(4), Kernel: kernels[random.IntN(len(kernels))], Memory: []int64{0, 256 << 10, 1 << 20}[random.IntN(3)]}
}

func TestThePlaneMatchesTheNaiveStepper(t *testing.T) {
	for seed := range trials(40) {
		random := rand.New(rand.NewPCG(seed, 1))
		corner := plane.Point{X: random.Int64N(1<<59)>>random.IntN(60) - 40, Y: 40 - random.Int64N(1<<59)>>random.IntN(60)}
		want := planetest.Soup(plane.Rect{X: corner.X, Y: corner.Y, Width: 1 + random.Int64N(90), Height: 1 + random.Int64N(90)}, random.Float64(), seed, planetest.RandomRule(random))
		want.Generation = random.Int64N(1000)
		e := closing(t)(New(t.Context(), want, randomOptions(random)))
		for range 3 {
			want = steppedNaively(want, random.Int64N(100)>>random.IntN(4))
			run(t, e, want.Generation)
			checkPlane(t, e, want)
		}
	}
}

func TestToriMatchTheNaiveStepper(t *testing.T) {
	for seed := range trials(40) {
		random := rand.New(rand.NewPCG(seed, 2))
		want := soup(1<<random.IntN(10), 1<<random.IntN(9), 0.4, seed, planetest.RandomRule(random))
		got := soup(want.Width(), want.Height(), 0.5, 0, want.Rule())
		e := closing(t)(NewTorus(t.Context(), want, randomOptions(random)))
		for range 2 {
			stepNaively(want, random.Int64N(int64(min(2000, 1<<21/want.Width()/want.Height()))))
			run(t, e, want.Generation())
			e.CopyTo(got)
			if tally := want.Tally(); got.Tally() != tally || got.Generation() != want.Generation() || e.Population().Low != uint64(tally.Population) {
				t.Fatalf("seed %d: %dx%d under %v differs at generation %d", seed, want.Width(), want.Height(), want.Rule(), want.Generation())
			}
		}
	}
}

func TestCollectionInMidStepChangesNothing(t *testing.T) {
	start := soup(256, 256, 0.35, 1, rule.Life)
	want := soup(256, 256, 0.35, 1, rule.Life)
	stepNaively(want, 777)
	for _, options := range []Options{{Workers: 1, Memory: LeastMemory}, {Workers: 2, Memory: 128 << 10}, {Workers: 4, Memory: 300 << 10}} {
		e, got := closing(t)(NewTorus(t.Context(), start, options)), soup(256, 256, 0, 0, rule.Life)
		run(t, e, 777)
		e.CopyTo(got)
		if got.Tally() != want.Tally() || e.collections < 2 || e.Workers() != options.Workers || e.capacity().bytes() > options.Memory {
			t.Errorf("with %+v: %d cells, want %d; %d collections by %d workers", options, got.Population(), want.Population(), e.collections, e.Workers())
		}
	}
}

func TestLongRunsAgreeHoweverTheyAreMade(t *testing.T) {
	const to = 20_011
	start := planetest.Soup(plane.Rect{X: -77, Y: 13, Width: 200, Height: 150}, 0.4, 5, rule.Life)
	alone := closing(t)(New(t.Context(), start, Options{Workers: 1}))
	run(t, alone, to)
	want := tiletest.Must(alone.Plane())
	for seed := range trials(8) {
		random := rand.New(rand.NewPCG(seed, 3))
		e := closing(t)(New(t.Context(), start, randomOptions(random)))
		for e.Generation() < to {
			stop := min(to, e.Generation()+random.Int64N(to))
			if err := e.Advance(t.Context(), stop, time.Duration(random.IntN(2000))*time.Microsecond); err != nil {
				t.Fatal(err)
			}
			e.Population()
		}
		checkPlane(t, e, want)
	}
}

func TestKnownPatternsFarInTheFuture(t *testing.T) {
	e := closing(t)(New(t.Context(), planetest.Drawn(planetest.Acorn, origin), Options{}))
	for _, to := range []int64{5206, 1e18} {
		if run(t, e, to); e.Population().String() != "633" {
			t.Errorf("acorn has %v cells at generation %d, want 633", e.Population(), to)
		}
	}
	// The gun has 36 cells, and adds a glider of 5 every 30 generations.
	const periods = int64(1e18) / 30
	e = closing(t)(New(t.Context(), planetest.Drawn(planetest.Gun, origin), Options{}))
	if run(t, e, 30*periods); e.Population().String() != fmt.Sprint(36+5*periods) || e.Bytes() > 8<<20 {
		t.Errorf("the gun has %v cells, in %d bytes", e.Population(), e.Bytes())
	}
}

func TestPopulationsPast64Bits(t *testing.T) {
	a, blinkers := plane.NewAssembler(0), plane.Leaf(0b111<<18)
	for blinkers.Level() < 50 {
		blinkers = a.Join([4]plane.Node{blinkers, blinkers, blinkers, blinkers})
	}
	e := closing(t)(New(t.Context(), tiletest.Must(a.Plane(blinkers)), Options{}))
	if run(t, e, math.MaxInt64); e.Population() != (plane.Count{High: 3 << (94 - 64)}) {
		t.Errorf("2^94 blinkers have %v cells", e.Population())
	}
}

func TestAGliderStopsAtTheLimitOfThePlane(t *testing.T) {
	const farthest = plane.Limit - 2
	e := closing(t)(New(t.Context(), planetest.Drawn(planetest.Glider, origin), Options{}))
	if err := e.Run(t.Context(), math.MaxInt64); !errors.Is(err, plane.ErrRange) {
		t.Errorf("past the limit: %v", err)
	}
	// It stops at the last generation that is in range. The next would begin a new row.
	want := planetest.Drawn(planetest.Glider, plane.Point{X: farthest, Y: farthest})
	want.Generation = 4 * farthest
	checkPlane(t, e, want)
}

func TestAPatternThatCannotFitIsAnError(t *testing.T) {
	small := Options{Memory: 128 << 10}
	large := planetest.Soup(plane.Rect{Width: 2048, Height: 2048}, 0.5, 1, rule.Life)
	if _, err := New(t.Context(), large, small); !errors.Is(err, plane.ErrMemory) {
		t.Errorf("loading: %v", err)
	}
	e := closing(t)(New(t.Context(), planetest.Drawn(planetest.Acorn, origin), small))
	if err := e.Load(t.Context(), large); !errors.Is(err, plane.ErrMemory) {
		t.Errorf("loading again: %v", err)
	}
	run(t, e, 100)
	checkPlane(t, e, steppedNaively(planetest.Drawn(planetest.Acorn, origin), 100))

	seeds := planetest.Soup(plane.Rect{Width: 16, Height: 16}, 0.5, 1, rule.FromCounts(1<<2, 0))
	e = closing(t)(New(t.Context(), seeds, small))
	if err := e.Run(t.Context(), 1e6); !errors.Is(err, plane.ErrMemory) || e.Generation() < 100 {
		t.Fatalf("growing, at generation %d: %v", e.Generation(), err)
	}
	roomy := closing(t)(New(t.Context(), seeds, Options{}))
	run(t, roomy, e.Generation())
	checkPlane(t, e, tiletest.Must(roomy.Plane()))
}

func TestALargeCopyTakesThePlaceOfWhatWasLearnt(t *testing.T) {
	const limit = 1 << 20
	start := planetest.Soup(plane.Rect{Width: 1024, Height: 1024}, 0.4, 1, rule.Life)
	e, roomy := closing(t)(New(t.Context(), start, Options{Memory: limit})), closing(t)(New(t.Context(), start, Options{}))
	for _, to := range []int64{50, 50, 77, 200} {
		run(t, e, to)
		run(t, roomy, to)
		checkPlane(t, e, tiletest.Must(roomy.Plane()))
		if held := e.capacity().bytes() + tiletest.Must(e.Plane()).Bytes(); held > limit {
			t.Errorf("at generation %d the tables and the copy take %d bytes", to, held)
		}
	}
	if err := e.Load(t.Context(), start); err != nil {
		t.Fatal(err)
	}
	checkPlane(t, e, start)
}

func TestACancelledRunCanGoOn(t *testing.T) {
	const to = 1500
	start := planetest.Soup(plane.Rect{Width: 500, Height: 500}, 0.4, 1, rule.Life)
	whole := closing(t)(New(t.Context(), start, Options{Workers: 1}))
	run(t, whole, to)
	for _, memory := range []int64{0, 2 << 20} {
		e := closing(t)(New(t.Context(), start, Options{Memory: memory}))
		for wait := 50 * time.Microsecond; e.Generation() < to; wait += wait / 4 {
			ctx, cancel := context.WithTimeout(t.Context(), wait)
			if err := e.Run(ctx, to); err != nil && err != ctx.Err() {
				t.Fatal(err)
			}
			cancel()
		}
		checkPlane(t, e, tiletest.Must(whole.Plane()))
		if memory == 0 && e.stepped() != whole.stepped() {
			t.Errorf("stepped %d squares with cancellations, and %d without", e.stepped(), whole.stepped())
		}
	}
}

func TestLoadKeepsWhatWasLearnt(t *testing.T) {
	e := closing(t)(New(t.Context(), planetest.Drawn(planetest.Acorn, origin), Options{}))
	run(t, e, 3000)
	want, solved := tiletest.Must(e.Plane()), e.everSolved
	if err := e.Load(t.Context(), planetest.Drawn(planetest.Acorn, origin)); err != nil {
		t.Fatal(err)
	}
	run(t, e, 3000)
	checkPlane(t, e, want)
	if again := e.everSolved - solved; again != 0 {
		t.Errorf("solved %d problems again", again)
	}
}

func TestWhatHashlifeCannotDoIsRefused(t *testing.T) {
	errorOf := func(_ *Engine, err error) error { return err }
	e := closing(t)(New(t.Context(), plane.Plane{Rule: rule.Life, Generation: 5}, Options{}))
	for name, err := range map[string]error{
		"B0":           errorOf(New(t.Context(), plane.Plane{Rule: rule.FromCounts(1, 0)}, Options{})),
		"kernel":       errorOf(New(t.Context(), plane.Plane{}, Options{Kernel: "abacus"})),
		"workers":      errorOf(New(t.Context(), plane.Plane{}, Options{Workers: -1})),
		"memory":       errorOf(New(t.Context(), plane.Plane{}, Options{Memory: 100})),
		"torus":        errorOf(NewTorus(t.Context(), soup(64, 48, 0, 0, rule.Life), Options{})),
		"another rule": e.Load(t.Context(), plane.Plane{}),
		"going back":   e.Run(t.Context(), 4),
	} {
		if !errors.Is(err, ErrOption) {
			t.Errorf("%s: %v", name, err)
		}
	}
}
