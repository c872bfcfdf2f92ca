package identify

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/lifebatch/lifebatch/internal/base/memory"
	"github.com/lifebatch/lifebatch/internal/engine/universe"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
	"github.com/lifebatch/lifebatch/snapshot/pattern"
)

func read(text string) plane.Plane {
	p, _, err := pattern.ReadPlane(strings.NewReader(text), pattern.Options{})
	return (*plane.Editable)(tiletest.Must(p, err)).Load()
}

func summary(f Fate) string {
	text := string(f.Kind)
	if f.Period > 0 {
		text += fmt.Sprintf(" p%d", f.Period)
	}
	if f.DX != nil && (*f.DX != 0 || *f.DY != 0) {
		text += fmt.Sprintf(" (%d,%d)", *f.DX, *f.DY)
	}
	if f.Growth > 0 {
		return text + fmt.Sprintf(" +%d", f.Growth)
	}
	text += fmt.Sprintf(" at %d with %v", f.Generation, f.Population)
	for _, row := range f.Objects {
		if row.Name != "" {
			text += fmt.Sprintf(", %d %s", row.Count, row.Name)
		}
	}
	return strings.TrimSpace(text + " " + f.Apgcode)
}

const gosperGun = "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o"

func TestFates(t *testing.T) {
	for rle, want := range map[string]string{
		"b2o$2o$bo!":                    "settles at 1103 with 116, 8 block, 6 glider, 4 blinker, 4 beehive, 1 boat, 1 ship, 1 loaf",
		"3o$obo$obo!":                   "settles p2 at 173 with 55, 6 block, 5 blinker, 2 pond",
		"ob2o$3o$bo!":                   "settles at 148 with 28, 3 block, 2 glider, 1 ship",
		"6bo$2o$bo3b3o!":                "dies at 130 with 0",
		"bo$3bo$2o2b3o!":                "settles at 5206 with 633, 41 blinker, 34 block, 30 beehive, 13 glider, 8 boat, 5 loaf, 3 ship, 2 barge, 2 pond, 1 mango",
		"bo2bo$o$o3bo$4o!":              "spaceship p4 (-2,0) at 0 with 9, 1 lightweight spaceship xq4_6frc",
		"2ob2o$2ob2o!":                  "still-life p1 at 0 with 8, 2 block xs8_rr",
		"2o$2o$2b2o$2b2o!":              "oscillator p2 at 0 with 8, 1 beacon xp2_318c",
		"10o!":                          "settles p15 at 2 with 18, 1 pentadecathlon",
		"2o$o!":                         "settles p1 at 1 with 4, 1 block",
		"x = 1, y = 1\nb!":              "dies at 0 with 0",
		gosperGun + "!":                 "grows p30 +5",
		"6bo$4bob2o$4bobo$4bo$2bo$obo!": "grows p144 +16",
		// The glider reaches the block only after many looks.
		"bo$2bo$3o5000$5002b2o$5002b2o!":                         "dies at 19998 with 0",
		"x = 5, y = 5, rule = B36/S23\n2b3o$bo2bo$o3bo$o2bo$3o!": "unknown at 3000 with 768",
		"x = 3, y = 2, rule = B3/S2-i34q\n3o$bo!":                "spaceship p5 (0,1) at 0 with 4 xq5_27",
	} {
		var options Options
		if strings.HasPrefix(want, "unknown") {
			options.To = new(int64(3000))
		}
		fate := tiletest.Must(Identify(t.Context(), read(rle), options))
		if got := summary(fate); got != want || fate.Proved != (fate.SettledAt != nil) {
			t.Errorf("%q:\n got %s, proved %v\nwant %s", rle, got, fate.Proved, want)
		}
	}
}

func TestTheLimitAndTheStartAreGenerations(t *testing.T) {
	start := read("b2o$2o$bo!")
	start.Generation = 1000
	for to, want := range map[int64]Kind{1000: Unknown, 2102: Unknown, 2103: Settles} {
		if fate := tiletest.Must(Identify(t.Context(), start, Options{To: &to})); fate.Kind != want || fate.Generation != to {
			t.Errorf("to %d: %s", to, summary(fate))
		}
	}
}

func TestTheUsualLimitFollowsThePopulation(t *testing.T) {
	start := read("o!")
	for _, c := range []struct {
		cells, generation int64
		want              bool
	}{{1 << 13, 1 << 20, false}, {1 << 16, 1 << 17, false}, {1 << 16, 1 << 18, true}, {1<<20 + 1, 64, true}} {
		now := read(fmt.Sprintf("%do!", c.cells))
		if now.Generation = c.generation; hasHadEnough(start, now) != c.want {
			t.Errorf("%+v", c)
		}
	}
}

