package gridfile_test

import (
	"errors"
	"fmt"
	"image"
	"math/rand/v2"
	"path/filepath"
	"testing"

	"github.com/lifebatch/lifebatch/internal/base/units"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
	"github.com/lifebatch/lifebatch/internal/store/gridfile"
	"github.com/lifebatch/lifebatch/internal/store/rundir"
	"github.com/lifebatch/lifebatch/snapshot/pattern"
	"github.com/lifebatch/lifebatch/tile"
)

func TestEditsAgreeWithSingleCells(t *testing.T) {
	random, dir := rand.New(rand.NewPCG(5, 6)), t.TempDir()
	in, piece, out := filepath.Join(dir, "in.life.zst"), filepath.Join(dir, "piece.pbm"), filepath.Join(dir, "out.life.zst")
	for trial := range uint64(48) {
		width, height := 70+random.IntN([]int{100, 9000}[trial%5/4]), 70+random.IntN(60)
		w, h := 1+random.IntN(70), 1+random.IntN(70)
		want, pasted := tiletest.Soup(width, height, 0.2, trial), tiletest.Soup(w, h, 0.3, trial)
		want.SetRule(tiletest.Must(tile.ParseRule("B2-a/S12")))
		want.SetGeneration(41)
		if err := errors.Join(pattern.Save(in, want), pattern.Save(piece, pasted)); err != nil {
			t.Fatal(err)
		}
		anywhere := func() image.Point { return image.Pt(random.IntN(2*width)-width, random.IntN(2*height)-height) }
		at, toggled, turn := anywhere(), anywhere(), []string{"0", "90", "180", "270", "flip-x", "flip-y", "transpose", "antitranspose"}[trial%8]
		for x, y := range pasted.Cells(0, 0, w, h) {
			right, below := w-1-x, h-1-y
			to := at.Add([]image.Point{{x, y}, {below, x}, {right, below}, {y, right}, {right, y}, {x, below}, {y, x}, {below, right}}[trial%8])
			want.Set(to.X, to.Y, true)
		}
		want.Set(toggled.X, toggled.Y, !want.Alive(toggled.X, toggled.Y))
		region := image.Rect(0, 0, 1+random.IntN(width), 1+random.IntN(height)).Add(anywhere())
		if trial < 16 {
			region.Max = region.Min.Add(image.Pt(width, height))
		}
		cropped := tiletest.Must(tile.New(region.Dx(), region.Dy()))
		for y := range region.Dy() {
			for x := range region.Dx() {
				cropped.Set(x, y, want.Alive(region.Min.X+x, region.Min.Y+y))
			}
		}

		source := gridfile.Source{Path: in, Pastes: []gridfile.Paste{tiletest.Must(gridfile.ParsePaste(fmt.Sprintf("%s@%d,%d:%s", piece, at.X, at.Y, turn)))}}
		if err := gridfile.Convert(source, gridfile.Target{Path: out}, gridfile.Edit{Toggles: []image.Point{toggled}, Region: region}); err != nil {
			t.Fatal(err)
		}
		if got := tiletest.Must(pattern.Load(out, pattern.Options{})); got.Digest() != cropped.Digest() || got.Rule() != want.Rule() || got.Generation() != 41 {
			t.Errorf("trial %d: turn %s at %v and region %v of %dx%d gave other cells, or %v at %d", trial, turn, at, region, width, height, got.Rule(), got.Generation())
		}
	}
}

// A run goes back to its first generation in this way.
func TestReloadPastesAgain(t *testing.T) {
	pastes := []gridfile.Paste{{Path: "apg:xq4_153", At: image.Pt(7, 9), Turn: plane.FlipX}}
	size := units.Size{Width: 30, Height: 20}
	for name, source := range map[string]gridfile.Source{
		"file":  {Path: "apg:xs4_33", Size: size},
		"empty": {Size: size},
		"soup":  {Size: size, Soup: &rundir.Soup{Density: 0.1, Seed: 3}},
		"B0":    {Path: "apg:xs4_33", Rule: new(tiletest.Must(tile.ParseRule("B03/S23"))), To: new(int64(5)), Stepped: true},
	} {
		source.Pastes = pastes
		in := tiletest.Must(gridfile.Open(source))
		defer in.Close()
		grid, _, err := in.LoadGrid()
		if err != nil {
			t.Fatal(name, err)
		}
		first := grid.Torus.Clone()
		grid.Torus.FillSoup(0.5, 1)
		if err := in.Reload(grid.Torus); err != nil || !grid.Torus.Equal(first) || first.Population() < 5 {
			t.Errorf("%s: %v, with %d cells and then %d", name, err, first.Population(), grid.Torus.Population())
		}
	}
}

func FuzzParsePaste(f *testing.F) {
	for _, text := range []string{"a.rle@1,2", `C:\me@home.rle@-1, 2:flip-x`, "apg:xq4_153@1152921504606846976,0:90", "@1,2:"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		paste, err := gridfile.ParsePaste(text)
		if err != nil {
			return
		}
		again, err := gridfile.ParsePaste(fmt.Sprintf("%s@%d,%d", paste.Path, paste.At.X, paste.At.Y))
		if err != nil || again.Path != paste.Path || again.At != paste.At || paste.Path == "" {
			t.Fatalf("%+v came back as %+v, %v", paste, again, err)
		}
	})
}
