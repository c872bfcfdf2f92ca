package job

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/lifebatch/lifebatch/internal/base/units"
	"github.com/lifebatch/lifebatch/internal/batch/stats"
	"github.com/lifebatch/lifebatch/internal/grid/chance"
	"github.com/lifebatch/lifebatch/internal/reference/naive"
	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
	"github.com/lifebatch/lifebatch/tile"
)

func withChanges(request Request) Request {
	request.Columns = new(stats.Columns("births,deaths"))
	return request
}

func withChance(request Request) Request {
	request.Start.Source.Chance = chance.Request{Rate: new(0.9), Noise: new(1e-3)}
	return request
}

// naiveChanges returns the population, births and deaths of every generation up to one.
func naiveChanges(torus *tile.Torus, to int) []string {
	board, changes := naive.From(torus), []string{fmt.Sprint(torus.Population(), ",0,0")}
	for range to {
		before, births, deaths := torus.Clone(), 0, 0
		board.Step(1)
		board.CopyTo(torus)
		for i := range torus.Width() * torus.Height() {
			if x, y := i%torus.Width(), i/torus.Width(); torus.Alive(x, y) && !before.Alive(x, y) {
				births++
			} else if !torus.Alive(x, y) && before.Alive(x, y) {
				deaths++
			}
		}
		changes = append(changes, fmt.Sprintf("%d,%d,%d", torus.Population(), births, deaths))
	}
	return changes
}

// expectChanges checks a file's rows, and returns the last one's generation.
func expectChanges(t *testing.T, csv string, rows int, want func(generation int64) string) (last int64) {
	t.Helper()
	lines := strings.Fields(csv)
	if lines[0] != "generation,population,density,births,deaths" || rows > 0 && len(lines) != rows+1 {
		t.Fatalf("want %d rows, got\n%s", rows, csv)
	}
	for _, line := range lines[1:] {
		fields := strings.Split(line, ",")
		last = tiletest.Must(units.ParseCount(fields[0]))
		if got := fields[1] + "," + strings.Join(fields[3:], ","); got != want(last) {
			t.Fatalf("generation %d: population, births and deaths are %s, want %s", last, got, want(last))
		}
	}
	return last
}

func TestChangesMatchNaiveOverLegsAndRanks(t *testing.T) {
	for _, every := range []int64{1, 7} {
		torus, request, fsys := tiletest.Soup(21, 18, 0.4, 1), withChance(withChanges(soupRun(33))), newDisk()
		request.Spacing.Every = every
		want := naiveChanges(tiletest.Must(torus, torus.SetChance(0.9, 1e-3, 1)), 100)
		at := func(generation int64) string { return want[generation] }
		runRanks(t, t.Context(), 3, fsys, request).mustEnd(t, 0, "")
		run(fsys, resume(70)).mustEnd(t, 0, "")

		// A stop also ends with a row.
		ctx, stop := context.WithCancel(t.Context())
		counting(fsys, func(_ int, _, path string) error {
			if strings.Contains(path, "0080.life") {
				stop()
			}
			return nil
		})
		stopped := runRanks(t, ctx, 2, fsys, resume(100)).mustEnd(t, 75, "")
		if last := expectChanges(t, fsys.Files()[statsPath], 0, at); last != stopped.Generation {
			t.Errorf("the last row is of generation %d, not %d", last, stopped.Generation)
		}
		stop()
		for range 2 { // the second has nothing to do
			if got := run(fsys, resume(100)).mustEnd(t, 0, ""); got.Digest != torus.Digest() {
				t.Errorf("the cells differ from naive's")
			}
			expectChanges(t, fsys.Files()[statsPath], int((100+every-1)/every+1), at)
		}
	}
}

// A glider and a blinker that never meet have the same changes every four generations.
func TestChangesAreExactThroughJumpsAndHashlife(t *testing.T) {
	const rle, side, far = "bo10b3o$2bo$3o!", 32, 1e15 + 3
	torus := tiletest.Glider(side, side, 0, 0)
	for x := 12; x < 15; x++ {
		torus.Set(x, 0, true)
	}
	want := naiveChanges(torus, 4)
	for _, c := range []struct {
		side     int
		hashlife bool
	}{{side, false}, {1024, false}, {side, true}, {0, false}, {0, true}} {
		request, fsys := withChanges(patternRun(t, rle, c.side, c.side)), newDisk()
		request.UntilStable, request.To, request.Out, request.SnapshotEvery = nil, new(int64(far)), "", 0
		request.Spacing, request.Dense, request.Engine.Hashlife = stats.Spacing{PerDecade: 2}, new(false), c.hashlife
		run(fsys, request).mustEnd(t, 0, "")
		expectChanges(t, fsys.Files()[statsPath], 33, func(generation int64) string { return want[min(generation, (generation+3)%4+1)] })
	}
}
