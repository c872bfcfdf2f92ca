package tiles

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/grid/rule"
	"github.com/lifebatch/lifebatch/internal/kernel"
	"github.com/lifebatch/lifebatch/internal/reference/planetest"
	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
)

// trials is fewer under the race detector, which makes the naive stepper slow.
func trials(full uint64) uint64 {
	if testing.Short() {
		return full / 4
	}
	return full
}

func optionsOf(workers int, kernelName string) Options {
	return Options{Workers: workers, Kernel: tiletest.Must(kernel.Choose(kernelName)), Memory: 1 << 30}
}

// randomEngine has tiles of any size and place, so that small patterns cross many.
func randomEngine(t *testing.T, random *rand.Rand, p plane.Plane) *Engine {
	name := kernel.Names()[random.IntN(len(kernel.Names()))]
	if k := tiletest.Must(kernel.Choose(name)); k.Slowdown(p.Rule) > 20 {
		name = ""
	}
	box := p.Box()
	l := layout{plane.Point{X: box.X - random.Int64N(50), Y: box.Y - random.Int64N(50)}, ring + random.IntN(12), ring + random.IntN(12)}
	if random.IntN(5) == 0 {
		l.width = longestSide
	}
	e := tiletest.Must(newEngine(t.Context(), p, optionsOf(1+random.IntN(4), name), l))
	t.Cleanup(e.Close)
	return e
}

func run(t *testing.T, e *Engine, to int64, recorder Recorder) {
	t.Helper()
	if err := e.Advance(t.Context(), to, time.Hour, recorder); err != nil {
		t.Fatal(err)
	}
}

func checkPlane(t *testing.T, e *Engine, want plane.Plane) {
	t.Helper()
	got := tiletest.Must(e.Plane())
	if got.Digest() != want.Digest() || got.Generation != want.Generation || got.Rule != want.Rule || e.Population() != want.Population() {
		t.Fatalf("under %v got %v cells in %v at generation %d, want %v in %v at %d",
			got.Rule, e.Population(), got.Box(), got.Generation, want.Population(), want.Box(), want.Generation)
	}
	bytes := int64(0)
	for _, tile := range e.tiles {
		bytes += tileBytes
		for _, r := range tile.now.rows.all {
			bytes += r.size().bytes
		}
	}
	if bytes != e.Bytes() {
		t.Fatalf("the tiles hold %d bytes, and the engine says %d", bytes, e.Bytes())
	}
}

func TestTilesMatchTheNaiveStepper(t *testing.T) {
	dense := 0
	for seed := range trials(24) {
		random := rand.New(rand.NewPCG(seed, 1))
		area := plane.Rect{X: random.Int64N(1<<59)>>random.IntN(60) - 99, Y: 99 - random.Int64N(1<<59)>>random.IntN(60), Width: 1 + random.Int64N(400), Height: 1 + random.Int64N(400)}
		want := planetest.Soup(area, 0.1+0.5*random.Float64(), seed, planetest.RandomRule(random))
		want.Generation = random.Int64N(1000)
		e := randomEngine(t, random, want)
		for range 3 {
			from, recorder := want.Generation, &planetest.Recorder{Every: []int64{1, 7, 40, 1 << 40}[random.IntN(4)]}
			var populations []int64
			want, populations = planetest.Step(want, random.Int64N(140)>>(3*random.IntN(2)))
			run(t, e, want.Generation, recorder)
			if checkPlane(t, e, want); !recorder.Matches(from, populations) {
				t.Fatalf("seed %d: from generation %d got %+v, want %v", seed, from, recorder, populations)
			}
		}
		if slices.ContainsFunc(e.workers, func(w *workspace) bool { return w != nil && w.plain != nil }) {
			dense++
		}
	}
	if dense == 0 {
		t.Error("no tile was stepped densely")
	}
}

// Ash, gliders and tiles that cool down need more generations than random trials can afford.
func TestASoupSettlesAsItDoesNaively(t *testing.T) {
	start := planetest.Soup(plane.Rect{Width: 330, Height: 330}, 0.4, 3, rule.Life)
	want, populations := start, []int64(nil)
	for range trials(28) {
		var more []int64
		want, more = planetest.Step(want, 30)
		populations = append(populations, more...)
	}
	for seed := range trials(16) {
		random := rand.New(rand.NewPCG(seed, 2))
		e, recorder := randomEngine(t, random, start), &planetest.Recorder{Every: []int64{1, 10, 100, 301}[seed%4]}
		for e.Generation() < want.Generation {
			run(t, e, min(want.Generation, e.Generation()+random.Int64N(900)>>random.IntN(8)), recorder)
		}
		if checkPlane(t, e, want); !recorder.Matches(0, populations) {
			t.Fatalf("seed %d: the populations differ", seed)
		}
	}
}

