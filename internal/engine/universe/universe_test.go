package universe

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/grid/rule"
	"github.com/lifebatch/lifebatch/internal/reference/planetest"
	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
)

var engines = []Engine{Auto, Dense, Hashlife}

// trials is fewer under the race detector.
func trials(full uint64) uint64 {
	if testing.Short() {
		return full / 3
	}
	return full
}

func start(t *testing.T, p plane.Plane, options Options) *Universe {
	t.Helper()
	u, err := New(p, options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(u.Close)
	return u
}

func run(t *testing.T, u *Universe, to int64) {
	t.Helper()
	if err := u.Run(t.Context(), to); err != nil {
		t.Fatal(err)
	}
}

func checkPlane(t *testing.T, u *Universe, want plane.Plane) {
	t.Helper()
	got, status := tiletest.Must(u.Plane()), u.Status()
	if got.Digest() != want.Digest() || got.Generation != want.Generation || got.Rule != want.Rule ||
		u.Population() != want.Population() || status.Generation != want.Generation {
		t.Fatalf("under %v got %v cells in %v with %+v, want %v in %v at generation %d",
			got.Rule, u.Population(), got.Box(), status, want.Population(), want.Box(), want.Generation)
	}
}

// meddle makes Auto change engines, or review its choice, at once.
func meddle(u *Universe, random *rand.Rand) {
	switch u.current.(type) {
	case tileStepper:
		u.tryHashlife(context.Background())
	case hashlifeStepper:
		if random.IntN(2) == 0 {
			u.returnToTiles(context.Background())
		} else {
			u.chooser.Allow(0)
			u.chooser.Record(time.Second, 0)
		}
	}
}

func TestEveryEngineMatchesTheNaiveStepper(t *testing.T) {
	for seed := range trials(30) {
		random := rand.New(rand.NewPCG(seed, 1))
		area := plane.Rect{X: random.Int64N(1<<59)>>random.IntN(60) - 99, Y: -random.Int64N(999), Width: 1 + random.Int64N(200), Height: 1 + random.Int64N(200)}
		want := planetest.Soup(area, 0.1+0.5*random.Float64(), seed, planetest.RandomRule(random))
		want.Generation = random.Int64N(1000)
		options := Options{Engine: []Engine{Auto, Dense, Auto, Hashlife}[seed%4], Workers: 1 + random.IntN(4)}
		recorder := &planetest.Recorder{Every: []int64{1, 7, 40, 1 << 40}[random.IntN(4)]}
		if seed%3 != 0 {
			options.Recorder = recorder
		}
		u, from, populations := start(t, want, options), want.Generation, []int64(nil)
		for range 5 {
			next, more := planetest.Step(want, random.Int64N(100)>>random.IntN(5))
			want, populations = next, append(populations, more...)
			run(t, u, want.Generation)
			if checkPlane(t, u, want); options.Engine == Auto {
				meddle(u, random)
			}
		}
		if options.Recorder != nil && !recorder.Matches(from, populations) {
			t.Fatalf("seed %d: from generation %d got %+v, want %v", seed, from, recorder, populations)
		}
	}
}

func TestLongRunsAgreeHoweverTheyAreMade(t *testing.T) {
	const to = 12_007
	soup, wanted := planetest.Soup(plane.Rect{X: -77, Y: 13, Width: 400, Height: 300}, 0.4, 5, rule.Life), &planetest.Recorder{Every: 250}
	u := start(t, soup, Options{Engine: Hashlife, Workers: 1, Recorder: wanted})
	run(t, u, to)
	want := tiletest.Must(u.Plane())
	for seed := range trials(6) {
		random, recorder := rand.New(rand.NewPCG(seed, 2)), &planetest.Recorder{Every: wanted.Every}
		u := start(t, soup, Options{Engine: []Engine{Auto, Auto, Dense}[seed%3], Workers: 1 + random.IntN(4), Recorder: recorder})
		for u.Generation() < to {
			if err := u.Advance(t.Context(), min(to, u.Generation()+random.Int64N(to/2)), time.Duration(random.IntN(5e6))); err != nil {
				t.Fatal(err)
			}
			if u.options.Engine == Auto && random.IntN(3) == 0 {
				meddle(u, random)
			}
		}
		if checkPlane(t, u, want); fmt.Sprint(recorder) != fmt.Sprint(wanted) {
			t.Fatalf("seed %d: got %v, want %v", seed, recorder, wanted)
		}
	}
}

func TestAutoReachesTheFarFuture(t *testing.T) {
	const periods = int64(1e18) / 30
	for pattern, want := range map[string]int64{planetest.Acorn: 633, planetest.Gun: 36 + 5*periods} {
		u := start(t, planetest.Drawn(pattern, plane.Point{}), Options{})
		if run(t, u, 30*periods); u.Population().String() != fmt.Sprint(want) || u.Status().Bytes > 16<<20 {
			t.Errorf("got %v cells with %+v, want %d", u.Population(), u.Status(), want)
		}
	}
}

func TestASoupStartsOnTilesAndEndsOnHashlife(t *testing.T) {
	soup := planetest.Soup(plane.Rect{Width: 400, Height: 400}, 0.4, 1, rule.Life)
	u, fixed := start(t, soup, Options{}), start(t, soup, Options{Engine: Hashlife})
	if run(t, u, 4); u.Status().Engine != Dense {
		t.Errorf("at first got %+v", u.Status())
	}
	run(t, u, 1e18)
	run(t, fixed, 1e18)
	if checkPlane(t, u, tiletest.Must(fixed.Plane())); u.Status().Engine != Hashlife {
		t.Errorf("at last got %+v", u.Status())
	}
}

func TestAHugePlaneIsNeverFlattened(t *testing.T) {
	a, blinkers := plane.NewAssembler(0), plane.Leaf(0x0e0000)
	for blinkers.Level() < 50 {
		blinkers = a.Join([4]plane.Node{blinkers, blinkers, blinkers, blinkers})
	}
	want := tiletest.Must(a.Plane(blinkers))
	u := start(t, want, Options{})
	for want.Generation < 20 {
		want.Generation += 2
		run(t, u, want.Generation)
		checkPlane(t, u, want)
		meddle(u, rand.New(rand.NewPCG(uint64(want.Generation), 3)))
	}
}

func TestAPatternThatOutgrowsMemoryStopsAtAWholeGeneration(t *testing.T) {
	seeds := planetest.Soup(plane.Rect{Width: 20, Height: 20}, 0.3, 1, rule.FromCounts(1<<2, 0))
	for _, engine := range engines {
		u, roomy := start(t, seeds, Options{Engine: engine, Memory: 64 << 10}), start(t, seeds, Options{Engine: Dense})
		if err := u.Run(t.Context(), 1e9); !errors.Is(err, plane.ErrMemory) {
			t.Fatalf("%s: got %v", engine, err)
		}
		run(t, roomy, u.Generation())
		checkPlane(t, u, tiletest.Must(roomy.Plane()))
	}
}

func TestAPatternStopsGrowingWhileItCanStillBeSaved(t *testing.T) {
	// A maze freezes behind its edge, so an engine needs little more than one copy of it.
	maze := planetest.Soup(plane.Rect{Width: 900, Height: 900}, 0.3, 1, rule.FromCounts(1<<3, 0b111110))
	const limit = 1 << 20
	planetest.LimitMemory(t, limit)
	for _, engine := range engines {
		u := start(t, maze, Options{Engine: engine, Memory: 1 << 30})
		if err := u.Run(t.Context(), 1e9); !errors.Is(err, plane.ErrMemory) || u.Generation() == 0 {
			t.Fatalf("%s: got %v at generation %d", engine, err, u.Generation())
		}
		if foreseen, bytes := u.PatternBytes(), tiletest.Must(u.Plane()).Bytes(); bytes > limit/4 || foreseen < bytes/2 || foreseen > 2*bytes {
			t.Errorf("%s: the copy takes %d bytes of %d, and %d were foreseen", engine, bytes, limit, foreseen)
		}
	}
}

func TestAStopEndsTheStartOfAnEngine(t *testing.T) {
	acorn := planetest.Drawn(planetest.Acorn, plane.Point{})
	stopped, stop := context.WithCancel(t.Context())
	stop()
	for _, engine := range engines {
		u := start(t, acorn, Options{Engine: engine})
		if err := u.Run(stopped, 10); err != context.Canceled || u.current != (unstarted{acorn}) || u.Status().Engine != engine {
			t.Errorf("%s: got %v, with the pattern in %T and %+v", engine, err, u.current, u.Status())
		}
	}
}

func TestAutoLeavesTilesThatOutgrowMemory(t *testing.T) {
	const periods = 1 << 20
	u := start(t, planetest.Drawn(planetest.Gun, plane.Point{}), Options{Memory: 512 << 10})
	run(t, u, 30)
	u.returnToTiles(context.Background())
	u.chooser.EndTrial(time.Hour) // so that no trial is earned
	if run(t, u, 30*periods); u.Population().Low != 36+5*periods {
		t.Errorf("got %v cells", u.Population())
	}
}

type failingRecorder struct{ *planetest.Recorder }

func (failingRecorder) Record(int64, plane.Count) error { return errors.ErrUnsupported }

func TestTheCostOfTilesIsNotScaledUpFromAFewCells(t *testing.T) {
	seeds := planetest.Drawn("oo/o", plane.Point{})
	seeds.Rule = rule.FromCounts(1<<2, 0)
	u := start(t, seeds, Options{})
	if err := u.chooseFirst(t.Context(), seeds, 1e9); err != nil {
		t.Fatal(err)
	}
	u.chooser.Allow(float64(time.Hour))
	run(t, u, 400)
	u.reviewHashlife(t.Context(), 1e9)
	const mostSquares = (2*400/plane.SquareSide + 2) * (2*400/plane.SquareSide + 2)
	if cost := u.chooser.Cost(); cost > costOfGeneration+costOfSquare*mostSquares {
		t.Errorf("a generation of %v cells is thought to take %.0f ns", u.Population(), cost)
	}
}

func TestAStopInAHandoverStartsNoEngine(t *testing.T) {
	acorn := planetest.Drawn(planetest.Acorn, plane.Point{})
	u := start(t, acorn, Options{})
	run(t, u, 10)
	stopped, stop := context.WithCancel(t.Context())
	stop()
	if err := u.moveTo(stopped, Hashlife); err != context.Canceled {
		t.Errorf("the error is %v", err)
	} else if _, isUnstarted := u.current.(unstarted); !isUnstarted {
		t.Errorf("the pattern is with %T", u.current)
	}
	want, _ := planetest.Step(acorn, 60)
	run(t, u, 60)
	checkPlane(t, u, want)
}

func TestAStoppedRunGoesOn(t *testing.T) {
	acorn := planetest.Drawn(planetest.Acorn, plane.Point{})
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, engine := range engines {
		u := start(t, acorn, Options{Engine: engine, Recorder: failingRecorder{&planetest.Recorder{Every: 5000}}})
		if err := u.Run(cancelled, 5206); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v", engine, err)
		}
		if err := u.Run(t.Context(), 5206); !errors.Is(err, errors.ErrUnsupported) || u.Generation() != 5000 {
			t.Errorf("%s: got %v at generation %d", engine, err, u.Generation())
		}
		if run(t, u, 5206); u.Population().Low != 633 {
			t.Errorf("%s: got %v cells", engine, u.Population())
		}
		if err := u.Load(t.Context(), acorn); err != nil {
			t.Fatal(err)
		}
		want, _ := planetest.Step(acorn, 50)
		run(t, u, 50)
		checkPlane(t, u, want)
	}
}

