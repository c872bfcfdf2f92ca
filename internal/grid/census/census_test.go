package census_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/base/memory"
	"github.com/lifebatch/lifebatch/internal/grid/apgcode"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/census"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/reference/naive"
	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
	"github.com/lifebatch/lifebatch/tile"
	"github.com/lifebatch/lifebatch/worker"
)

type counts = map[string]int64

func take(t *testing.T, torus *tile.Torus, options census.Options) *census.Census {
	t.Helper()
	grid := (*cells.Grid)(torus)
	options.Hasty = true
	c := tiletest.Must(tiletest.Must(census.New(grid.Rule(), options)).Grid(t.Context(), grid))
	if population := c.Population(); population != torus.Population() {
		t.Fatalf("%s: the rows have %d cells of %d", torus.Edges(), population, torus.Population())
	}
	return c
}

func countsOf(c *census.Census) counts {
	all := counts{}
	for _, row := range c.Rows() {
		all[row.Code] = row.Count
	}
	return all
}

func counted(t *testing.T, torus *tile.Torus) counts {
	t.Helper()
	return countsOf(take(t, torus, census.Options{}))
}

func step(torus *tile.Torus, generations int) *tile.Torus {
	board := naive.From(torus)
	board.Step(generations)
	board.CopyTo(torus)
	return torus
}

func with(width, height int, edges, code string, x, y int) *tile.Torus {
	torus := tiletest.WithEdges(tiletest.Must(tile.New(width, height)), edges)
	for _, c := range tiletest.Must(apgcode.Decode(code)) {
		torus.Set(x+int(c.X), y+int(c.Y), true)
	}
	return torus
}

// moved turns and shifts a plain torus.
func moved(torus *tile.Torus, turn apgcode.Turn, dx, dy int) *tile.Torus {
	size := turn.Apply(plane.Point{X: int64(torus.Width()), Y: int64(torus.Height())})
	to := tiletest.Must(tile.New(int(max(size.X, -size.X)), int(max(size.Y, -size.Y))))
	to.SetRule(torus.Rule())
	for y := range torus.Height() {
		for x := range torus.Width() {
			if torus.Alive(x, y) {
				c := turn.Apply(plane.Point{X: int64(x), Y: int64(y)})
				to.Set(int(c.X)+dx, int(c.Y)+dy, true)
			}
		}
	}
	return to
}

func TestShiftsTurnsAndWorkersChangeNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for i, c := range []struct {
		rule                       string
		width, height, generations int
		density                    float64
	}{
		{"Life", 1100, 70, 0, 0.5}, {"Life", 1030, 130, 0, 0.09}, {"Life", 1100, 90, 8, 0.5}, {"Life", 1050, 60, 150, 0.5},
		{"Life", 7, 5, 3, 0.4}, {"Life", 1, 300, 0, 0.1}, {"Life", 30, 30, 500, 0.4},
		{"B2n3/S23-q", 90, 80, 200, 0.4}, {"B3678/S34678", 100, 100, 200, 0.4}, {"B3/S12345", 1100, 40, 60, 0.3}, {"B2-a/S12", 80, 80, 80, 0.1},
	} {
		torus := tiletest.Soup(c.width, c.height, c.density, uint64(i))
		torus.SetRule(tiletest.Must(tile.ParseRule(c.rule)))
		want := counted(t, step(torus, c.generations))
		for workers := 1; workers <= 3; workers++ {
			other := moved(torus, apgcode.Turn(random.IntN(apgcode.Turns)), random.IntN(2000), random.IntN(2000))
			if got := countsOf(take(t, other, census.Options{Workers: workers})); !maps.Equal(got, want) {
				t.Errorf("%+v: %v, but before it was moved %v", c, got, want)
			}
		}
	}
}

func TestAshKeepsItsCensusOnAnyEdges(t *testing.T) {
	random, settled := rand.New(rand.NewPCG(5, 6)), 0
	for seed := range uint64(40) {
		width, height := 30+random.IntN(20), 40
		torus := tiletest.WithEdges(tiletest.Soup(width, height, 0.4, seed), tiletest.RandomEdges(random, width, height))
		counted(t, step(torus, 20))
		if digest := step(torus, 1500).Digest(); step(torus, 6).Digest() != digest {
			continue
		}
		settled++
		want := counted(t, torus)
		if got := counted(t, step(torus, 1)); !maps.Equal(got, want) || want["unsettled"] > 0 {
			t.Errorf("%s, seed %d: %v, and then %v", torus.Edges(), seed, want, got)
		}
	}
	if settled < 20 {
		t.Errorf("only %d soups settled", settled)
	}
}

func TestAShipCountsOnceAsItCrossesAnyJoin(t *testing.T) {
	for _, edges := range []string{"T40,40", "T40+7,40", "K40*,40", "K40,40*+1", "C40,40", "S40"} {
		torus := with(40, 40, edges, "xq4_27dee6", 20, 17)
		for generation := range 120 {
			if got := counted(t, step(torus, 1)); !maps.Equal(got, counts{"xq4_27dee6": 1}) {
				t.Fatalf("%s, generation %d: %v", edges, generation+1, got)
			}
		}
	}
}

