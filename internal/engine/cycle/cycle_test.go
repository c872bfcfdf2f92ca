package cycle

import (
	"context"
	"errors"
	"testing"

	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/edge"
	"github.com/lifebatch/lifebatch/internal/reference/naive"
	"github.com/lifebatch/lifebatch/tile"
)

// A spaceship of period 4, whose population is 9 and 12 by turns.
var lightweight = []string{".o..o", "o", "o...o", "oooo"}

func gridWith(width, height, left, top int, rows []string) *cells.Grid {
	grid, _ := cells.NewWhole(width, height)
	for y, row := range rows {
		for x, cell := range row {
			grid.Set(left+x, top+y, cell == 'o')
		}
	}
	return grid
}

func newRunner(t *testing.T, grid *cells.Grid, options Options) *Runner {
	r, err := New(grid, options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.Close)
	return r
}

// tripling is a recorder of generations 1, 4, 13 and so on. It calls a function
// whenever it is asked.
type tripling struct {
	records [][2]int64
	asked   func()
}

func (c *tripling) Next(after int64) int64 {
	c.asked()
	for g := int64(1); g < 1e18; g = 3*g + 1 {
		if g > after {
			return g
		}
	}
	return -1
}

func (c *tripling) Record(generation, population int64) error {
	c.records = append(c.records, [2]int64{generation, population})
	return nil
}

// A period that is too long to table must still be stepped only once, however
// many populations are wanted, and however often the run is paused.
func TestRecorderThroughJumpsOverALongPeriod(t *testing.T) {
	defer func(usual int64) { mostTabled = usual }(mostTabled)
	for _, mostTabled = range []int64{1 << 21, 100, 14} {
		grid := gridWith(1001, 20, 5, 5, lightweight)
		const period = 4 * 1001
		var populations [4]int64
		for board, phase := naive.From((*tile.Torus)(grid)), 0; phase < 4; phase++ {
			populations[phase] = board.Population()
			board.Step(1)
		}
		var pause func()
		questions := 0
		recorder := &tripling{asked: func() {
			if questions++; questions%7 == 0 {
				pause()
			}
		}}
		r := newRunner(t, grid, Options{Recorder: recorder})
		for grid.Generation() < 1e18 {
			var ctx context.Context
			ctx, pause = context.WithCancel(t.Context())
			if err := r.Run(ctx, 1e18); err != nil && !errors.Is(err, context.Canceled) || questions > 10*period {
				t.Fatalf("table of %d: got %v at generation %d, after %d questions", mostTabled, err, grid.Generation(), questions)
			}
			pause()
		}
		if len(recorder.records) != 38 {
			t.Errorf("table of %d: %d populations", mostTabled, len(recorder.records))
		}
		for i, g := 0, int64(1); i < len(recorder.records); i, g = i+1, 3*g+1 {
			if want := [2]int64{g, populations[g%4]}; recorder.records[i] != want {
				t.Errorf("table of %d: got %v, want %v", mostTabled, recorder.records[i], want)
			}
		}
	}
}

func TestSampleRulesOutOnlyWhatHasNotRepeated(t *testing.T) {
	soup, _ := cells.NewWhole(1300, 1100)
	soup.FillSoup(0.5, 1)
	for name, c := range map[string]struct {
		grid     *cells.Grid
		limit    int64
		ruledOut bool
		period   int64
	}{
		"a soup":                     {soup, 150, true, 0},
		"a ship that is elsewhere":   {gridWith(1300, 1100, 5, 5, lightweight), 150, false, 0},
		"a ship that has come round": {gridWith(70, 1100, 5, 550, lightweight), 140, false, 140},
		"a ship that nearly has":     {gridWith(70, 1100, 5, 550, lightweight), 139, false, 0},
	} {
		r := newRunner(t, c.grid, Options{UntilStable: true})
		err := r.Run(t.Context(), c.limit)
		if got := r.detector.rulesOutRepeat(t.Context()); err != nil || got != c.ruledOut {
			t.Errorf("%s: got %v, and ruled out: %v", name, err, got)
		}
		if verdict, err := r.Settle(t.Context()); err != nil || verdict != (Verdict{Searched: true, Period: c.period}) {
			t.Errorf("%s: got %+v and %v", name, verdict, err)
		}
	}
}

// The sample of a narrow grid reaches its sides, and must not take them for a torus's.
func TestSampleKnowsTheEdges(t *testing.T) {
	for _, suffix := range []string{"P70,1100", "K70*,1100", "K70,1100*", "T70,1100+9"} {
		grid, _ := cells.NewWhole(70, 1100)
		grid.FillSoup(0.5, 1)
		topology, _, _, _ := edge.Parse(suffix)
		if err := grid.SetTopology(topology); err != nil {
			t.Fatal(err)
		}
		const generations = 50
		whole := sampleOf(grid)
		part, inPart := whole.surroundings(grid, generations)
		if (part != nil) != topology.StraightSides() {
			t.Fatalf("%s: copied: %v", suffix, part != nil)
		} else if part == nil {
			continue
		}
		for _, each := range []*cells.Grid{grid, part} {
			if err := newRunner(t, each, Options{}).Run(t.Context(), generations); err != nil {
				t.Fatal(err)
			}
		}
		if inPart.hash(part) != whole.hash(grid) {
			t.Errorf("%s: the sample has another future by itself", suffix)
		}
	}
}
