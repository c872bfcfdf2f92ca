package dense

import (
	"flag"
	"math/rand/v2"
	"os"
	"runtime"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/lifebatch/lifebatch/internal/base/integer"
	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/comm/commtest"
	"github.com/lifebatch/lifebatch/internal/engine/pool"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/edge"
	"github.com/lifebatch/lifebatch/internal/grid/rule"
	"github.com/lifebatch/lifebatch/internal/kernel"
	"github.com/lifebatch/lifebatch/internal/reference/naive"
	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
	public "github.com/lifebatch/lifebatch/tile"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	leastOnceSize = 0
	os.Exit(m.Run())
}

// The planner would give tori this small one tile, so the plans are drawn instead.
func TestAnyPlanMatchesNaive(t *testing.T) {
	t.Run("torus", rapid.MakeCheck(func(t *rapid.T) { checkAnyPlan(t, drawSoup(t), rapid.IntRange(1, 3).Draw(t, "ranks")) }))
	t.Run("dead edges", rapid.MakeCheck(func(t *rapid.T) {
		checkAnyPlan(t, tiletest.WithEdges(drawSoup(t), "dead"), rapid.IntRange(1, 3).Draw(t, "ranks"))
	}))
	t.Run("any edges and rule", rapid.MakeCheck(func(t *rapid.T) {
		soup, random := drawSoup(t), rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		if side := 1 + random.IntN(600); random.IntN(3) == 0 {
			soup = tiletest.Soup(side, side, 0.4, 1)
		}
		if random.IntN(2) == 0 {
			soup.SetRule(tiletest.RandomRule(random))
		}
		checkAnyPlan(t, tiletest.WithEdges(soup, tiletest.RandomEdges(random, soup.Width(), soup.Height())), 1)
	}))
}

func drawSoup(t *rapid.T) *public.Torus {
	random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "size"), 0)) // rapid's own numbers are mostly small
	side := func(most int) int { return 1 + random.IntN([]int{20, most, most, most}[random.IntN(4)]) }
	width, height := side(1100), side(150)
	if random.IntN(4) == 0 {
		width, height = integer.RoundUp(width, 64), integer.RoundUp(height, kernel.RowMultiple)
	}
	return tiletest.Soup(width, height, 0.4, 1)
}

// checkAnyPlan steps a soup of density 0.4 and seed 1.
func checkAnyPlan(t *rapid.T, want *public.Torus, ranks int) {
	like := (*cells.Grid)(want)
	width, height := want.Width(), want.Height()
	t.Log(want.Edges(), want.Rule())
	k, _ := kernel.Choose(rapid.SampledFrom(kernel.Names()).Draw(t, "kernel"))
	plan := Plan{
		Workers:    rapid.IntRange(1, 64).Draw(t, "workers"),
		Halo:       min(rapid.IntRange(1, cells.MaxHalo).Draw(t, "halo"), like.DeepestHalo()),
		TileHeight: rapid.OneOf(rapid.Just(height), rapid.IntRange(1, height)).Draw(t, "tile height"),
		TileWords:  Problem{Width: width}.widthNear(rapid.IntRange(leastTileWords, 9).Draw(t, "tile words")),
	}
	if ranks = min(ranks, height); ranks > 1 {
		plan.Halo = min(plan.Halo, height/ranks)
	}
	generations := rapid.OneOf(rapid.Just(1), rapid.Just(plan.Halo), rapid.IntRange(1, plan.Halo)).Draw(t, "generations")

	board := naive.From(want)
	board.Step(2 * generations)
	board.CopyTo(want)

	digests, populations := make([]string, ranks), make([]uint64, ranks)
	commtest.Run(ranks, func(r comm.Comm) {
		grid, _ := cells.New(width, height, r)
		grid.FillSoup(0.4, 1)
		grid.SetRule(like.Rule())
		tiletest.WithEdges((*public.Torus)(grid), want.Edges())
		c, boards := pool.New(plan.Workers), make([]*kernel.Board, plan.Workers)
		defer c.Close()
		for i := range boards {
			boards[i] = k.NewBoard(like.Rule())
			defer boards[i].Release()
		}
		plan := plan
		plan.TileHeight = min(plan.TileHeight, grid.Rows())
		s := New(grid, c, boards, plan)
		s.SetScratch(make([]byte, s.ScratchSize()))
		s.Advance(generations, nil, nil)
		s.Advance(generations, []int{generations}, populations[r.Rank():][:1])
		s.Sync()
		r.Sum(populations[r.Rank():][:1])
		digests[r.Rank()] = (*public.Torus)(grid).Digest()
	})
	if digests[0] != want.Digest() || int64(populations[0]) != want.Population() {
		t.Fatalf("wrong cells, or population %d for %d", populations[0], want.Population())
	}
}

