package object

import (
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/lifebatch/lifebatch/internal/grid/apgcode"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/grid/rule"
)

var life = NewStepper(rule.Life.Table())

// must is tiletest.Must, which depends on this package.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// drawn reads the body of an RLE.
func drawn(rle string) (cells Shape) {
	var at plane.Point
	var count int64
	for _, c := range rle {
		if '0' <= c && c <= '9' {
			count = 10*count + int64(c-'0')
			continue
		}
		for count = max(count, 1); count > 0; count-- {
			if c == 'o' {
				cells = append(cells, at)
			}
			if at.X++; c == '$' {
				at = plane.Point{Y: at.Y + 1}
			}
		}
	}
	return cells
}

func after(s *Stepper, cells Shape, generations int) Shape {
	for range generations {
		cells = s.Step(nil, cells)
	}
	return cells
}

func turned(cells Shape, turn apgcode.Turn, by plane.Point) (to Shape) {
	for _, c := range cells {
		to = append(to, sum(turn.Apply(c), by))
	}
	return ShapeOf(to)
}

// counted also checks that the objects have each cell once.
func counted(t *testing.T, f *Finder, cells Shape, effort int) map[string]int {
	t.Helper()
	f.Clear()
	f.AddCells(cells)
	counts := map[string]int{}
	var all Shape
	for _, o := range f.Objects(effort) {
		counts[o.Kind.Code]++
		all = append(all, o.Cells()...)
	}
	if slices.SortFunc(all, plane.Point.Compare); !slices.Equal(all, cells) {
		t.Fatalf("the objects have the cells %v, not %v", all, cells)
	}
	return counts
}

func TestObjectsInEveryPhaseAndOrientation(t *testing.T) {
	type counts = map[string]int
	f, random := must(NewFinder(rule.Life)), rand.New(rand.NewPCG(1, 1))
	for name, c := range map[string]struct {
		rle    string
		phases int
		want   counts
	}{
		"bi-block":           {"2ob2o$2ob2o!", 1, counts{"xs4_33": 2}},
		"table on table":     {"o2bo$4o2$4o$o2bo!", 1, counts{"xs12_raar": 1}},
		"beacon":             {"2o$2o$2b2o$2b2o!", 2, counts{"xp2_318c": 1}},
		"traffic light":      {"2b3o2$o5bo$o5bo$o5bo2$2b3o!", 2, counts{"xp2_7": 4}},
		"heavyweight":        {"3b2o$bo4bo$o$o5bo$6o!", 4, counts{"xq4_27deee6": 1}},
		"pentadecathlon":     {"2bo4bo$2ob4ob2o$2bo4bo!", 15, counts{"xp15_4r4z4r4": 1}},
		"figure eight":       {"3o$3o$3o$3b3o$3b3o$3b3o!", 8, counts{"xp8_gk2gb3z11": 1}},
		"queen bee shuttle":  {"9bo$7bobo$6bobo$2o3bo2bo11b2o$2o4bobo11b2o$7bobo$9bo!", 30, counts{"xp30_w33z8kqrqk8zzzw33": 1}},
		"25 blocks":          {"2ob2ob2ob2ob2o$2ob2ob2ob2ob2o2$2ob2ob2ob2ob2o$2ob2ob2ob2ob2o2$2ob2ob2ob2ob2o$2ob2ob2ob2ob2o2$2ob2ob2ob2ob2o$2ob2ob2ob2ob2o2$2ob2ob2ob2ob2o$2ob2ob2ob2ob2o!", 1, counts{"xs4_33": 25}},
		"snacker":            {"2o16b2o$bo16bo$bobo12bobo$2b2o12b2o$7bo4bo$5b2ob4ob2o$7bo4bo$2b2o12b2o$bobo12bobo$bo16bo$2o16b2o!", 9, counts{"xp9_32acxca23zy04r4zy04r4zo8a6x6a8o": 1}},
		"R-pentomino":        {"b2o$2o$bo!", 3, counts{"unsettled": 1}},
		"blinker on a block": {"3o2$2o$2o!", 1, counts{"unsettled": 1}},
	} {
		cells := drawn(c.rle)
		for phase := range c.phases {
			for turn := range apgcode.Turn(apgcode.Turns) {
				placed := turned(cells, turn, plane.Point{X: random.Int64N(40) - 20, Y: random.Int64N(40) - 20})
				if got := counted(t, f, placed, UsualEffort); !maps.Equal(got, c.want) {
					t.Fatalf("%s, generation %d, turn %d: %v, want %v", name, phase, turn, got, c.want)
				}
			}
			cells = life.Step(nil, cells)
		}
	}
}

func soup(number int) Shape {
	return must(apgcode.ParseSymmetry("C1")).Soup(nil, []byte("benchseed"+strconv.Itoa(number)))
}

