package pattern_test

import (
	"errors"
	"flag"
	"fmt"
	"image"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
	"github.com/lifebatch/lifebatch/snapshot/pattern"
	"github.com/lifebatch/lifebatch/tile"
)

// The properties are seeded, unless -rapid.seed says otherwise.
func init() { flag.Set("rapid.seed", "1") }

func drawTorus(t *rapid.T) *tile.Torus {
	side := rapid.OneOf(rapid.IntRange(1, 9), rapid.IntRange(1, 140))
	density := rapid.SampledFrom([]float64{0, 0.01, 0.5, 0.97, 1})
	torus := tiletest.Soup(side.Draw(t, "width"), side.Draw(t, "height"), density.Draw(t, "density"), rapid.Uint64().Draw(t, "seed"))
	rule, err := tile.ParseRule(rapid.StringMatching(`B[0-8]{0,4}/S[0-8]{0,4}`).Draw(t, "rule"))
	if err != nil {
		t.Fatal(err)
	}
	torus.SetRule(rule)
	torus.SetGeneration(rapid.Int64Min(0).Draw(t, "generation"))
	return torus
}

func TestRoundTrips(t *testing.T) {
	for _, format := range writable {
		t.Run(string(format), rapid.MakeCheck(func(t *rapid.T) {
			want := drawTorus(t)
			var options pattern.Options
			if format == pattern.Life106 {
				options = sized(want.Width(), want.Height())
			}
			got, _ := read(t, write(t, want, pattern.WriteOptions{Format: format}), options)
			if got.Digest() != want.Digest() {
				t.Fatalf("got %s, want %s", rows(got), rows(want))
			}
			if format == pattern.RLE && (got.Rule() != want.Rule() || got.Generation() != want.Generation()) {
				t.Fatalf("got %v at %d", got.Rule(), got.Generation())
			}
		}))
	}
}

func TestRowsOfSeveralPiecesRoundTrip(t *testing.T) {
	const piece = 8 << 16
	for _, width := range []int{piece, piece + 3} {
		torus := tiletest.Soup(width, 2, 0.01, 1)
		for x := piece - 20; x < width; x++ {
			torus.Set(x, 0, true)
		}
		for _, format := range writable {
			file := write(t, torus, pattern.WriteOptions{Format: format})
			if again, _ := read(t, file, sized(width, 2)); again.Digest() != torus.Digest() {
				t.Errorf("%s, %d wide, came back changed", format, width)
			}
		}
	}
	long, _ := read(t, "600000o!", pattern.Options{})
	if file := write(t, long, pattern.WriteOptions{Format: pattern.RLE}); !strings.HasSuffix(file, "\n600000o!\n") {
		t.Errorf("one run is written as %q", file)
	}
}

func TestABoxOfThePlaneRoundTrips(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := drawTorus(t)
		coordinate := rapid.IntRange(-math.MaxInt>>5, math.MaxInt>>5)
		corner := image.Pt(coordinate.Draw(t, "x"), coordinate.Draw(t, "y"))
		got, info := read(t, write(t, want, pattern.WriteOptions{Format: pattern.RLE, Corner: &corner}), pattern.Options{})
		if got.Digest() != want.Digest() || info.Corner != corner || info.Sizing != pattern.SizedToBox {
			t.Fatalf("got %s as %+v, want %s at %v", rows(got), info, rows(want), corner)
		}
	})
}

func TestRLELinesAreShortAndSplitNoToken(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		file := write(t, drawTorus(t), pattern.WriteOptions{Format: pattern.RLE})
		for _, line := range strings.Split(strings.TrimSuffix(file, "\n"), "\n")[2:] {
			if len(line) > 70 || !strings.ContainsAny(line[len(line)-1:], "bo$!") {
				t.Fatalf("the line %q", line)
			}
		}
	})
}

func TestWrittenBytes(t *testing.T) {
	torus, _ := read(t, "0000\n0110\n0001\n", pattern.Options{})
	torus.SetGeneration(7)
	for format, want := range map[pattern.Format]string{
		pattern.RLE:     "#CXRLE Pos=-1,0 Gen=7\nx = 3, y = 2, rule = B3/S23:T4,3\n2o$2bo!\n",
		pattern.Cells:   "....\n.OO.\n...O\n",
		pattern.Stars:   "    \n ** \n   *\n",
		pattern.Life106: "#Life 1.06\n-1 0\n0 0\n1 1\n",
		pattern.Matrix:  "0 0 0 0\n0 1 1 0\n0 0 0 1\n",
		pattern.CSV:     "0,0,0,0\n0,1,1,0\n0,0,0,1\n",
		pattern.PBM:     "P4\n4 3\n\x00\x60\x10",
		pattern.PGM:     "P5\n4 3\n255\n\x00\x00\x00\x00\x00\xff\xff\x00\x00\x00\x00\xff",
		pattern.NPY: fmt.Sprintf("\x93NUMPY\x01\x00\x76\x00%-117s\n\x00\x00\x00\x00\x00\x01\x01\x00\x00\x00\x00\x01",
			"{'descr': '|u1', 'fortran_order': False, 'shape': (3, 4), }"),
	} {
		if got := write(t, torus, pattern.WriteOptions{Format: format}); got != want {
			t.Errorf("%s is %q, want %q", format, got, want)
		}
	}
}

func TestAFailedWriteIsReported(t *testing.T) {
	torus := tiletest.Soup(900, 900, 0.5, 1)
	reader, writer := io.Pipe()
	reader.Close()
	for _, format := range writable {
		if err := pattern.Write(writer, torus, pattern.WriteOptions{Format: format}); !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("%s: %v", format, err)
		}
	}
}

func TestSaveAndLoad(t *testing.T) {
	want, dir := tiletest.Soup(30, 20, 0.5, 1), t.TempDir()
	if err := pattern.Save(filepath.Join(dir, "soup.doc"), want); err == nil {
		t.Error("an unknown extension was accepted")
	}
	path := filepath.Join(dir, "soup.PNG")
	if err := pattern.Save(path, want); err != nil {
		t.Fatal(err)
	}
	if got, err := pattern.Load(path, pattern.Options{}); err != nil || got.Digest() != want.Digest() {
		t.Errorf("the cells differ, or: %v", err)
	}
	if files, _ := os.ReadDir(dir); len(files) != 1 {
		t.Errorf("the folder holds %v", files)
	}
}

// BenchmarkFormats has two sizes, ten times apart in area, to show that the
// time a cell stays level and that little is allocated beyond the torus.
func BenchmarkFormats(b *testing.B) {
	for _, format := range writable {
		for _, height := range []int{400, 4000} {
			torus := tiletest.Soup(4000, height, 0.5, 1)
			options := pattern.WriteOptions{Format: format}
			measure := func(name string, do func()) {
				b.Run(fmt.Sprintf("%s/%s/4000x%d", name, format, height), func(b *testing.B) {
					b.ReportAllocs()
					for b.Loop() {
						do()
					}
					b.ReportMetric(float64(b.Elapsed())/float64(b.N*4000*height), "ns/cell")
				})
			}
			file := write(b, torus, options)
			measure("read", func() { read(b, file, pattern.Options{}) })
			measure("write", func() { pattern.Write(io.Discard, torus, options) })
		}
	}
}
