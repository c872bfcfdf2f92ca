package plane_test

import (
	"errors"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/reference/planetest"
	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
)

type cellSet = map[plane.Point]bool

// clusters returns a few clumps of cells, up to reach from the origin.
func clusters(random *rand.Rand, reach int64) cellSet {
	set := cellSet{}
	for range random.IntN(4) {
		x, y := random.Int64N(2*reach)-reach, random.Int64N(2*reach)-reach
		for range random.IntN(200) {
			set[plane.Point{X: x + random.Int64N(40), Y: y + random.Int64N(25)}] = true
		}
	}
	return set
}

func planeOfSet(set cellSet) plane.Plane {
	b := plane.NewBuilder(0)
	for cell, alive := range set {
		b.Set(cell.X, cell.Y, alive)
	}
	return tiletest.Must(b.Plane())
}

func filtered(set cellSet, keep func(plane.Point) bool) cellSet {
	kept := maps.Clone(set)
	maps.DeleteFunc(kept, func(cell plane.Point, _ bool) bool { return !keep(cell) })
	return kept
}

func TestOperationsAgreeWithSetsOfCells(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for trial := range 400 {
		reach := []int64{10, 100, 1 << 20, 1 << 57}[trial%4]
		a, b := clusters(random, reach), clusters(random, reach)
		maps.Copy(b, filtered(a, func(cell plane.Point) bool { return cell.Y&16 == 0 }))
		p, q := planeOfSet(a), planeOfSet(b)
		check := func(name string, got plane.Plane, want cellSet) {
			if wanted := planeOfSet(want); got.Digest() != wanted.Digest() || !got.Equal(wanted) {
				t.Fatalf("trial %d: %s gives %v cells in %v, want %v in %v", trial, name, got.Population(), got.Box(), len(want), wanted.Box())
			}
		}
		union := maps.Clone(a)
		maps.Copy(union, b)
		check("With", tiletest.Must(p.With(q)), union)
		check("Without", tiletest.Must(p.Without(q)), filtered(a, func(cell plane.Point) bool { return !b[cell] }))
		if p.Equal(q) != maps.Equal(a, b) {
			t.Fatalf("trial %d: Equal is %v", trial, p.Equal(q))
		}

		box := p.Box()
		part := plane.Rect{X: box.X + random.Int64N(20) - 5, Y: box.Y + random.Int64N(20) - 5, Width: box.Width - 9, Height: box.Height - 7}
		check("Crop", tiletest.Must(p.Crop(part)), filtered(a, part.Contains))

		turn, to, moved := plane.Turn(random.IntN(8)), plane.Point{X: random.Int64N(2*reach) - reach, Y: random.Int64N(2*reach) - reach}, cellSet{}
		for cell := range a {
			x, y, width, height := cell.X-box.X, cell.Y-box.Y, box.Width, box.Height
			if turn&plane.Transpose != 0 {
				x, y, width, height = y, x, height, width
			}
			if turn&plane.FlipX != 0 {
				x = width - 1 - x
			}
			if turn&plane.FlipY != 0 {
				y = height - 1 - y
			}
			moved[plane.Point{X: to.X + x, Y: to.Y + y}] = true
		}
		check("Moved", tiletest.Must(p.Moved(box, turn, to)), moved)

		var first []plane.Point
		for run := range p.Runs(box) {
			for i := range min(run.Length, int64(10-len(first))) {
				first = append(first, plane.Point{X: run.X + i, Y: run.Y})
			}
		}
		if got := p.First(10); !slices.Equal(got, first) {
			t.Fatalf("trial %d: First is %v, want %v", trial, got, first)
		}
	}
}

func TestOperationsOnALineAcrossThePlane(t *testing.T) {
	b := plane.NewBuilder(0)
	b.AddRun(-plane.Limit, plane.Limit, 2*plane.Limit+1)
	line := tiletest.Must(b.Plane())
	column := tiletest.Must(line.Moved(line.Box(), plane.Transpose|plane.FlipY, plane.Point{X: 3, Y: -plane.Limit}))
	if want := (plane.Rect{X: 3, Y: -plane.Limit, Width: 1, Height: 2*plane.Limit + 1}); column.Box() != want || column.Population() != line.Population() {
		t.Errorf("turned, the line has %v cells in %v", column.Population(), column.Box())
	}
	if got := tiletest.Must(line.Without(column)).Population(); got != plane.CountOf(2*plane.Limit) {
		t.Errorf("without the crossing there are %v cells", got)
	}
	half := tiletest.Must(line.Crop(plane.Rect{X: 5, Width: plane.Limit, Height: 2 * plane.Limit}))
	if got := half.First(2); !slices.Equal(got, []plane.Point{{X: 5, Y: plane.Limit}, {X: 6, Y: plane.Limit}}) {
		t.Errorf("the cropped line starts with %v", got)
	}
	if _, err := line.Moved(line.Box(), 0, plane.Point{}); !errors.Is(err, plane.ErrRange) {
		t.Errorf("moving past the limit gives %v", err)
	}
}

// shuffled returns a huge plane with a few distinct nodes at each level, placed at random.
func shuffled(seed uint64, distinct int) plane.Plane {
	random, a, nodes := rand.New(rand.NewPCG(seed, 3)), plane.NewAssembler(0), make([]plane.Node, distinct)
	for i := range nodes {
		nodes[i] = plane.Leaf(1 << random.IntN(3))
	}
	for nodes[0].Level() < 50 {
		below := slices.Clone(nodes)
		pick := func() plane.Node { return below[random.IntN(distinct)] }
		for i := range nodes {
			nodes[i] = a.Join([4]plane.Node{pick(), pick(), pick(), pick()})
		}
	}
	return tiletest.Must(a.Plane(nodes[0]))
}

func TestSmallPlanesWithTooManyPairsOfNodesAreRefused(t *testing.T) {
	p, q := shuffled(1, 1000), shuffled(2, 1000)
	planetest.LimitMemory(t, 16<<20)
	_, with := p.With(q)
	_, without := p.Without(q)
	_, moved := p.Moved(p.Box(), 0, plane.Point{X: 12345, Y: 6789})
	for i, err := range []error{with, without, moved} {
		if !errors.Is(err, plane.ErrMemory) {
			t.Errorf("case %d: got %v", i, err)
		}
	}
	if p.Equal(q) || !p.Equal(shuffled(1, 1000)) {
		t.Error("Equal is wrong")
	}
}

func TestRunsOfRowsTooLongToList(t *testing.T) {
	const length = 1<<20 + 5
	want := []plane.Run{{X: -3, Y: 2, Length: length}, {X: 7, Y: 3, Length: 1}, {X: 9, Y: 3, Length: length}, {X: 0, Y: 12, Length: 2}}
	b := plane.NewBuilder(0)
	for _, run := range want {
		b.AddRun(run.X, run.Y, run.Length)
	}
	if got := slices.Collect(tiletest.Must(b.Plane()).Runs(plane.Everywhere())); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
	// No memory would hold a list of this plane's top row.
	huge, window := shuffled(1, 3), plane.Rect{X: -1 << 40, Y: 9, Width: 1 << 45, Height: 99}
	for run := range huge.Runs(window) {
		if want := tiletest.Must(huge.Crop(window)).First(1)[0]; run.X != want.X || run.Y != want.Y {
			t.Errorf("the first run is %v, want one at %v", run, want)
		}
		break
	}
}
