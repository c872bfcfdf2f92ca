package sparse

import (
	"fmt"
	"image"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/comm/commtest"
	"github.com/lifebatch/lifebatch/internal/engine/fingerprint"
	"github.com/lifebatch/lifebatch/internal/engine/pool"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/rule"
	"github.com/lifebatch/lifebatch/internal/kernel"
	"github.com/lifebatch/lifebatch/internal/reference/naive"
	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
	public "github.com/lifebatch/lifebatch/tile"
)

func TestSetListsItsMembersOnceInOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, capacity := range []int{1, 64, 65, 4096, 300000} {
		s, want := newSet(capacity), []int32{int32(capacity - 1)}
		for range 200 {
			want = append(want, int32(random.IntN(capacity)))
		}
		for _, member := range want {
			s.add(int(member))
		}
		slices.Sort(want)
		if got := s.drain(nil); !slices.Equal(got, slices.Compact(want)) || len(s.drain(nil)) > 0 {
			t.Errorf("capacity %d: got %v", capacity, got)
		}
	}
}

// newStepper returns a sparse stepper for a grid, ready to advance.
func newStepper(t testing.TB, grid *cells.Grid, kernelName string, workers int) *Stepper {
	k, _ := kernel.Choose(kernelName)
	p, boards := pool.New(workers), make([]*kernel.Board, workers)
	for i := range boards {
		boards[i] = k.NewBoard(grid.Rule())
		t.Cleanup(boards[i].Release)
	}
	t.Cleanup(func() {
		if p.Close(); p.Err() != nil {
			t.Error(p.Err())
		}
	})
	s := New(grid, p, boards, true)
	s.SetScratch(make([]byte, s.ScratchSize()))
	s.Reset()
	return s
}

func wholeFingerprint(grid *cells.Grid) uint64 {
	return fingerprint.Of(grid, image.Rect(0, 0, grid.Width(), grid.Rows()))
}

// patchyTorus has soups of several sizes, most of them across an edge of the
// torus or of a tile, and some of them grown old.
func patchyTorus(random *rand.Rand, width, height int, r rule.Rule) *public.Torus {
	torus, _ := public.New(width, height)
	(*cells.Grid)(torus).SetRule(r)
	near := func(side int) int { return random.IntN(2)*side/2 + random.IntN(60) - 40 }
	for range 1 + random.IntN(6) {
		left, top, size := near(width), near(height), 3+random.IntN(4<<random.IntN(7))
		if random.IntN(3) == 0 {
			left, top = random.IntN(width), random.IntN(height)
		}
		for i := range size * size {
			torus.Set(left+i%size, top+i/size, random.IntN(2) == 0)
		}
	}
	return torus
}

// The engine would step most of these tori densely, so the stepper is driven directly.
func TestAnyPassesMatchNaive(t *testing.T) {
	random, cases := rand.New(rand.NewPCG(1, 1)), 60
	if testing.Short() {
		cases = 8
	}
	for i := range cases {
		ranks, workers := 1+i%3, 1+random.IntN(3)
		width, height := 1+random.IntN(150), 12*ranks+random.IntN(150)
		switch random.IntN(5) {
		case 0:
			width, height = 577+random.IntN(900), height/ranks-11+12*(ranks-1)*ranks
		case 1:
			height = 577*ranks + random.IntN(300)
		case 2:
			width, height = 577+random.IntN(100), 577+random.IntN(100)
		}
		r := rule.Life
		if i%4 == 3 {
			r = rule.FromCounts(uint16(random.IntN(512)), uint16(random.IntN(512)))
		}
		start, kernelName := patchyTorus(random, width, height, r), kernel.Names()[random.IntN(len(kernel.Names()))]
		t.Run(fmt.Sprintf("%dx%d,%v,%s,%d ranks", width, height, r, kernelName, ranks), func(t *testing.T) {
			expectNaive(t, start, random.Uint64(), ranks, workers, kernelName)
		})
	}
}

func TestAnyEdgesMatchNaive(t *testing.T) {
	random, cases := rand.New(rand.NewPCG(2, 1)), 60
	if testing.Short() {
		cases = 12
	}
	for i := 0; i < cases; {
		side := func() int { return []int{12, 12, 577}[random.IntN(3)] + random.IntN(150) }
		width, height, ranks := side(), side(), 1
		if i%3 == 0 {
			height = width
		}
		start := tiletest.WithEdges(patchyTorus(random, width, height, rule.Life), tiletest.RandomEdges(random, width, height))
		if i%4 == 3 {
			start.SetRule(tiletest.RandomRule(random))
		}
		if i%5 == 4 {
			start, ranks = tiletest.WithEdges(start, "dead"), min(1+random.IntN(3), height/12)
		}
		if !Suits((*cells.Grid)(start)) {
			continue
		}
		kernelName := kernel.Names()[random.IntN(len(kernel.Names()))]
		t.Run(fmt.Sprintf("%s,%s,%d ranks", start.Edges(), kernelName, ranks), func(t *testing.T) {
			expectNaive(t, start, random.Uint64(), ranks, 1+random.IntN(3), kernelName)
		})
		i++
	}
}

