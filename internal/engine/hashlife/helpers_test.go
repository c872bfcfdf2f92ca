package hashlife

import (
	"math/rand/v2"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/grid/rule"
	"github.com/lifebatch/lifebatch/internal/reference/naive"
	"github.com/lifebatch/lifebatch/tile"
)

func TestMain(m *testing.M) {
	runtime.GOMAXPROCS(max(4, runtime.GOMAXPROCS(0))) // which bounds the workers
	os.Exit(m.Run())
}

// Patterns, with rows separated by slashes.
const (
	glider = ".o./..o/ooo"
	acorn  = ".o...../...o.../oo..ooo"
	gun    = "........................o/......................o.o/............oo......oo............oo/" +
		"...........o...o....oo............oo/oo........o.....o...oo/oo........o...o.oo....o.o/" +
		"..........o.....o.......o/...........o...o/............oo"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func drawn(pattern string, corners ...plane.Point) plane.Plane {
	b := plane.NewBuilder(0)
	if corners == nil {
		corners = []plane.Point{{}}
	}
	for _, corner := range corners {
		for y, row := range strings.Split(pattern, "/") {
			for x, cell := range row {
				if cell == 'o' {
					b.Set(corner.X+int64(x), corner.Y+int64(y), true)
				}
			}
		}
	}
	return must(b.Plane())
}

func soup(width, height int, density float64, seed uint64, r rule.Rule) *cells.Grid {
	grid := must(cells.NewWhole(width, height))
	grid.FillSoup(density, seed)
	grid.SetRule(r)
	return grid
}

func planeOf(grid *cells.Grid, corner plane.Point) plane.Plane {
	b := plane.NewBuilder(0)
	b.AddGrid(corner, grid)
	p := must(b.Plane())
	p.Rule, p.Generation = grid.Rule(), grid.Generation()
	return p
}

func randomRule(random *rand.Rand) rule.Rule {
	switch random.IntN(8) {
	case 0, 1, 2:
		return rule.Life
	case 3: // no symmetry at all, so that a square turned or mirrored shows
		return rule.FromTable(rule.TableOf(func(n rule.Neighbourhood) bool { return n != 0 && random.IntN(3) == 0 }))
	}
	return rule.FromCounts(uint16(random.IntN(256))<<1, uint16(random.IntN(512)))
}

func stepNaively(grid *cells.Grid, generations int64) {
	board := naive.From((*tile.Torus)(grid))
	board.Step(int(generations))
	board.CopyTo((*tile.Torus)(grid))
}

// steppedNaively uses a torus so large that nothing reaches its edges.
func steppedNaively(p plane.Plane, generations int64) plane.Plane {
	box, margin := p.Box(), generations+1
	grid := soup(int(box.Width+2*margin), int(box.Height+2*margin), 0, 0, p.Rule)
	corner := plane.Point{X: box.X - margin, Y: box.Y - margin}
	p.CopyTo(grid, corner)
	grid.SetGeneration(p.Generation)
	stepNaively(grid, generations)
	return planeOf(grid, corner)
}

// closing returns a function that takes a new engine, has it share even the smallest
// work, and closes it after the test.
func closing(t testing.TB) func(*Engine, error) *Engine {
	return func(e *Engine, err error) *Engine {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(e.Close)
		e.grain, e.staffing.onTrial = 1, 0
		return e
	}
}

func run(t testing.TB, e *Engine, to int64) {
	t.Helper()
	if err := e.Run(t.Context(), to); err != nil {
		t.Fatal(err)
	}
}

func checkPlane(t *testing.T, e *Engine, want plane.Plane) {
	t.Helper()
	got := must(e.Plane())
	if got.Digest() != want.Digest() || got.Generation != want.Generation || got.Rule != want.Rule || e.Population() != want.Population() {
		t.Fatalf("under %v got %v cells in %v at generation %d, want %v in %v at %d",
			got.Rule, e.Population(), got.Box(), got.Generation, want.Population(), want.Box(), want.Generation)
	}
}