func TestBadOptionsAreRefused(t *testing.T) {
	glider := planetest.Drawn(planetest.Glider, plane.Point{})
	for _, options := range []Options{{Engine: "quick"}, {Workers: -1}, {Memory: 100}, {Kernel: "z80"}} {
		if _, err := New(glider, options); !errors.Is(err, ErrOption) {
			t.Errorf("with %+v got %v", options, err)
		}
	}
	u := start(t, glider, Options{})
	run(t, u, 5)
	glider.Rule = rule.FromCounts(1, 0)
	_, withB0 := New(glider, Options{})
	for i, err := range []error{withB0, u.Load(t.Context(), glider), u.Run(t.Context(), 4)} {
		if !errors.Is(err, ErrOption) {
			t.Errorf("case %d: got %v", i, err)
		}
	}
}

func BenchmarkSoup(b *testing.B) {
	soup := planetest.Soup(plane.Rect{Width: 2048, Height: 2048}, 0.5, 1, rule.Life)
	for _, to := range []int64{4000, 100_000} {
		for _, engine := range engines {
			b.Run(fmt.Sprintf("%d/%s", to, engine), func(b *testing.B) {
				for b.Loop() {
					u := tiletest.Must(New(soup, Options{Engine: engine}))
					if err := u.Run(b.Context(), to); err != nil {
						b.Fatal(err)
					}
					u.Close()
				}
			})
		}
	}
}
