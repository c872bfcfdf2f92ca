package kernel

import (
	"bytes"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/rule"
	"github.com/lifebatch/lifebatch/internal/kernel/codegen"
	"github.com/lifebatch/lifebatch/internal/reference/naive"
	"github.com/lifebatch/lifebatch/tile"
)

// A kernel that silently went missing would pass every other test.
func TestRequiredKernelsAreFound(t *testing.T) {
	for _, name := range append(strings.Fields(os.Getenv("LIFEBATCH_REQUIRE_KERNELS")), "portable") {
		if !slices.Contains(Names(), name) {
			t.Errorf("no %s kernel among %v", name, Names())
		}
	}
}

// expectNaive steps a torus on a board, and checks each population and the last cells.
func expectNaive(t *testing.T, k *Kernel, torus *tile.Torus, generations int) {
	t.Helper()
	grid, reference := (*cells.Grid)(torus), naive.From(torus)
	board := k.NewBoard(grid.Rule())
	defer board.Release()
	board.Shape(grid.Width()/8+2, grid.Height())
	strip := Strip{Left: 1, Size: grid.LineSize(), RunAt: func(y int) Run {
		return RunOf(grid.Lines(y, grid.Height()), grid.Stride(), grid.Height()-y)
	}}
	board.Load(strip)
	for range generations {
		board.FillSides(grid.Boundary())
		board.Step()
		reference.Step(1)
		if got := board.Count(Region{Left: 8, Width: grid.Width(), Height: grid.Height()}); got != reference.Population() {
			t.Fatalf("%s, %v, %dx%d: population %d, want %d", k.name, torus.Rule(), grid.Width(), grid.Height(), got, reference.Population())
		}
	}
	board.Store(strip)
	for y := range grid.Height() {
		grid.ClearPadding(grid.Line(y))
	}
	got := torus.Digest()
	if reference.CopyTo(torus); got != torus.Digest() {
		t.Fatalf("%s, %v, %dx%d: wrong cells", k.name, torus.Rule(), grid.Width(), grid.Height())
	}
}

func newTorus(t *testing.T, width, height int, r rule.Rule) *tile.Torus {
	torus, err := tile.New(width, height)
	if err != nil {
		t.Fatal(err)
	}
	(*cells.Grid)(torus).SetRule(r)
	return torus
}

// The built-in circuit for B/S rules is linear in the rule, so the rules of one digit cover it.
func TestKernelsOnEveryNeighbourhood(t *testing.T) {
	rules := []rule.Rule{rule.Life, {}}
	for n := range 9 {
		rules = append(rules, rule.FromCounts(1<<n, 0), rule.FromCounts(0, 1<<n))
	}
	for _, k := range everyKernel {
		for _, r := range rules {
			// Eight copies of each, three cells apart, put its middle in every plane.
			torus := newTorus(t, 3*8*32, 48, r)
			for y := range torus.Height() {
				for x := range torus.Width() {
					neighbourhood := y/3*32 + x/24
					torus.Set(x, y, neighbourhood>>(y%3*3+x%3)&1 != 0)
				}
			}
			expectNaive(t, k, torus, 1)
		}
	}
}

func TestKernelsOnRandomBoards(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, k := range everyKernel {
		for i := range 30 {
			r := rule.Life
			if i%2 == 1 {
				r = randomRule(random, i)
			}
			torus := newTorus(t, 1+random.IntN(700), RowMultiple*(1+random.IntN(5)), r)
			(*cells.Grid)(torus).FillSoup(0.4, random.Uint64())
			expectNaive(t, k, torus, 1+random.IntN(4))
		}
	}
}

// On the fullest boards, a loop that overran would write into the next array.
func TestKernelsOnTheFullestBoards(t *testing.T) {
	if testing.Short() {
		t.Skip("steps 8 million cells naively")
	}
	for _, width := range []int{41, 8 * 1086} {
		torus := newTorus(t, width, MostRows(width/8+2), rule.Life)
		(*cells.Grid)(torus).FillSoup(0.4, 1)
		for _, k := range available {
			expectNaive(t, k, torus, 2)
		}
	}
}

func TestKernelsWriteOnlyInsideTheBoard(t *testing.T) {
	const fence = 4096
	for _, k := range available {
		for _, rowSize := range []int{2, 63, 64, 1088} {
			fenced := bytes.Repeat([]byte{0xa5}, boardSize+2*fence)
			board := k.boardOn(fenced[fence:][:boardSize:boardSize], k.programFor(rule.FromCounts(1, 0).Table()))
			board.Shape(rowSize, MostRows(rowSize))
			board.Step()
			board.Step()
			board.Count(Region{Width: 8 * rowSize, Height: MostRows(rowSize)})
			if outside := slices.Concat(fenced[:fence], fenced[fence+boardSize:]); bytes.Count(outside, []byte{0xa5}) != 2*fence {
				t.Errorf("%s wrote outside a board with rows of %d bytes", k.name, rowSize)
			}
		}
	}
}

func TestKernelCheck(t *testing.T) {
	for _, k := range available {
		if err := k.Check(); err != nil {
			t.Error(err)
		}
	}
	for _, k := range available {
		// Only some CPUs use this loop.
		if other := k.loops; other.stepLifePrefetching != nil {
			other.life[codegen.Planes] = other.stepLifePrefetching
			if err := newKernel(k.name, other).Check(); err != nil {
				t.Error(err)
			}
		}
	}
	faulty := loopsPortable
	faulty.joinLayers = func(*cursors, int, int, int) {}
	if newKernel("faulty", faulty).Check() == nil {
		t.Error("a kernel that does not join its layers passed")
	}
}