func TestTheAshOfACatagolueSoup(t *testing.T) {
	want := map[string]int{"xp2_7": 30, "xs4_33": 19, "xs6_696": 14, "xq4_153": 8, "xs5_253": 4, "xs7_2596": 4, "xs6_356": 1}
	if got := counted(t, must(NewFinder(rule.Life)), after(life, soup(0), 6000), UsualEffort); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// StepBothWays steps cells within some bounds as a list, and as squares.
func StepBothWays(r rule.Rule, cells Shape, bounds plane.Rect) (list, squares Shape) {
	f := must(NewFinder(r))
	f.bounds, f.stepper.bounds = bounds, bounds
	f.AddCells(cells)
	for _, corner := range []plane.Point{{}, {X: side}, {Y: side}, {X: side, Y: side}} {
		q := f.stepped(corner)
		for y, row := range q.next {
			for ; row != 0; row &= row - 1 {
				squares = append(squares, word{q, y, row}.first())
			}
		}
	}
	return f.stepper.Step(nil, cells), ShapeOf(squares)
}

func TestRowsMayLieAnywhere(t *testing.T) {
	f := must(NewFinder(rule.Life))
	for at := int64(-70); at < 70; at++ {
		f.Clear()
		f.AddRows(at, -at, []uint64{0b11 | 0b111<<61, 0b11})
		objects := f.Objects(0)
		slices.SortFunc(objects, func(a, b Object) int { return int(a.Box.X - b.Box.X) })
		if len(objects) != 2 || objects[0].Box != (plane.Rect{X: at, Y: -at, Width: 2, Height: 2}) || objects[1].Kind.Code != "xp2_7" {
			t.Fatalf("at %d: %v", at, objects)
		}
	}
}

func BenchmarkAshOfASoup(b *testing.B) {
	type rows struct {
		corner plane.Point
		cells  plane.Square
	}
	f := must(NewFinder(rule.Life))
	ashes := make([][]rows, 200)
	for i := range ashes {
		f.Clear()
		f.AddCells(after(life, soup(i), 3000))
		for _, q := range f.squares {
			ashes[i] = append(ashes[i], rows{q.corner, q.cells})
		}
		if slices.ContainsFunc(f.Objects(0), func(o Object) bool { return o.Kind == Unsettled }) {
			ashes[i] = nil
		}
	}
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		f.Clear()
		for j := range ashes[i%len(ashes)] {
			r := &ashes[i%len(ashes)][j]
			f.AddRows(r.corner.X, r.corner.Y, r.cells[:])
		}
		f.Objects(UsualEffort)
	}
}

// A glider is sent down every lane near a block, a pulsar and another glider.
func TestGlidersThatPassAndGlidersThatHit(t *testing.T) {
	f, glider := must(NewFinder(rule.Life)), drawn("bo$2bo$3o!")
	pulsar := must(apgcode.Decode("xp3_co9nas0san9oczgoldlo0oldlogz1047210127401"))
	for _, target := range []Shape{drawn("2o$2o!"), pulsar, turned(glider, 3, plane.Point{})} {
		outcomes := map[bool]int{}
		for lane := int64(-24); lane <= 24; lane++ {
			parts := []Shape{target, glider.moved(plane.Point{X: lane - 30, Y: -30})}
			f.Clear()
			f.AddCells(slices.Concat(parts...))
			got, want := life.Apart(f.Objects(0)), life.independent(parts, 240)
			if outcomes[want]++; got != want {
				t.Errorf("%v, lane %d: apart is %v", target, lane, got)
			}
			cells := ShapeOf(slices.Concat(parts...))
			f.Clear()
			if f.AddCells(cells.moved(plane.Point{X: 1<<56 + 5, Y: -1<<56 + 3})); life.Apart(f.Objects(0)) != want {
				t.Errorf("%v, lane %d: far from the origin, apart is %v", target, lane, !want)
			}
			census := counted(t, f, cells, UsualEffort)
			for generation := 1; want && generation < 200; generation++ { // however closely it passes
				if cells = life.Step(nil, cells); !maps.Equal(counted(t, f, cells, UsualEffort), census) {
					t.Fatalf("%v, lane %d, generation %d: %v", target, lane, generation, counted(t, f, cells, UsualEffort))
				}
			}
		}
		if len(outcomes) != 2 {
			t.Errorf("%v: only %v", target, outcomes)
		}
	}
}

// These are the objects of the first 200,000 soups of a search by apgsearch 5.43, as
// published in LuveelVoom/APGsmooshed, and a few more: those with names, and two
// pentadecathlons that hassle blocks.
func TestPublishedCodesDecodeAndEncodeBack(t *testing.T) {
	f := must(NewFinder(rule.Life))
	for code := range strings.FieldsSeq(string(must(os.ReadFile("testdata/codes.txt")))) {
		for phase, cells := range life.Phases(must(apgcode.Decode(code)), 15) {
			if got := counted(t, f, cells, UsualEffort); !maps.Equal(got, map[string]int{code: 1}) {
				t.Errorf("%s is %v at generation %d", code, got, phase)
			}
		}
	}
}
