package watch

import (
	"context"
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/reference/planetest"
	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
	"github.com/lifebatch/lifebatch/internal/view/raster"
	"github.com/lifebatch/lifebatch/internal/view/scene"
	"github.com/lifebatch/lifebatch/tile"
	"github.com/lifebatch/lifebatch/worker"
)

// A fakeConsole has a window of fixed size.
type fakeConsole struct {
	window image.Point
	typed  chan command
	shown  func(page)
}

func (c *fakeConsole) size() image.Point                   { return c.window }
func (c *fakeConsole) commands() <-chan command            { return c.typed }
func (c *fakeConsole) show(p page) error                   { c.shown(p); return nil }
func (c *fakeConsole) reset()                              {}
func (c *fakeConsole) suspend(context.Context, bool) error { return nil }

func startSession(t *testing.T, torus *tile.Torus, window image.Point, options Options) (*session, *fakeConsole) {
	t.Helper()
	return startScene(t, scene.OfTorus(torus, worker.Options{}), window, options)
}

func startScene(t *testing.T, cells scene.Scene, window image.Point, options Options) (*session, *fakeConsole) {
	t.Helper()
	if err := cells.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(cells.Close)
	console := &fakeConsole{window, make(chan command, 16), func(page) {}}
	return newSession(console, cells, options), console
}

// press has a session handle keys, and returns its window after the last.
func press(t *testing.T, s *session, keys string) string {
	t.Helper()
	var decoder keyDecoder
	for _, key := range []byte("\x00" + keys) {
		err := s.handle(t.Context(), decoder.decode(key))
		if err == nil && s.target > s.scene.Generation() {
			_, err = s.advance(t.Context())
		}
		if err != nil || s.show() != nil {
			t.Fatal(err)
		}
	}
	return text(s.shown)
}

func TestKeysChangeTheWindow(t *testing.T) {
	const edge = " +-----+ "
	for keys, want := range map[string][]string{
		"":          {edge, " | *   | ", " |  *  | ", " |***  | ", " |     | ", " |     | ", edge, "gen 0  po"},
		"nnnn":      {edge, " |     | ", " |  *  | ", " |   * | ", " | *** | ", " |     | ", edge, "gen 4  po"},
		"\x1b[C":    {edge, " |*    | ", " | *   | ", " |**  *| ", " |     | ", " |     | ", edge, "gen 0  po"},
		"k":         {edge, " |     | ", " | *   | ", " |  *  | ", " |***  | ", " |     | ", edge, "gen 0  po"},
		"hjjiicccf": {edge, " | *   | ", " |  *  | ", " |***  | ", " |     | ", " |     | ", edge, "gen 0  po"},
		"c":         {"         ", edge, " | ▀▄  | ", " |▀▀▀  | ", " |     | ", edge, "         ", "gen 0  po"},
		"i":         {"---------", "  **     ", "    **   ", "******   ", "         ", "         ", "---------", "gen 0  po"},
	} {
		s, _ := startSession(t, tiletest.Glider(5, 5, 0, 0), image.Pt(9, 8), Options{To: Forever, Paused: true})
		if got := press(t, s, keys); got != strings.Join(want, "\n")+"\n" {
			t.Errorf("after %q:\n%s", keys, got)
		}
	}
}

func TestPanningStopsAtDeadEdges(t *testing.T) {
	torus := tiletest.Glider(40, 30, 0, 0)
	if err := torus.SetEdges("dead"); err != nil {
		t.Fatal(err)
	}
	s, _ := startSession(t, torus, image.Pt(90, 8), Options{To: Forever, Paused: true, Scale: raster.OneToOne})
	if got := press(t, s, strings.Repeat("hk", 40)); !strings.Contains(got, "at 0,0  P40,30") || !strings.Contains(got, "***") {
		t.Errorf("in the corner:\n%s", got)
	}
	if got := press(t, s, "j"); !strings.Contains(got, "at 0,1 ") {
		t.Errorf("a step back from it:\n%s", got)
	}
}

func TestStatusLine(t *testing.T) {
	for keys, want := range map[string]string{
		"":         "generation 0  population 5  paused  scale 1/44  2000x1000  B3/S23  ",
		"n ":       "generation 1  population 5  10/s  ",
		" +++":     "  80/s  ",
		" +++----": "  5/s  ",
		"i":        "scale 1/22",
		"iiiiiiil": "scale 2  at 982,489",
		"ioooo":    "scale 1/44",
		"?":        "step one generation",
	} {
		s, _ := startSession(t, tiletest.Glider(2000, 1000, 0, 0), image.Pt(100, 24), Options{To: Forever, Paused: true})
		if got := press(t, s, keys); !strings.Contains(got, want) {
			t.Errorf("after %q, want %q in\n%s", keys, want, got)
		}
	}
}

