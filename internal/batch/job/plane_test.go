package job

import (
	"context"
	"fmt"
	"maps"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lifebatch/lifebatch/internal/base/units"
	"github.com/lifebatch/lifebatch/internal/batch/stats"
	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
	"github.com/lifebatch/lifebatch/internal/store/gridfile"
	"github.com/lifebatch/lifebatch/tile"
	"github.com/lifebatch/lifebatch/worker"
)

const rPentomino = "b2o$2o$bo!"

// planeRun is soupRun for a pattern with no size.
func planeRun(t *testing.T, to int64) Request { return planeRunOf(t, rPentomino, to) }

func planeRunOf(t *testing.T, pattern string, to int64) Request {
	request := patternRun(t, pattern, 0, 0)
	request.To, request.UntilStable = &to, nil
	return request
}

func planeSoupRun(to int64) Request {
	request := soupRun(to)
	request.Start.Source.Plane = true
	return request
}

// farRun has no outputs that grow with the distance.
func farRun(request Request) Request {
	request.Out, request.SnapshotEvery, request.Spacing = "", 0, stats.Spacing{PerDecade: 1}
	return request
}

func TestLegsOnThePlaneEqualAnUnbrokenRun(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(16, 16))
	for trial := range 9 {
		request, mostRanks := planeRun(t, 400), 3
		if trial%3 == 0 {
			request, mostRanks = planeSoupRun(400), 1
		}
		request.SnapshotEvery = 0
		request.Spacing = []stats.Spacing{{Every: 1}, {Every: 7}, {PerDecade: 10}}[trial/3]
		want, fsys := runUnbroken(t, request), newDisk()
		var got outcome
		for to := int64(0); to < 400; request = (Request{Dir: dir, Start: request.Start}) {
			to = min(to+1+random.Int64N(150), 400)
			ranks, engine := 1+random.IntN(mostRanks), random.IntN(3)
			request.To, request.Out, request.Dense = &to, outPath, new(engine == 1)
			request.Engine = worker.Options{Workers: 1 + random.IntN(4), Hashlife: engine == 2 && ranks == 1, Memory: 1 << (20 + random.IntN(8))}
			request.SnapshotEvery = 20 + random.Int64N(90)
			request.SnapshotInterval = []time.Duration{time.Millisecond, time.Hour}[random.IntN(2)]
			leg := request
			if got.Summary != nil && random.IntN(2) == 0 {
				leg.Start = nil
			}
			got = runRanks(t, context.Background(), ranks, fsys, leg).mustEnd(t, 0, "")
		}
		want.check(t, fmt.Sprint("trial ", trial), fsys, got)
	}
}

// A torus that the pattern cannot cross is stepped by other engines altogether.
func TestPlaneEqualsItsFrame(t *testing.T) {
	onPlane := runUnbroken(t, planeRun(t, 300))
	request := planeRun(t, 300)
	request.Start.Source.Size = units.Size{Width: 603, Height: 603}
	fsys := newDisk()
	onPlane.check(t, "on a torus", fsys, run(fsys, request))
}

func TestConflictsOnThePlaneAreNamedAndChangeNothing(t *testing.T) {
	fsys := newDisk()
	run(fsys, planeRun(t, 35)).mustEnd(t, 0, "")
	before := fsys.Files()
	for mention, change := range map[string]func(*Request){
		"the infinite plane, not one of 99x99": func(r *Request) { r.Start.Source.Size = units.Size{Width: 99, Height: 99} },
		"rule B3/S23, not B/S":                 func(r *Request) { r.Start.Source.Rule = &tile.Rule{} },
		"as input the cells":                   func(r *Request) { r.Start = planeRunOf(t, "3o!", 50).Start },
		"not a soup":                           func(r *Request) { r.Start = planeSoupRun(50).Start },
		"current generation, 35":               func(r *Request) { r.To = new(int64(34)) },
		"at least 64 KiB":                      func(r *Request) { r.Engine.Memory = 1 },
		"--until-stable does not work on the infinite plane; give --size": func(r *Request) { r.To, r.UntilStable = nil, new(true) },
		"no torus can stand for it":                                       func(r *Request) { r.To, r.UntilStable = new(int64(1e9)), new(true) },
	} {
		request := planeRun(t, 50)
		change(&request)
		run(fsys, request).mustEnd(t, 2, mention)
		if !maps.Equal(fsys.Files(), before) {
			t.Fatalf("%s: the files changed", mention)
		}
	}
}

