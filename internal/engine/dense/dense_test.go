package dense

import (
	"flag"
	"os"
	"runtime"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/comm/commtest"
	"github.com/lifebatch/lifebatch/internal/engine/pool"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/rule"
	"github.com/lifebatch/lifebatch/internal/kernel"
	"github.com/lifebatch/lifebatch/internal/reference/naive"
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
	rapid.Check(t, func(t *rapid.T) {
		ranks := rapid.IntRange(1, 3).Draw(t, "ranks")
		width, height := rapid.IntRange(1, 1100).Draw(t, "width"), rapid.IntRange(ranks, 150).Draw(t, "height")
		k, _ := kernel.Choose(rapid.SampledFrom(kernel.Names()).Draw(t, "kernel"))
		plan := Plan{
			Workers:    rapid.IntRange(1, 64).Draw(t, "workers"),
			Halo:       rapid.IntRange(1, cells.MaxHalo).Draw(t, "halo"),
			TileHeight: rapid.IntRange(1, height).Draw(t, "tile height"),
			TileWords:  Problem{Width: width}.widthNear(rapid.IntRange(leastTileWords, 9).Draw(t, "tile words")),
		}
		if ranks > 1 {
			plan.Halo = min(plan.Halo, height/ranks)
		}
		generations := rapid.OneOf(rapid.Just(1), rapid.IntRange(1, plan.Halo)).Draw(t, "generations")

		want, _ := public.New(width, height)
		(*cells.Grid)(want).FillSoup(0.4, 1)
		board := naive.From(want)
		board.Step(2 * generations)
		board.CopyTo(want)

		digests, populations := make([]string, ranks), make([]uint64, ranks)
		commtest.Run(ranks, func(r comm.Comm) {
			grid, _ := cells.New(width, height, r)
			grid.FillSoup(0.4, 1)
			c, boards := pool.New(plan.Workers), make([]*kernel.Board, plan.Workers)
			defer c.Close()
			for i := range boards {
				boards[i] = k.NewBoard(rule.Life)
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
	})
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
		plan := Choose(p)
		if rows := p.boardRows(plan, plan.TileHeight); rows > p.mostRows(p.rowSize(plan)) || plan.Workers < 1 || plan.Workers > p.Workers {
			t.Fatalf("%+v does not fit", plan)
		}
		if held, grid := p.heldSize(plan), 8*p.words()*p.Rows; held > max(32<<20, grid/4) {
			t.Fatalf("%+v holds %d bytes for a grid of %d", plan, held, grid)
		}
	})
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
