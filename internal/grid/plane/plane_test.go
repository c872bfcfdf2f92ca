package plane

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lifebatch/lifebatch/internal/grid/cells"
)

type cellSet map[Point]bool

func (s cellSet) within(r Rect) []Point {
	points := slices.DeleteFunc(slices.Collect(maps.Keys(s)), func(p Point) bool {
		return p.X < r.X || p.X >= r.X+r.Width || p.Y < r.Y || p.Y >= r.Y+r.Height
	})
	slices.SortFunc(points, func(a, b Point) int { return cmp.Or(cmp.Compare(a.Y, b.Y), cmp.Compare(a.X, b.X)) })
	return points
}

func built(t *testing.T, b *Builder) Plane {
	t.Helper()
	p, err := b.Plane()
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// scribble makes the same random edits to a builder and a set.
func scribble(random *rand.Rand, b *Builder, want cellSet, near Point) {
	for range 60 {
		x, y := near.X+random.Int64N(300)-150, near.Y+random.Int64N(300)-150
		switch random.IntN(12) {
		case 0:
			var s Square
			if random.IntN(2) == 0 {
				corner := SquareCorner(Point{x, y})
				x, y = corner.X, corner.Y
			}
			for range 50 {
				dx, dy := random.Int64N(64), random.Int64N(64)
				s[dy] |= 1 << dx
				want[Point{x + dx, y + dy}] = true
			}
			b.AddSquare(Point{x, y}, &s)
		case 1, 2, 3:
			length := random.Int64N(150)
			b.AddRun(x, y, length)
			for i := range length {
				want[Point{x + i, y}] = true
			}
			b.Set(x+3, y, false)
			delete(want, Point{x + 3, y})
		default:
			b.Set(x, y, true)
			want[Point{x, y}] = true
		}
	}
}

func checkCells(t *testing.T, p Plane, want cellSet, window Rect) {
	t.Helper()
	var fromRuns []Point
	for run := range p.Runs(window) {
		if n := len(fromRuns); n > 0 && fromRuns[n-1] == (Point{run.X - 1, run.Y}) {
			t.Fatalf("the run %v continues the last", run)
		}
		for i := range run.Length {
			fromRuns = append(fromRuns, Point{run.X + i, run.Y})
		}
	}
	fromSquares := cellSet{}
	for corner, s := range p.Squares(window) {
		for i := range int64(64 * 64) {
			if s[i/64]>>(i%64)&1 != 0 {
				fromSquares[Point{corner.X + i%64, corner.Y + i/64}] = true
			}
		}
	}
	if cells := want.within(window); !slices.Equal(fromRuns, cells) || !slices.Equal(fromSquares.within(Everywhere()), cells) {
		t.Fatalf("in %v: %d cells in runs and %d in squares, want %d", window, len(fromRuns), len(fromSquares), len(cells))
	}
}

func TestAPlaneHoldsWhatWasBuilt(t *testing.T) {
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 0))
		b, want := NewBuilder(0), cellSet{}
		scribble(random, b, want, Point{})
		early, wantEarly := built(t, b), maps.Clone(want)
		far := Point{random.Int64N(Limit) >> (3 * seed), -random.Int64N(Limit) >> (2 * seed)}
		scribble(random, b, want, far)
		p := built(t, b)

		checkCells(t, early, wantEarly, Everywhere())
		checkCells(t, p, want, Everywhere())
		checkCells(t, p, want, Rect{far.X - 70, far.Y - 33, 101, 130})
		low, high := Point{Limit, Limit}, Point{-Limit, -Limit}
		again := NewBuilder(0)
		for cell := range want {
			low, high = Point{min(low.X, cell.X), min(low.Y, cell.Y)}, Point{max(high.X, cell.X), max(high.Y, cell.Y)}
			again.Set(cell.X, cell.Y, true)
			if !p.Alive(cell.X, cell.Y) || p.Alive(cell.X, cell.Y+1) != want[Point{cell.X, cell.Y + 1}] {
				t.Fatalf("seed %d: Alive is wrong at or below %v", seed, cell)
			}
		}
		if box := (Rect{low.X, low.Y, high.X - low.X + 1, high.Y - low.Y + 1}); p.Box() != box || p.Population() != (Count{Low: uint64(len(want))}) {
			t.Fatalf("seed %d: %v cells in %v, want %d in %v", seed, p.Population(), p.Box(), len(want), box)
		}
		again.Set(Limit, Limit, true)
		withOneMore := built(t, again)
		again.Set(Limit, Limit, false)
		if built(t, again).Digest() != p.Digest() || withOneMore.Digest() == p.Digest() || built(t, p.Edit(0)).Digest() != p.Digest() {
			t.Fatalf("seed %d: the digest does not follow the cells", seed)
		}
	}
}

