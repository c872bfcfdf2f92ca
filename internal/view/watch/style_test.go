package watch

import (
	"image"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
	"github.com/lifebatch/lifebatch/internal/view/raster"
	"github.com/lifebatch/lifebatch/internal/view/scene"
	"github.com/lifebatch/lifebatch/worker"
)

var styles = []Style{Stars, Blocks, Braille}

func text(lines [][]rune) string {
	var all strings.Builder
	for _, line := range lines {
		all.WriteString(string(line) + "\n")
	}
	return all.String()
}

func TestAGliderInEachStyle(t *testing.T) {
	double := raster.Scale{Dots: 2, Cells: 1}
	for l, want := range map[projection]string{
		{Stars, raster.OneToOne}:   " * \n  *\n***\n",
		{Blocks, raster.OneToOne}:  " ▀▄\n▀▀▀\n",
		{Braille, raster.OneToOne}: "⠬⠆\n",
		{Stars, double}:            "  **  \n    **\n******\n",
		{Blocks, double}:           "  ██  \n    ██\n██████\n",
		{Braille, double}:          " ⠛⣤\n⠛⠛⠛\n",
	} {
		if got := text(l.draw(scene.OfTorus(tiletest.Glider(3, 3, 0, 0), worker.Options{}), image.Rect(0, 0, 3, 3))); got != want {
			t.Errorf("%v:\n%swant\n%s", l, got, want)
		}
	}
}

func TestOneCellNeverVanishes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 150 {
		torus := tiletest.Soup(1+random.IntN(1000), 1+random.IntN(1000), 0, 1)
		torus.Set(random.Int(), random.Int(), true)
		whole, room := raster.Whole(torus), image.Pt(1+random.IntN(100), 1+random.IntN(40))
		l := fittedProjection(styles[random.IntN(len(styles))], whole.Size(), room)
		lines := l.draw(scene.OfTorus(torus, worker.Options{}), whole)
		if !fits(image.Pt(len(lines[0]), len(lines)), room) || !fits(whole.Size(), l.cells(room)) {
			t.Fatalf("%v through %v does not fit in %v", whole, l, room)
		}
		if marks := []rune(strings.TrimSpace(text(lines))); len(marks) != 1 {
			t.Fatalf("%v through %v shows %q", whole, l, string(marks))
		}
	}
}

func TestAshAndSoupLookDifferentFromAfar(t *testing.T) {
	for _, style := range styles {
		seen := map[string]bool{}
		for _, density := range []float64{0, 0.03, 0.12, 0.45, 1} {
			torus := tiletest.Soup(1024, 1024, density, 1)
			l := fittedProjection(style, raster.Whole(torus).Size(), image.Pt(2, 1))
			seen[text(l.draw(scene.OfTorus(torus, worker.Options{}), raster.Whole(torus)))] = true
		}
		if len(seen) != 5 {
			t.Errorf("%v shows five densities as %v", style, seen)
		}
	}
}