func TestAShuttleCountsOnceAcrossTilesAndEdges(t *testing.T) {
	const shuttle = "xp30_w33z8kqrqk8zzzx33"
	for _, corner := range [][2]int{{-3, -10}, {1020, 1015}} {
		torus := with(1060, 1060, "wrap", shuttle, corner[0], corner[1])
		small := with(60, 60, "wrap", shuttle, 0, 0)
		for generation := range 30 {
			for i := range 60 * 60 {
				torus.Set(corner[0]+i%60-15, corner[1]+i/60-15, small.Alive(i%60-15, i/60-15))
			}
			if got := counted(t, torus); !maps.Equal(got, counts{shuttle: 1}) {
				t.Fatalf("%v, generation %d: %v", corner, generation, got)
			}
			step(small, 1)
		}
	}
}

func TestAGliderBetweenReflectorsIsPartOfAnOscillator(t *testing.T) {
	torus := tiletest.Must(tile.New(100, 100))
	for y, row := range []string{
		"..o....o...........................",
		"oo.oooo.oo.........................",
		"..o....o...........................",
		"................o..................",
		".................oo........o....o..",
		"................oo.......oo.oooo.oo",
		"...........................o....o..",
	} {
		for x, cell := range row {
			torus.Set(x, y, cell == 'o')
		}
	}
	want := tiletest.Must(torus.Census(t.Context()))
	if len(want.Objects) != 1 || !strings.HasPrefix(want.Objects[0].Apgcode, "xp60_") {
		t.Fatal(want)
	}
	for generation := range 60 {
		if got := tiletest.Must(step(torus, 1).Census(t.Context())); !reflect.DeepEqual(got, want) {
			t.Errorf("generation %d: %v", generation+1, got)
		}
	}
}

func TestWhatDependsOnAnEdgeGetsNoCode(t *testing.T) {
	for _, c := range []struct {
		edges, drawing string
		x, y           int
		want           string
	}{
		{"dead", "xs4_33", 0, 0, "xs4_33"},
		{"dead", "xp2_111", 5, 1, "xp2_7"},
		{"dead", "xp2_111", 5, 0, "unsettled"},       // a blinker with no room to turn
		{"dead", "xs6_3113", 5, 0, "edge_dependent"}, // a table, which on the plane needs another
		{"wrap", "xs6_3113", 5, 0, "unsettled"},      // as it does here
		{"wrap", "xs10_1111111111", 0, 3, "unsettled"},
		{"wrap", "xs2_3", 0, 0, "unsettled"},
		{"S10", "xs1_1", 0, 0, "edge_dependent"}, // at the pole it is its own three neighbours
	} {
		if got := counted(t, with(10, 10, c.edges, c.drawing, c.x, c.y)); !maps.Equal(got, counts{c.want: 1}) {
			t.Errorf("%+v: %v", c, got)
		}
	}
}

// On a torus 3 high, a column of 3 cells meets itself.
func TestEachClusterOfAThinTorusIsCountedAndFoundOnce(t *testing.T) {
	const columns, spacing = 300, 11 // so that some lie beside the side of a tile
	torus := tiletest.Must(tile.New(columns*spacing, 3))
	var want []census.Region
	for x := 0; x < torus.Width(); x += spacing {
		for y := range 3 {
			torus.Set(x, y, true)
		}
		want = append(want, census.Region{X: int64(x), Width: 1, Height: 3})
	}
	c := take(t, torus, census.Options{Find: "unsettled"})
	slices.SortFunc(c.Found, func(a, b census.Region) int { return int(a.X - b.X) })
	if !maps.Equal(countsOf(c), counts{"unsettled": columns}) || !slices.Equal(c.Found, want) {
		t.Errorf("%v, at %v", countsOf(c), c.Found)
	}
}

func TestClustersTooLargeToList(t *testing.T) {
	stripes := tiletest.Must(tile.New(2100, 40))
	for i := range 2100 * 20 {
		stripes.Set(i%2100, i/2100*2, true)
	}
	if got := counted(t, stripes); !maps.Equal(got, counts{"ov_s42000": 1}) {
		t.Errorf("stripes: %v", got)
	}
	// Two bands of soup, each through three tiles.
	bands := tiletest.Soup(2100, 100, 0.7, 1)
	for i := range 2100 * 20 {
		bands.Set(i%2100, i/2100%10+i/21000*50, false)
	}
	if got := counted(t, bands); !maps.Equal(got, counts{"unsettled": 2}) {
		t.Errorf("bands: %v", got)
	}
}