func TestPlansFit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		side := func(name string) int {
			return rapid.IntRange(1, 1<<rapid.IntRange(1, 21).Draw(t, "bits")).Draw(t, name)
		}
		p := Problem{
			Width: side("width"), Rows: side("rows"), Workers: rapid.IntRange(1, 256).Draw(t, "workers"),
			Halo: rapid.IntRange(0, 100).Draw(t, "halo"), VectorSize: 8 << rapid.IntRange(0, 3).Draw(t, "vector"),
			CacheSize: rapid.IntRange(320<<10, 960<<10).Draw(t, "cache"),
		}
		p.Edges, _, _, _ = edge.Parse(rapid.SampledFrom([]string{"T2", "P2", "K2*,2", "K2,2*", "C2"}).Draw(t, "edges"))
		plan := Choose(p)
		if rows := p.boardRows(plan, plan.TileHeight); rows > p.mostRows(p.rowSize(plan)) || plan.Workers < 1 || plan.Workers > p.Workers {
			t.Fatalf("%+v does not fit", plan)
		}
		if held, grid := p.heldSize(plan), 8*p.words()*p.Rows; held > max(32<<20, grid/4) {
			t.Fatalf("%+v holds %d bytes for a grid of %d", plan, held, grid)
		}
	})
}

// On these grids, whose cells are never touched, the edges are most of the cells.
func TestFootprintCoversSlenderGrids(t *testing.T) {
	for _, suffix := range []string{"K64,20000000*", "T150,7000000+1", "C250,5000000", "K500,2500000*", "K600000000*,2", "T1000000000+1,1"} {
		topology, width, height, _ := edge.Parse(suffix)
		grid, err := cells.NewWhole(width, height)
		if err != nil || grid.SetTopology(topology) != nil {
			t.Fatal(suffix, err)
		}
		plan := Choose(Problem{Width: width, Rows: height, Edges: topology, DeepestHalo: grid.DeepestHalo(), Workers: 1, VectorSize: 32, CacheSize: 640 << 10})
		need := len(grid.Lines(0, height)) + New(grid, pool.New(1), nil, plan).ScratchSize()
		if int64(need) > grid.Footprint() {
			t.Errorf("%s takes %d bytes, and its footprint is %d", suffix, need, grid.Footprint())
		}
	}
}

func TestLargeToriFeedManyWorkers(t *testing.T) {
	for _, size := range [][2]int{{16384, 16384}, {65536, 65536}, {10007, 90001}, {5000000, 64}, {64, 5000000}} {
		p := Problem{Width: size[0], Rows: size[1], Workers: 128, VectorSize: 32, CacheSize: 640 << 10}
		if plan := Choose(p); plan.Workers < 96 {
			t.Errorf("%v: %+v", size, plan)
		}
	}
}

// BenchmarkSerialShare compares a pass on one worker with a pass on all of them
// whose tasks do nothing, which is the part that more workers cannot shorten.
func BenchmarkSerialShare(b *testing.B) {
	const side = 16384
	k, _ := kernel.Choose("auto")
	grid, _ := cells.New(side, side, comm.Solo{})
	grid.FillSoup(0.5, 1)
	p := Problem{Width: side, Rows: side, Workers: 1, VectorSize: k.VectorSize(), CacheSize: kernel.CacheSize()}
	plan, all := Choose(p), pool.New(runtime.GOMAXPROCS(0))
	defer all.Close()
	whole := New(grid, pool.New(1), []*kernel.Board{k.NewBoard(rule.Life)}, plan)
	whole.SetScratch(make([]byte, whole.ScratchSize()))
	hollow := New(grid, all, nil, plan)
	hollow.stepInterior = func(int, int) error { return nil }
	hollow.commit = hollow.stepInterior

	var serial time.Duration
	for b.Loop() {
		whole.Advance(plan.Halo, nil, nil)
		began := time.Now()
		hollow.Advance(plan.Halo, nil, nil)
		serial += time.Since(began)
	}
	b.ReportMetric(100*serial.Seconds()/b.Elapsed().Seconds(), "%serial")
}