// expectNaive takes passes of lengths drawn from a seed, and checks some
// populations and fingerprints, and the last cells.
func expectNaive(t *testing.T, start *public.Torus, seed uint64, ranks, workers int, kernelName string) {
	generations := min(400, 2e7/(start.Width()*start.Height())+70)
	reference, populations := naive.From(start), make([]uint64, generations+1)
	for g := 1; g <= generations; g++ {
		reference.Step(1)
		populations[g] = uint64(reference.Population())
	}
	want, _ := public.New(start.Width(), start.Height())
	reference.CopyTo(want)

	commtest.Run(ranks, func(r comm.Comm) {
		grid, _ := cells.New(start.Width(), start.Height(), r)
		grid.SetRule((*cells.Grid)(start).Rule())
		tiletest.WithEdges((*public.Torus)(grid), start.Edges())
		row := make([]byte, grid.PackedSize())
		for y := range start.Height() {
			start.Row(y, row)
			grid.Unpack(y, row)
		}
		s, random := newStepper(t, grid, kernelName, workers), rand.New(rand.NewPCG(seed, 0))
		for now, most := 0, 8; now < generations; {
			if random.IntN(3) == 0 {
				most = []int{1, 3, 4, 12, 12, 64}[random.IntN(6)]
			}
			length := s.PassLength(int64(min(most, generations-now)))
			var wanted []int
			for g, every := 1+random.IntN(3*length), 1+random.IntN(9); g <= length; g += every {
				wanted = append(wanted, g)
			}
			got := make([]uint64, len(wanted))
			s.Advance(length, wanted, got)
			r.Sum(got)
			for i, g := range wanted {
				if got[i] != populations[now+g] {
					t.Errorf("generation %d: population %d, want %d", now+g, got[i], populations[now+g])
				}
			}
			if now += length; random.IntN(3) > 0 && s.Fingerprint() != wholeFingerprint(grid) {
				t.Errorf("generation %d: the fingerprint is out of date", now)
			}
		}
		if (*public.Torus)(grid).Digest() != want.Digest() {
			t.Error("wrong cells")
		}
	})
}

func TestAGliderWakesLittle(t *testing.T) {
	grid, _ := cells.New(1501, 1403, comm.Solo{})
	for _, cell := range [][2]int{{1, 0}, {2, 1}, {0, 2}, {1, 2}, {2, 2}} {
		grid.Set(cell[0], cell[1], true)
	}
	s, seen := newStepper(t, grid, "auto", 1), map[uint64]bool{}
	for pass := range 120 { // enough to cross every edge
		report := s.Advance(60, nil, nil)
		if blocks := report.Active * 1501 * 1403 / side / side; report.Idle || pass > 0 && blocks > 36 {
			t.Fatalf("pass %d: %.0f blocks are awake, in %+v", pass, blocks, report)
		}
		if seen[s.Fingerprint()] {
			t.Fatalf("pass %d: the fingerprint has come before", pass)
		}
		seen[s.Fingerprint()] = true
	}
}

func TestOnlyTheBoilingTileIsDense(t *testing.T) {
	grid, _ := cells.New(3*longestSide, 3*longestSide, comm.Solo{})
	random := rand.New(rand.NewPCG(1, 1))
	for i := range longestSide * longestSide {
		grid.Set(longestSide+i%longestSide, longestSide+i/longestSide, random.IntN(2) == 0)
	}
	s := newStepper(t, grid, "auto", 1)
	s.Advance(60, nil, nil)
	report := s.Advance(60, nil, nil)
	for i, tile := range s.tiles {
		if tile.now.unknown != (i == 4) {
			t.Errorf("tile %d was stepped densely: %v", i, tile.now.unknown)
		}
	}
	if report.Active > 0.15 {
		t.Errorf("a ninth of the torus keeps %.2f of it active", report.Active)
	}
}

// BenchmarkSerialShare compares the passes of an ageing soup on one worker with
// passes on all of them whose tasks do nothing, which is the part that more
// workers cannot shorten.
func BenchmarkSerialShare(b *testing.B) {
	grid, _ := cells.New(16384, 16384, comm.Solo{})
	grid.FillSoup(0.5, 1)
	whole, hollow := newStepper(b, grid, "auto", 1), newStepper(b, grid, "auto", runtime.GOMAXPROCS(0))
	hollow.step = func(int, int) error { return nil }
	hollow.commit, hollow.fresh, hollow.pass.generations = hollow.step, false, 60
	for range 2400 / 60 {
		whole.Advance(60, nil, nil)
	}
	var serial time.Duration
	for b.Loop() {
		whole.Advance(60, nil, nil)
		// The first finds the workers asleep, which in a run they are not.
		var last time.Duration
		for range 3 {
			for _, tile := range whole.list {
				hollow.due.add(int(tile))
			}
			hollow.cheap = false
			began := time.Now()
			hollow.Advance(60, nil, nil)
			last = time.Since(began)
		}
		serial += last
	}
	b.ReportMetric(100*serial.Seconds()/b.Elapsed().Seconds(), "%serial")
}