func TestAFieldOfObjectsIsCountedOneByOne(t *testing.T) {
	field := func(width, height int, edges, code string, pitchX, pitchY int) *tile.Torus {
		torus := tiletest.WithEdges(tiletest.Must(tile.New(width, height)), edges)
		for _, c := range tiletest.Must(apgcode.Decode(code)) {
			for y := 0; y < height; y += pitchY {
				for x := 0; x < width; x += pitchX {
					torus.Set(x+int(c.X), y+int(c.Y), true)
				}
			}
		}
		return torus
	}
	// Tables that face each other in pairs need each other, so the cluster stays whole.
	withTables := with(29, 9, "wrap", "xs12_raar", 0, 0)
	for x := 5; x < 29; x += 3 {
		for _, c := range tiletest.Must(apgcode.Decode("xs8_rr")) {
			withTables.Set(x+int(c.X), int(c.Y), true)
		}
	}
	for name, c := range map[string]struct {
		torus *tile.Torus
		want  counts
	}{
		"one block": {field(3, 3, "wrap", "xs4_33", 3, 3), counts{"xs4_33": 1}},
		"blocks":    {field(1050, 30, "wrap", "xs4_33", 3, 3), counts{"xs4_33": 3500}},
		"dead":      {field(1050, 60, "dead", "xs4_33", 3, 3), counts{"xs4_33": 7000}},
		"blinkers":  {field(1040, 20, "wrap", "xp2_7", 4, 4), counts{"xp2_7": 1300}},
		"tables":    {withTables, counts{"edge_dependent": 1}},
	} {
		for shift := range 4 {
			if name != "dead" {
				c.torus = moved(c.torus, apgcode.Turn(shift), shift, 1)
			}
			got := take(t, c.torus, census.Options{Find: "xs4_33"})
			if !maps.Equal(countsOf(got), c.want) || len(got.Found) != int(min(c.want["xs4_33"], census.MostFound)) {
				t.Errorf("%s: %v, with %d found", name, countsOf(got), len(got.Found))
			}
		}
	}
}

func TestThePlaneAgreesWithALargeGridAndSaysWhere(t *testing.T) {
	torus := tiletest.Must(tile.New(200, 200))
	for _, c := range tiletest.Must(apgcode.ParseSymmetry("D8_1")).Soup(nil, []byte("census")) {
		torus.Set(100+int(c.X), 100+int(c.Y), true)
	}
	grid := (*cells.Grid)(step(torus, 150))
	want := take(t, torus, census.Options{Find: "xs4_33"})
	for _, corner := range []plane.Point{{X: -100, Y: -100}, {X: 1 << 59, Y: -1<<40 - 90}} {
		b := plane.NewBuilder(0)
		b.AddGrid(corner, grid)
		p := tiletest.Must(b.Plane())
		got := tiletest.Must(tiletest.Must(census.New(p.Rule, census.Options{Find: "xs4_33", Hasty: true})).Plane(t.Context(), p))
		if !maps.Equal(countsOf(got), countsOf(want)) || len(got.Found) != int(countsOf(want)["xs4_33"]) || len(got.Found) == 0 {
			t.Fatalf("got %+v, want %+v", got, want)
		}
		for _, r := range got.Found {
			onGrid := census.Region{X: r.X - corner.X, Y: r.Y - corner.Y, Width: 2, Height: 2}
			if !p.Alive(r.X, r.Y) || !p.Alive(r.X+1, r.Y+1) || !slices.Contains(want.Found, onGrid) {
				t.Errorf("there is no block at %v", r)
			}
		}
	}
}

func TestTooManyTilesForTheMemoryAreRefused(t *testing.T) {
	builder := plane.NewBuilder(0)
	for i := range int64(2000) {
		builder.Set(i<<10, 0, true)
	}
	spread, thin := tiletest.Must(builder.Plane()), (*cells.Grid)(tiletest.Must(tile.New(2000<<10, 1)))
	taker := tiletest.Must(census.New(thin.Rule(), census.Options{}))
	memory.ShareAmong(int(memory.Limit() / (1 << 20)))
	defer memory.ShareAmong(1)
	_, onPlane := taker.Plane(t.Context(), spread)
	_, onGrid := taker.Grid(t.Context(), thin)
	if !errors.Is(onPlane, exit.ErrInput) || !errors.Is(onGrid, exit.ErrInput) {
		t.Errorf("the plane gives %v, and the grid %v", onPlane, onGrid)
	}
}

func TestACensusCanBeStopped(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := tiletest.Soup(64, 64, 0.5, 1).Census(ctx); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func Example() {
	c, _ := with(8, 8, "wrap", "xs4_33", 7, 7).Census(context.Background())
	fmt.Printf("%+v\n", c)
	// Output: {Objects:[{Apgcode:xs4_33 Name:block Count:1}] Unsettled:0 EdgeDependent:0}
}

func BenchmarkSoup(b *testing.B) {
	for _, generation := range []int64{0, 10, 100, 1000, 1e6} {
		torus := tiletest.Soup(2048, 2048, 0.5, 1)
		if err := worker.Run(b.Context(), torus, generation, worker.Options{}); err != nil {
			b.Fatal(err)
		}
		b.Run(fmt.Sprint(generation), func(b *testing.B) {
			grid := (*cells.Grid)(torus)
			taker := tiletest.Must(census.New(grid.Rule(), census.Options{Workers: 1, Hasty: true}))
			for b.Loop() {
				tiletest.Must(taker.Grid(b.Context(), grid))
			}
		})
	}
}
