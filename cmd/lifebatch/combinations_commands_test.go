package main

import (
	"fmt"
	"image/color"
	"image/png"
	"slices"
	"strings"

	"github.com/lifebatch/lifebatch/internal/reference/naive"
	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
	"github.com/lifebatch/lifebatch/tile"
)

// Each of these methods gives a trial's features to one command, and checks all that it reports.

var jsonArgs = []string{"--json"}

func (t *trial) run() {
	if t.conflicts != nil && t.has(withCensus) { // it is the census afterwards that is refused
		t.census()
		return
	}
	t.nextModel(trialSteps)
	firstLeg := t.limit()
	if t.has(withDir) {
		firstLeg = []string{"--steps", fmt.Sprint(trialSteps / 2), "--dir", t.path("run")}
	}
	if !t.do("run", t.soupOrInput(), t.jobArgs(), firstLeg, jsonArgs) {
		return
	}
	if t.has(withDir) {
		t.do("resume", []string{t.path("run")}, t.limit(), jsonArgs)
	}
	type summary struct {
		Generation, Population int64
		Period                 int
		Digest                 string
	}
	expect(t, "the summary", reportOf[summary](t), summary{t.result().Generation(), t.result().Population(), t.period, t.result().Digest()})
	advice := t.advice()
	t.expectOutput(t.state())
	if t.has(withFrames) {
		t.expectFrames()
	}
	if t.has(withStats) {
		t.expectStats()
	}
	if t.has(withCensus) {
		t.doAlone("census", []string{t.path("out"), "-o", t.path("census.csv")}, advice)
		t.expectCensus(t.result())
	}
}

func (t *trial) expectFrames() {
	var want strings.Builder
	for _, grid := range t.history[:t.end+1] {
		want.WriteString(strings.NewReplacer("*", "\x01", " ", "\x00", "\n", "").Replace(drawingOf(grid)))
	}
	header, cells, _ := strings.Cut(t.read("frames.npy"), "\n")
	shape := fmt.Sprintf("(%d, %d, %d)", t.end+1, t.result().Height(), t.result().Width())
	expect(t, "whether "+header+" has "+shape, strings.Contains(header, shape), true)
	expect(t, "the frames", []byte(cells), []byte(want.String()))
}

func (t *trial) expectStats() {
	var want []string
	for i, grid := range t.history[:t.end+1] {
		births, deaths := t.change(i)
		want = append(want, fmt.Sprintf("%d,%d,%d,%d", grid.Generation(), grid.Population(), births, deaths))
	}
	expect(t, "the statistics", t.columns("stats.csv", "generation", "population", "births", "deaths"), want)
}

// expectCensus compares a CSV with the objects in the naive stepper's grids.
func (t *trial) expectCensus(grids ...*tile.Torus) {
	counts := map[string]int64{}
	for _, grid := range grids {
		taken := tiletest.Must(grid.Census(t.Context()))
		for _, object := range append(taken.Objects, tile.ObjectCount{Apgcode: "unsettled", Count: taken.Unsettled}, tile.ObjectCount{Apgcode: "edge_dependent", Count: taken.EdgeDependent}) {
			counts[object.Apgcode] += object.Count
		}
	}
	var want []string
	for code, count := range counts {
		if count > 0 {
			want = append(want, fmt.Sprintf("%s,%d", code, count))
		}
	}
	sorted := func(rows []string) []string { return slices.Sorted(slices.Values(rows)) }
	expect(t, "the census", sorted(t.columns("census.csv", "apgcode", "count")), sorted(want))
}

func (t *trial) sweep() {
	t.nextModel(trialSteps)
	first := t.model
	t.nextModel(trialSteps)
	second := t.model
	if !t.do("sweep", sizeArgs, t.ruleArgs(holding{}), t.limit(),
		[]string{"--soup", fmt.Sprint(trialDensity), "--seeds", fmt.Sprintf("%d,%d", first.seed, second.seed), "-o", t.path("soups.csv")},
		t.when(withUntilStable, "--until-stable"), t.when(withStats, "--stats", t.path("stats.csv")), t.when(withCensus, "--census", t.path("census.csv"))) {
		return
	}

	var rows, means []string
	for _, m := range []model{first, second} {
		rows = append(rows, fmt.Sprintf("%d,%d,%d,%s", m.seed, m.end, m.result().Population(), strings.TrimPrefix(fmt.Sprint(m.period), "0")))
	}
	expect(t, "the rows", t.columns("soups.csv", "seed", "generation", "population", "period"), rows)
	if t.has(withStats) {
		for i := range max(first.end, second.end) + 1 {
			means = append(means, fmt.Sprint(i, ",", float64(first.history[i].Population()+second.history[i].Population())/(2*trialSide*trialSide)))
		}
		expect(t, "the statistics", t.columns("stats.csv", "generation", "density_mean"), means)
	}
	if t.has(withCensus) {
		t.expectCensus(first.result(), second.result())
	}
}