// Under this rule every pattern replicates, and is smallest at just the generations that are looked at.
func TestTooManyCellsAreSeenBetweenLooks(t *testing.T) {
	start := read("x = 1, y = 1, rule = B1357/S1357\no!")
	if _, err := Identify(t.Context(), start, Options{To: new(int64(64)), MostCells: 100}); !errors.Is(err, ErrTooManyCells) {
		t.Error(err)
	}
}

// The gun's gliders take 40,000 generations to reach the eater.
func TestGrowthThatEndsIsNotReported(t *testing.T) {
	const eaten = gosperGun + "10002$10024b2o$10024bobo$10026bo$10026b2o!"
	if got := summary(tiletest.Must(Identify(t.Context(), read(eaten), Options{}))); !strings.HasPrefix(got, "settles p30 at 39995 ") {
		t.Error(got)
	}
}

func TestGrowthIsTestedUpToTheLimit(t *testing.T) {
	const to = 30e15
	fate := tiletest.Must(Identify(t.Context(), read(gosperGun+"!"), Options{To: new(int64(to))}))
	if fate.Kind != Grows || fate.Generation != to || fate.Population != (plane.Count{Low: 36 + 5*to/30}) {
		t.Errorf("%+v", fate)
	}
}

// A soup may explode long after one look, and fill the memory before the next.
func TestTheLimitOnCellsIsCheckedAllTheWay(t *testing.T) {
	s := series{mostCells: 1 << 16}
	s.want(1<<17-hastySeries, 1<<17)
	last := int64(1 << 16)
	for g := s.Next(last); g > 0; last, g = g, s.Next(g) {
		if err := s.Record(g, plane.Count{Low: uint64(g*g%1e4 + g/4)}); err != nil || g-last > checkEvery {
			t.Fatalf("generation %d follows %d, with error %v", g, last, err)
		}
	}
	if err := s.Record(last, plane.Count{Low: 1<<16 + 1}); last != 1<<17 || !errors.Is(err, ErrTooManyCells) {
		t.Errorf("the last check is at %d, and gives %v", last, err)
	}
}

func TestTooManyCellsToListAreAnError(t *testing.T) {
	blocks := read(strings.Repeat(strings.Repeat("2ob", 200)+"$"+strings.Repeat("2ob", 200)+"2$", 200) + "!")
	memory.ShareAmong(int(memory.Limit() / (16 << 20)))
	defer memory.ShareAmong(1)
	if _, err := Identify(t.Context(), blocks, Options{}); !errors.Is(err, plane.ErrMemory) || !strings.Contains(err.Error(), "160000 cells") {
		t.Error(err)
	}
}

func TestASeriesStopsOnlyIfItCanHaveNoTrend(t *testing.T) {
	record := func(population func(generation int64) int64) (s series) {
		s.want(0, longestSeries)
		for g := s.Next(0); g > 0; g = s.Next(g) {
			if err := s.Record(g, plane.Count{Low: uint64(population(g))}); err != nil {
				t.Fatal(err)
			}
		}
		return s
	}
	const longest = longestSeries / leastPeriods
	s := record(func(g int64) int64 { return g / longest * 5 })
	if got := s.trend(); got.period != longest || got.growth != 5 {
		t.Errorf("a slow gun has period %d and growth %d", got.period, got.growth)
	}
	s = record(func(g int64) int64 { return g * g })
	if s.trend().period != 0 || len(s.populations) > longest+2 {
		t.Errorf("a breeder has period %d, after %d generations", s.trend().period, len(s.populations))
	}
}

func TestGollysPatterns(t *testing.T) {
	for file, want := range map[string]string{
		"Methuselahs/lidka-predecessor.rle": "settles at 29055 with 1625,",
		"Oscillators/queen-bee-turn.rle":    "oscillator p88 at 0 with 1833",
		"Puffers/puffer-2c5.rle":            "grows p5075 +353",
		"Guns/period-52-glider-gun.rle":     "grows p52 +5",
	} {
		text, err := os.ReadFile("/usr/share/golly/Patterns/Life/" + file)
		if err != nil && os.Getenv("CI") != "true" {
			t.Skip("Golly's patterns are not installed")
		}
		if got := summary(tiletest.Must(Identify(t.Context(), read(string(tiletest.Must(text, err))), Options{}))); !strings.HasPrefix(got, want) {
			t.Errorf("%s: %s", file, got)
		}
	}
}

func BenchmarkAcorn(b *testing.B) {
	acorn := read("bo$3bo$2o2b3o!")
	for b.Loop() {
		tiletest.Must(Identify(b.Context(), acorn, Options{Engine: universe.Options{Workers: 1}}))
	}
}