func TestTheDigestNeverChanges(t *testing.T) {
	b := NewBuilder(0)
	for _, cell := range []Point{{1, 0}, {2, 1}, {0, 2}, {1, 2}, {2, 2}, {-1000, 1 << 40}} {
		b.Set(cell.X, cell.Y, true)
	}
	if got := fmt.Sprintf("%x", built(t, b).Digest()); got != "a3d69fc688b620261c1a1bf7d96357ed" {
		t.Errorf("got %s", got)
	}
}

func TestHugePatternsCostTheirDistinctNodes(t *testing.T) {
	a := NewAssembler(1 << 16)
	full := Leaf(math.MaxUint64)
	for full.Level() < 60 {
		full = a.Join([4]Node{full, full, full, full})
	}
	p, err := a.Plane(full)
	if want := new(big.Int).Lsh(big.NewInt(1), 120); err != nil || p.Population().String() != want.String() {
		t.Fatalf("got %v cells, %v", p.Population(), err)
	}
	if want := (Rect{-1 << 59, 1 - 1<<59, 1 << 60, 1 << 60}); p.Box() != want {
		t.Errorf("the box is %v, want %v", p.Box(), want)
	}
	for range 2 {
		full = a.Join([4]Node{full, full, full, full})
	}
	if _, err := a.Plane(full); !errors.Is(err, ErrRange) {
		t.Errorf("past the limit: %v", err)
	}

	b := NewBuilder(1 << 20)
	b.Set(77, -Limit, true)
	b.Set(78, 1-Limit, true)
	b.AddRun(-Limit, -Limit, 2*Limit+1)
	if p := built(t, b); p.Population() != (Count{Low: 2*Limit + 2}) || p.Box() != (Rect{-Limit, -Limit, 2*Limit + 1, 2}) {
		t.Errorf("the longest run has %v cells in %v", p.Population(), p.Box())
	}
}

func TestLimitsAreErrors(t *testing.T) {
	for i, edit := range []func(*Builder){
		func(b *Builder) { b.Set(Limit+1, 0, true) },
		func(b *Builder) { b.Set(0, math.MinInt64, true) },
		func(b *Builder) { b.AddRun(5, 5, math.MaxInt64) },
		func(b *Builder) { b.AddBits(math.MaxInt64, 0, 6) },
		func(b *Builder) { b.AddSquare(Point{Limit, 1}, &Square{2}) },
	} {
		b := NewBuilder(0)
		edit(b)
		if _, err := b.Plane(); !errors.Is(err, ErrRange) {
			t.Errorf("edit %d: %v", i, err)
		}
	}
	soup, _ := cells.NewWhole(1024, 1024)
	soup.FillSoup(0.5, 1)
	b := NewBuilder(1 << 16)
	b.AddGrid(Point{}, soup)
	if _, err := b.Plane(); !errors.Is(err, ErrMemory) {
		t.Errorf("a soup in 64 KiB: %v", err)
	}
}

func TestEditsLeaveNoGarbageBehind(t *testing.T) {
	b := NewBuilder(8 << 20)
	for i := range int64(8000) {
		b.Set(i<<40, i<<30, true)
		b.Set((i-1)<<40, (i-1)<<30, false)
		b.Set(i*i<<30, i, true)
		b.Set((i-1)*(i-1)<<30, i-1, false)
		built(t, b)
	}
	if p := built(t, b); p.Population().Low != 2 {
		t.Errorf("got %v cells", p.Population())
	}
}

func TestAGridComesBack(t *testing.T) {
	for _, corner := range []Point{{0, 1}, {-37, 5}, {1 << 50, -64}} {
		from, _ := cells.NewWhole(203, 77)
		to, _ := cells.NewWhole(203, 77)
		from.FillSoup(0.4, 1)
		to.FillSoup(0.4, 2)
		b := NewBuilder(0)
		b.AddGrid(corner, from)
		b.AddRun(corner.X+203, corner.Y, 9)
		b.AddRun(corner.X-9, corner.Y+1, 9)
		p := built(t, b)
		p.CopyTo(to, corner)
		if to.Tally() != from.Tally() || p.Alive(corner.X+5, corner.Y+7) != from.Alive(5, 7) {
			t.Errorf("at %v the grid changed", corner)
		}
	}
}
