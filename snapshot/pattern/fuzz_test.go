package pattern_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
	"github.com/lifebatch/lifebatch/snapshot/pattern"
	"github.com/lifebatch/lifebatch/tile"
)

// Each target starts from the samples of some formats, to keep the fuzzer on their parsers.

func FuzzRLE(f *testing.F)       { fuzz(f, pattern.RLE) }
func FuzzDrawn(f *testing.F)     { fuzz(f, pattern.Cells, pattern.Stars) }
func FuzzLife(f *testing.F)      { fuzz(f, pattern.Life105, pattern.Life106) }
func FuzzMacrocell(f *testing.F) { fuzz(f, pattern.Macrocell) }
func FuzzMatrix(f *testing.F)    { fuzz(f, pattern.Matrix, pattern.CSV) }
func FuzzNetpbm(f *testing.F)    { fuzz(f, pattern.PBM, pattern.PGM) }
func FuzzNPY(f *testing.F)       { fuzz(f, pattern.NPY) }
func FuzzMAT(f *testing.F)       { fuzz(f, pattern.MAT) }
func FuzzPNG(f *testing.F)       { fuzz(f, pattern.PNG) }

func fuzz(f *testing.F, formats ...pattern.Format) {
	for _, format := range formats {
		for _, file := range slices.Concat(spellings[format], binarySpellings[format]) {
			f.Add(file, uint8(0))
		}
		if slices.Contains(writable, format) {
			file := write(f, tiletest.Soup(9, 9, 0.4, 1), pattern.WriteOptions{Format: format})
			f.Add(file, uint8(9))
			f.Add(gzipped(file), uint8(0))
		}
	}
	f.Fuzz(func(t *testing.T, file string, side uint8) {
		options := pattern.Options{Width: int(side), Height: int(side), New: atMost(1 << 16)}
		torus, info, err := pattern.Read(strings.NewReader(file), options)
		if err != nil {
			if !errors.Is(err, pattern.ErrInvalid) && !errors.Is(err, tile.ErrSize) {
				t.Fatalf("an error of no kind: %v", err)
			}
			return
		}
		if inspected, err := pattern.Inspect(strings.NewReader(file), options); inspected != info {
			t.Fatalf("inspected as %+v, %v, but read as %+v", inspected, err, info)
		}
		// A torus neither adds cells to a pattern nor loses any.
		if info.Sizing == pattern.SizedToBox {
			roomy, _ := read(t, file, sized(info.Width+3, info.Height+2))
			if roomy.Population() != torus.Population() {
				t.Fatalf("%d cells in its box, but %d on a torus", torus.Population(), roomy.Population())
			}
		}
		if info.Sizing == pattern.SizedToBox {
			if p, onPlane := readPlane(t, file, pattern.Options{}); onPlane != info || p.Population().Int64() != torus.Population() {
				t.Fatalf("%v cells on the plane, as %+v, but %d as %+v", p.Population(), onPlane, torus.Population(), info)
			}
		}
		again, _ := read(t, write(t, torus, pattern.WriteOptions{Format: pattern.RLE}), pattern.Options{})
		if again.Digest() != torus.Digest() {
			t.Fatalf("%s came back as %s", rows(torus), rows(again))
		}
	})
}

// FuzzPlane has no limit on a pattern's size, only on that of its text.
func FuzzPlane(f *testing.F) {
	for _, file := range slices.Concat(spellings[pattern.Macrocell], spellings[pattern.RLE], spellings[pattern.Life106]) {
		f.Add(file)
	}
	f.Add(solid(40))
	f.Add(corners)
	f.Fuzz(func(t *testing.T, file string) {
		p, _, err := pattern.ReadPlane(strings.NewReader(file), pattern.Options{})
		if err != nil {
			if !errors.Is(err, pattern.ErrInvalid) && !errors.Is(err, tile.ErrSize) {
				t.Fatalf("an error of no kind: %v", err)
			}
			return
		}
		if again, _ := readPlane(t, writePlane(t, p, pattern.WriteOptions{Format: pattern.Macrocell}), pattern.Options{}); describe(again) != describe(p) {
			t.Fatalf("%s came back as %s", describe(p), describe(again))
		}
	})
}

func FuzzRule(f *testing.F) {
	for _, text := range []string{"B36/S23:T80,50", "23/3", "s23b3:t9", "Day & Night", "B3/S23:P7,5"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		rule, width, height, err := pattern.ParseRule(text)
		if err != nil {
			return
		}
		if again, err := tile.ParseRule(rule.String()); err != nil || again != rule || (width > 0) != (height > 0) {
			t.Errorf("read as %v on %dx%d, which comes back as %v, %v", rule, width, height, again, err)
		}
	})
}