func TestTheLargestTileIsSteppedDensely(t *testing.T) {
	if testing.Short() {
		t.Skip("it has one worker, and so no races")
	}
	start := planetest.Soup(plane.Rect{Width: longestSide * side, Height: longestSide * side}, 0.4, 1, rule.Life)
	e, recorder := tiletest.Must(New(t.Context(), start, optionsOf(1, ""))), &planetest.Recorder{Every: 3}
	defer e.Close()
	want, populations := planetest.Step(start, LongestPass+leastDense)
	run(t, e, want.Generation, recorder)
	if checkPlane(t, e, want); !recorder.Matches(0, populations) || e.height != longestSide || e.workers[0].plain == nil {
		t.Errorf("with %+v got %v, want %v", e.layout, recorder.Populations, populations)
	}
}

func TestMemoryFollowsGlidersThatLieFarApart(t *testing.T) {
	corners := []plane.Point{{X: -1 << 59, Y: 1 << 59}, {}, {X: 1 << 40, Y: 5}}
	e := tiletest.Must(New(t.Context(), planetest.Drawn(planetest.Glider, corners...), optionsOf(2, "")))
	defer e.Close()
	run(t, e, 40_000, nil)
	for i := range corners {
		corners[i].X, corners[i].Y = corners[i].X+10_000, corners[i].Y+10_000
	}
	want := planetest.Drawn(planetest.Glider, corners...)
	want.Generation = 40_000
	if checkPlane(t, e, want); e.Bytes() > 8<<10 {
		t.Errorf("three gliders take %d bytes", e.Bytes())
	}
}

func TestAshCostsNothing(t *testing.T) {
	const far = 1e18 + 1
	e := tiletest.Must(New(t.Context(), planetest.Drawn("/ooo", plane.Point{}), optionsOf(1, "")))
	defer e.Close()
	recorder := &planetest.Recorder{Every: 3e17 + 1}
	run(t, e, far, recorder)
	want := planetest.Drawn(".o/.o/.o", plane.Point{})
	want.Generation = far
	if checkPlane(t, e, want); len(recorder.Populations) != 3 || recorder.Populations[2] != 3 {
		t.Errorf("got %+v", recorder)
	}
}

func TestAFailedPassLeavesAWholeGeneration(t *testing.T) {
	seeds := planetest.Soup(plane.Rect{Width: 20, Height: 20}, 0.3, 1, rule.FromCounts(1<<2, 0))
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, c := range []struct {
		start  plane.Plane
		memory int64
		ctx    context.Context
		want   error
	}{
		{seeds, 16 << 10, t.Context(), plane.ErrMemory},
		{seeds, 1 << 30, cancelled, context.Canceled},
		{planetest.Drawn(planetest.Glider, plane.Point{X: plane.Limit - 40}), 1 << 30, t.Context(), plane.ErrRange},
	} {
		options := optionsOf(2, "")
		options.Memory = c.memory
		e := tiletest.Must(New(t.Context(), c.start, options))
		defer e.Close()
		if err := e.Advance(c.ctx, 1000, time.Hour, nil); !errors.Is(err, c.want) || e.Bytes() > c.memory {
			t.Fatalf("got %v with %d bytes, want %v", err, e.Bytes(), c.want)
		}
		want, _ := planetest.Step(c.start, e.Generation())
		checkPlane(t, e, want)
		e.options.Memory = 1 << 30
		want, _ = planetest.Step(want, 9)
		run(t, e, want.Generation, nil)
		checkPlane(t, e, want)
	}
}

func TestAHugePlaneIsRefusedWithoutBeingFlattened(t *testing.T) {
	a, n := plane.NewAssembler(0), plane.Leaf(0x303)
	for n.Level() < 50 {
		n = a.Join([4]plane.Node{n, n, n, n})
	}
	if _, err := New(t.Context(), tiletest.Must(a.Plane(n)), optionsOf(1, "")); !errors.Is(err, plane.ErrMemory) {
		t.Errorf("got %v", err)
	}
}

func TestChaosKeepsWithinTheLimit(t *testing.T) {
	soup := planetest.Soup(plane.Rect{Width: 800, Height: 800}, 0.4, 1, rule.Life)
	e := tiletest.Must(newEngine(t.Context(), soup, optionsOf(1, ""), layout{width: ring, height: ring}))
	defer e.Close()
	loaded := e.Bytes()
	e.options.Memory = loaded + loaded/8
	if err := e.Advance(t.Context(), 4, time.Hour, nil); !errors.Is(err, plane.ErrMemory) || e.growth.Load() > loaded/4 {
		t.Errorf("got %v, after %d bytes had grown by %d", err, loaded, e.growth.Load())
	}
	e.options.Memory = 1 << 30
	run(t, e, 4, nil)
	e.options.Memory = e.Bytes()
	if garbage := e.MakeRoomForCopy(); garbage < e.PatternBytes()/2 {
		t.Errorf("only %d bytes make room for a copy of %d", garbage, e.PatternBytes())
	}
	e.options.Memory = 1 << 30
	run(t, e, 8, nil)
	want, _ := planetest.Step(soup, 8)
	checkPlane(t, e, want)
}
