package ash

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lifebatch/lifebatch/internal/grid/apgcode"
	"github.com/lifebatch/lifebatch/internal/grid/object"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/grid/rule"
	"github.com/lifebatch/lifebatch/internal/kernel"
	"github.com/lifebatch/lifebatch/internal/reference/planetest"
	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
)

// A listFeed gives some patterns, and keeps their results.
type listFeed struct {
	soups   []object.Shape
	next    int
	results []Result
}

func (f *listFeed) Next() (int64, []plane.Point, bool) {
	if f.next == len(f.soups) {
		return 0, nil, false
	}
	f.next++
	return int64(f.next - 1), f.soups[f.next-1], true
}

func (f *listFeed) Done(result Result) error {
	result.Codes = slices.Sorted(slices.Values(result.Codes))
	f.results[result.Soup] = result
	return nil
}

func runnerOf(t *testing.T, kernelName string, r rule.Rule) *Runner {
	runner := tiletest.Must(New(tiletest.Must(kernel.Choose(kernelName)), r))
	t.Cleanup(runner.Close)
	return runner
}

func resultsOf(t *testing.T, r *Runner, soups ...object.Shape) []Result {
	feed := &listFeed{soups: soups, results: make([]Result, len(soups))}
	if err := r.Run(t.Context(), feed); err != nil {
		t.Fatal(err)
	}
	return feed.results
}

func soupsOf(symmetry string, count int) (soups []object.Shape) {
	for i := range count {
		soups = append(soups, tiletest.Must(apgcode.ParseSymmetry(symmetry)).Soup(nil, fmt.Append(nil, "test", i)))
	}
	return soups
}

func cellsOf(p plane.Plane) (cells object.Shape) {
	for run := range p.Runs(plane.Everywhere()) {
		for i := range run.Length {
			cells = append(cells, plane.Point{X: run.X + i, Y: run.Y})
		}
	}
	return cells
}

// stepByLists is for runs that would take the naive stepper too long. It too shares no code with the kernels.
func stepByLists(r rule.Rule, cells object.Shape, generations int64) object.Shape {
	stepper := object.NewStepper(r.Table())
	var buffers [2]object.Shape
	for i := range generations {
		cells = stepper.Step(buffers[i%2], cells)
		buffers[i%2] = cells
	}
	return cells
}

func stepNaively(r rule.Rule, cells object.Shape, generations int64) object.Shape {
	builder := plane.NewBuilder(0)
	for _, c := range cells {
		builder.Set(c.X, c.Y, true)
	}
	p := tiletest.Must(builder.Plane())
	for p.Rule = r; p.Generation < generations; {
		p, _ = planetest.Step(p, min(generations-p.Generation, 16))
	}
	return cellsOf(p)
}

// checkSettled compares a result with the cells that a reference gives, then and much later.
func checkSettled(t *testing.T, r *Runner, soup object.Shape, result Result, step func(rule.Rule, object.Shape, int64) object.Shape) {
	t.Helper()
	replayed := tiletest.Must(Replayer{r}.Replay(soup, result.By))
	cells := step(r.rule, soup, replayed.Generation)
	if _, same := cellsOf(replayed).MoveFrom(cells); !same || replayed.Generation != result.By {
		t.Fatalf("soup %d has the wrong cells at generation %d", result.Soup, replayed.Generation)
	}
	r.finder.Clear()
	r.finder.AddCells(stepByLists(r.rule, cells, 301))
	var codes []string
	for _, o := range r.finder.Objects(object.UsualEffort) {
		codes = append(codes, o.Kind.Code)
	}
	if slices.Sort(codes); !slices.Equal(codes, result.Codes) {
		t.Fatalf("soup %d leaves %v, not %v", result.Soup, codes, result.Codes)
	}
}