// viewArgs has render or watch show each of the model's cells as a dot.
func (t *trial) viewArgs() []string {
	args := slices.Concat(t.soupOrInput(), t.limit(), t.when(withHashlife, "--engine", "hashlife"), []string{"--scale", "1"})
	if side := t.result().Width(); t.onPlane {
		args = append(args, "--region", fmt.Sprintf("%d,%[1]d,%dx%[2]d", -side/2, side))
	}
	return args
}

func (t *trial) render() {
	t.nextModel(trialSteps)
	args := append(t.viewArgs(), "-o", t.path("out.png"))
	if !t.onPlane {
		args = append(args, "--region", fmt.Sprintf("0,0,%dx%[1]d", t.result().Width()))
	}
	if !t.do("render", args) {
		return
	}
	picture := tiletest.Must(png.Decode(strings.NewReader(t.read("out.png"))))
	isDark := func(x, y int) bool { return color.GrayModel.Convert(picture.At(x, y)).(color.Gray).Y < 128 }
	expect(t, "the picture", drawing(picture.Bounds().Dx(), picture.Bounds().Dy(), isDark), drawingOf(t.result()))
}

func (t *trial) watch() {
	t.nextModel(trialSteps)
	if !t.do("watch", t.viewArgs()) {
		return
	}
	if t.isUnbounded() && !t.onPlane { // under B0, watch chooses the torus, and shows a window on its middle
		frames := strings.Split(t.stdout, "generation")
		expect(t, "the last frame", middleOf(frames[len(frames)-1]), middleOf("\n"+drawingOf(t.result())))
		return
	}
	var want strings.Builder
	for _, grid := range t.history {
		fmt.Fprintf(&want, "generation %d  population %d\n%s", grid.Generation(), grid.Population(), drawingOf(grid))
	}
	expect(t, "the frames", t.stdout, want.String())
}

// middleOf cuts the soup's square from a caption and a drawing.
func middleOf(frame string) (middle []string) {
	rows := strings.Split(strings.TrimSuffix(frame, "\n"), "\n")[1:]
	for _, row := range rows[len(rows)/2-trialSide/2:][:trialSide] {
		middle = append(middle, row[len(row)/2-trialSide/2:][:trialSide])
	}
	return middle
}

func (t *trial) convert() {
	t.nextModel(0)
	if !t.do("convert", t.input(), []string{t.path("out"), "--format", t.outputFormat()}) {
		return
	}
	t.expectOutput(t.state())
}

func (t *trial) diff() {
	t.noEdgesFlag = true
	t.nextModel(0)
	other := t.start.Clone()
	other.Set(3, 4, !other.Alive(3, 4))
	args := append(t.input(), t.write("other", "matrix", other), "--json")
	if t.conflicts != nil {
		t.do("diff", args)
		return
	}
	t.expectExit(1, 1, "diff", args)
	expect(t, "the cells that differ", reportOf[struct{ Differing int }](t).Differing, 1)
}

func (t *trial) census() {
	t.combination = append(slices.Clip(t.combination), feature{group: withCensus})
	if t.nextModel(0); t.conflicts == nil {
		t.start = t.result()
	}
	if !t.do("census", t.input(), []string{"-o", t.path("census.csv")}) {
		return
	}
	t.expectCensus(t.result())
}

func (t *trial) identify() {
	t.noEdgesFlag = true
	t.nextModel(0)
	input := slices.DeleteFunc(t.input(), func(arg string) bool { return arg == "--plane" }) // which it always is
	if !t.do("identify", input, []string{"--to", fmt.Sprint(trialSteps), "--json"}) {
		return
	}
	report := reportOf[struct{ Generation, Population int64 }](t)
	onPlane := newModel(append(slices.Clip(t.combination), feature{group: withPlane}), t.seed, 0, trialSteps)
	expect(t, "the population", report.Population, onPlane.history[report.Generation].Population())
}

// A soup of a search lasts too long for the naive stepper, so identify is the judge.
func (t *trial) search() {
	t.noEdgesFlag = true
	if !t.do("search", t.ruleArgs(holding{}), []string{"--root", "pairs", "--soups", "1", "-o", t.path("search.csv")}) {
		return
	}
	t.doAlone("identify", []string{"apg:C1/pairs0", "--rule", t.rule(), "--json"})
	var want []string
	for _, object := range reportOf[struct{ Objects []tile.ObjectCount }](t).Objects {
		want = append(want, fmt.Sprintf("%s,%d", object.Apgcode, object.Count))
	}
	expect(t, "whether there are objects", len(want) > 0, true)
	expect(t, "the objects", t.columns("search.csv", "apgcode", "count"), want)
}

func (t *trial) bench() {
	t.nextModel(trialSteps)
	if !t.do("bench", sizeArgs, t.ruleArgs(holding{}), t.limit(), []string{"--workers", "1", "--repeats", "1", "--json"}) {
		return
	}
	grid := t.start
	mustSucceed(t.T, grid.FillSoup(0.5, 1))
	board := naive.From(grid)
	board.Step(trialSteps)
	board.CopyTo(grid)
	expect(t, "the digest", reportOf[struct{ Results []struct{ Digest string } }](t).Results[0].Digest, grid.Digest())
}