func TestAnyKeysInAnyWindowFillItExactly(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	const keys = "hjkliiioofc?n +-"
	for range 30 {
		torus := tiletest.Soup(1+random.IntN(150), 1+random.IntN(150), 0.3, 1)
		s, console := startSession(t, torus, image.Point{}, Options{To: Forever, Follow: random.IntN(2) == 0})
		for range 30 {
			console.window = image.Pt(1+random.IntN(90), 1+random.IntN(30))
			press(t, s, string(keys[random.IntN(len(keys))]))
			if len(s.shown) != console.window.Y || slices.ContainsFunc(s.shown, func(line []rune) bool { return len(line) != console.window.X }) {
				t.Fatalf("a window of %v shows\n%s", console.window, text(s.shown))
			}
		}
	}
}

func TestPlayEndsAtTheLastGeneration(t *testing.T) {
	torus := tiletest.Glider(8, 8, 0, 0)
	s, console := startSession(t, torus, standardWindow, Options{To: 10, Every: 4, FPS: MaxFPS})
	var generations []int64
	console.shown = func(page) { generations = append(generations, torus.Generation()) }
	if finished, err := s.play(t.Context()); err != nil || !finished || !slices.Equal(generations, []int64{0, 4, 8, 10}) {
		t.Errorf("showed %v, %v", generations, err)
	}
}

func TestAKeyInterruptsAnEndlessStep(t *testing.T) {
	options := Options{To: Forever, Every: 1e18}
	s, console := startScene(t, scene.OfTorus(tiletest.Soup(32, 32, 0.5, 1), worker.Options{Dense: true}), standardWindow, options)
	s.target = options.Every
	console.typed <- quit
	if finished, err := s.play(t.Context()); err != nil || finished || s.scene.Generation() == options.Every {
		t.Errorf("ended at %d, %v", s.scene.Generation(), err)
	}
}

func TestPaceStaysInRange(t *testing.T) {
	p := pace{DefaultFPS, 1}
	for range 100 {
		p.faster()
	}
	if p.fps > 60 || p.after(math.MaxInt64-5, Forever) != Forever {
		t.Errorf("fastest is %+v", p)
	}
	for range 200 {
		p.slower()
	}
	if p.fps < 0.5 || p.every != 1 {
		t.Errorf("slowest is %+v", p)
	}
}

func TestDecodingKeys(t *testing.T) {
	for typed, want := range map[string][]command{
		"\x1b[A\x1bOB\x1b[1;5Dq": {panUp, panDown, panLeft, quit},
		"\x1b[15~\x1bOQ\x1b[Hn":  {step}, // F5, F2 and Home mean nothing
		"\x1bq":                  {quit},
		"\x1b[\x03":              {quit},
		"\x1a[]é":                {suspendJob, zoomOut, zoomIn},
	} {
		var decoder keyDecoder
		var got []command
		for _, b := range []byte(typed) {
			if asked := decoder.decode(b); asked != nothing {
				got = append(got, asked)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q gives %v, want %v", typed, got, want)
		}
	}
}

// FuzzKeys checks that no bytes from a terminal can keep Ctrl-C from quitting.
func FuzzKeys(f *testing.F) {
	f.Add("n\x1b[1;5A\x1bOP\x1b[")
	f.Fuzz(func(t *testing.T, typed string) {
		var keys keyDecoder
		for _, b := range []byte(typed) {
			keys.decode(b)
		}
		if got := keys.decode('C' - '@'); got != quit {
			t.Errorf("Ctrl-C gave command %d", got)
		}
	})
}

func TestThePlaneHasNoEdgeToMeet(t *testing.T) {
	window := image.Pt(100, 12)
	far := plane.Point{X: plane.Limit - 500, Y: -plane.Limit}
	for keys, want := range map[string]string{
		"":                                   "***",
		"nnnn":                               "generation 4  population 5  paused  plane  B3/S23",
		"h":                                  "at 1152921504606846414,-1152921504606846976",
		strings.Repeat("o", 70):              "scale 1/2096",
		strings.Repeat("o", 70) + "llkkcjjh": "|           |",
	} {
		cells := scene.OfPlane(planetest.Drawn(planetest.Glider, far), worker.Options{})
		s, _ := startScene(t, cells, window, Options{To: Forever, Paused: true, Region: cells.Box(), Follow: true})
		if got := press(t, s, keys); !strings.Contains(got, want) {
			t.Errorf("after %q:\n%s", keys, got)
		}
	}
}