func TestSoupsEndAsTheReferencesSay(t *testing.T) {
	if testing.Short() {
		t.Skip("the references are slow")
	}
	const longestNaive = 320
	var naive, lists int
	for _, c := range [][2]string{
		{"C1", "Life"}, {"C1", "B3/S23-q"}, {"8x32", "Life"}, {"1x256", "Life"}, {"C2_2", "Life"}, {"D2_x", "Life"}, {"D8_1", "Life"},
		{"C1", "DayAndNight"}, {"C4_4", "DayAndNight"}, {"C1", "tlife"}, {"D2_+1", "B36/S125"}, {"C1", "JustFriends"}, {"D4_+2", "B3/S13"},
	} {
		t.Run(c[0]+" "+c[1], func(t *testing.T) {
			r, soups := runnerOf(t, "", tiletest.Must(rule.Parse(c[1]))), soupsOf(c[0], 36)
			for i, result := range resultsOf(t, r, soups...) {
				if result.Outcome == Settled && result.By <= longestNaive {
					checkSettled(t, r, soups[i], result, stepNaively)
					naive++
				} else if result.Outcome == Settled {
					checkSettled(t, r, soups[i], result, stepByLists)
					lists++
				}
			}
		})
	}
	if naive < 300 || lists < 80 {
		t.Errorf("only %d and %d soups settled", naive, lists)
	}
}

// Spaceships that start far apart are lifted, and many must then be put back.
func TestSpaceshipsHitWhatIsInTheirWay(t *testing.T) {
	random, r := rand.New(rand.NewPCG(1, 2)), runnerOf(t, "", rule.Life)
	parts := []string{planetest.Glider, planetest.Glider, ".o..o/o/o...o/oooo", "oo/oo", "ooo", "..o....o/oo.oooo.oo/..o....o"}
	var soups []object.Shape
	for len(soups) < 300 && (len(soups) < 30 || !testing.Short()) {
		var cells object.Shape
		for range 2 + random.IntN(5) {
			at, flipX, flipY := plane.Point{X: random.Int64N(70), Y: random.Int64N(70)}, 1-2*random.Int64N(2), 1-2*random.Int64N(2)
			for _, c := range cellsOf(planetest.Drawn(parts[random.IntN(len(parts))], plane.Point{})) {
				cells = append(cells, plane.Point{X: at.X + flipX*c.X, Y: at.Y + flipY*c.Y})
			}
		}
		soups = append(soups, object.ShapeOf(cells))
	}
	for i, result := range resultsOf(t, r, soups...) {
		if result.Outcome != Settled {
			t.Fatalf("%v did not settle", soups[i])
		}
		checkSettled(t, r, soups[i], result, stepByLists)
	}
}

func TestResultsDependOnNeitherKernelNorCompany(t *testing.T) {
	soups := soupsOf("C1", 60)
	want := resultsOf(t, runnerOf(t, "", rule.Life), soups...)
	for _, name := range kernel.Names() {
		r := runnerOf(t, name, rule.Life)
		for i, soup := range slices.Backward(soups) {
			if got := resultsOf(t, r, soup)[0]; got.By != want[i].By || !slices.Equal(got.Codes, want[i].Codes) {
				t.Fatalf("%s gives %v, not %v", name, got, want[i])
			}
		}
	}
}

func TestEndlessPatternsAreGivenUp(t *testing.T) {
	results := resultsOf(t, runnerOf(t, "", rule.Life), cellsOf(planetest.Drawn(planetest.Gun, plane.Point{})), nil)
	if results[0].Outcome != Unfinished || results[1].Outcome != Settled || len(results[1].Codes) > 0 {
		t.Errorf("a gun and nothing gave %v", results)
	}
	r := runnerOf(t, "", tiletest.Must(rule.Parse("B1/S012345678")))
	if result := resultsOf(t, r, soupsOf("C1", 1)...)[0]; result.Outcome != Exploded {
		t.Errorf("an explosion gave %v", result)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := r.Run(ctx, &listFeed{soups: soupsOf("C1", 1)}); !errors.Is(err, context.Canceled) {
		t.Errorf("after its context ended, Run gave %v", err)
	}
}
