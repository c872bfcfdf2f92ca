package hashlife

import (
	"context"
	"os"
	"runtime"
	"testing"
	"time"

	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/grid/rule"
	"github.com/lifebatch/lifebatch/internal/reference/naive"
	"github.com/lifebatch/lifebatch/internal/reference/planetest"
	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
	"github.com/lifebatch/lifebatch/tile"
)

func TestMain(m *testing.M) {
	runtime.GOMAXPROCS(max(4, runtime.GOMAXPROCS(0))) // which bounds the workers
	os.Exit(m.Run())
}

var origin plane.Point

func soup(width, height int, density float64, seed uint64, r rule.Rule) *cells.Grid {
	grid := (*cells.Grid)(tiletest.Soup(width, height, density, seed))
	grid.SetRule(r)
	return grid
}

func stepNaively(grid *cells.Grid, generations int64) {
	board := naive.From((*tile.Torus)(grid))
	board.Step(int(generations))
	board.CopyTo((*tile.Torus)(grid))
}

func steppedNaively(p plane.Plane, generations int64) plane.Plane {
	next, _ := planetest.Step(p, generations)
	return next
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
		e.grain, e.tuner.onTrial = 1, 0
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
	got := tiletest.Must(e.Plane())
	if got.Digest() != want.Digest() || got.Generation != want.Generation || got.Rule != want.Rule || e.Population() != want.Population() {
		t.Fatalf("under %v got %v cells in %v at generation %d, want %v in %v at %d",
			got.Rule, e.Population(), got.Box(), got.Generation, want.Population(), want.Box(), want.Generation)
	}
}

// Run advances all the way.
func (e *Engine) Run(ctx context.Context, to int64) error {
	for {
		if err := e.Advance(ctx, to, time.Second); err != nil || e.generation == to {
			return err
		}
	}
}

// stepped counts the problems that went to the kernel.
func (e *Engine) stepped() (count int64) {
	for _, w := range e.workers {
		count += w.stepped
	}
	return count
}