func TestRanksRefuseThePlaneByName(t *testing.T) {
	endless, saved := planeRun(t, 0), newDisk()
	endless.To = nil
	run(saved, planeSoupRun(35)).mustEnd(t, 0, "")
	for _, request := range []Request{planeSoupRun(35), endless, farRun(planeRun(t, 1e9))} {
		runRanks(t, t.Context(), 2, newDisk(), request).mustEnd(t, 2, "MPI does not work on the infinite plane")
	}
	runRanks(t, t.Context(), 2, saved, resume(50)).mustEnd(t, 2, "MPI does not work on the infinite plane")
}

func TestPatternIsSearchedOnItsFrame(t *testing.T) {
	fsys := newDisk()
	run(fsys, planeRunOf(t, "3o$obo$obo!", 200)).mustEnd(t, 0, "")
	got := run(fsys, Request{Dir: dir, UntilStable: new(true), Start: planeRunOf(t, "3o$obo$obo!", 0).Start, To: new(int64(300))}).mustEnd(t, 0, "")
	if got.Status != Stable || got.Generation != 173 || got.Period != 2 || got.Population.String() != "55" || got.Box == nil {
		t.Errorf("the pi heptomino gave %+v", got.Summary)
	}
}

func TestPatternThatOutgrowsItsMemoryIsSaved(t *testing.T) {
	for _, side := range []int{200, 900} { // the larger never fits
		request := farRun(planeSoupRun(1200))
		request.Start.Source.Size, request.Start.Source.Rule = units.Size{Width: side, Height: side}, new(tiletest.Must(tile.ParseRule("B34/S34")))
		want, fsys := runUnbroken(t, request), newDisk()
		request.Dense, request.Engine = new(false), worker.Options{Hashlife: true, Memory: 64 << 10}
		run(fsys, request).mustEnd(t, 1, "a larger --memory")
		want.check(t, "with more memory", fsys, run(fsys, Request{Dir: dir, Dense: new(false)}).mustEnd(t, 0, "resuming"))
	}
}

func TestPatternThatLeavesTheCoordinatesIsSaved(t *testing.T) {
	fsys := newDisk()
	run(fsys, farRun(planeRunOf(t, "bo$2bo$3o!", 9e18))).mustEnd(t, 2, "the run is saved at generation")
	if len(goodSnapshots(fsys)) == 0 {
		t.Error("nothing was saved")
	}
}

func TestEndlessRunOnThePlaneWaitsToBeStopped(t *testing.T) {
	request, fsys := farRun(planeRun(t, 0)), newDisk()
	request.To, request.SnapshotEvery = nil, 1<<31
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	fsys.Before = func(_, path string) error {
		if strings.Contains(path, "2147483648") {
			stop()
		}
		return nil
	}
	got := runOn(ctx, comm.Solo{}, fsys, request).mustEnd(t, 75, "with no --to")
	if got.Generation != 1<<31 || got.Population.String() != "116" || got.Width != got.Box.Width {
		t.Errorf("got %+v", got.Summary)
	}
}

func TestPlaneWritesFewSnapshotsOnlyToPruneThem(t *testing.T) {
	fsys, request := newDisk(), farRun(planeRun(t, 1e18))
	request.SnapshotEvery, request.Keep = 1000, 3
	run(fsys, request).mustEnd(t, 0, "")
	if good := goodSnapshots(fsys); !slices.Equal(good, []int64{1e18 - 2000, 1e18 - 1000, 1e18}) {
		t.Errorf("kept %v", good)
	}
}

func TestPopulationsPassAnInt64(t *testing.T) {
	// Under this rule nothing dies, and a square grows by a cell on each side.
	request, fsys := farRun(planeRunOf(t, "x = 1, y = 1, rule = B12345678/S012345678\no!", 1e12)), newDisk()
	run(fsys, request).mustEnd(t, 0, "")
	got := run(fsys, resume(1e18)).mustEnd(t, 0, "resuming")
	side := big.NewInt(2e18 + 1)
	want := new(big.Int).Mul(side, side).String()
	if box := (gridfile.Box{X: -1e18, Y: -1e18, Width: 2e18 + 1, Height: 2e18 + 1}); got.Population.String() != want || *got.Box != box || got.Density != 1 {
		t.Errorf("got %+v in %+v, want %s cells", got.Summary, got.Box, want)
	}
	if rows := fsys.Files()[statsPath]; !strings.HasSuffix(rows, "\n1000000000000000000,"+want+",0\n") || strings.Count(rows, "\n") != 21 {
		t.Errorf("the statistics are\n%s", rows)
	}
}
