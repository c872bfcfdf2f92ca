package pattern_test

import (
	"errors"
	"fmt"
	"image"
	"io"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/lifebatch/lifebatch/internal/grid/frame"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
	"github.com/lifebatch/lifebatch/internal/store/encode"
	"github.com/lifebatch/lifebatch/snapshot/pattern"
	"github.com/lifebatch/lifebatch/tile"
)

func readPlane(t fataler, file string, options pattern.Options) (*tile.Plane, pattern.Info) {
	t.Helper()
	p, info, err := pattern.ReadPlane(strings.NewReader(file), options)
	if err != nil {
		t.Fatalf("reading %.200q: %v", file, err)
	}
	return p, info
}

func writePlane(t fataler, p *tile.Plane, options pattern.WriteOptions) string {
	t.Helper()
	var file strings.Builder
	if err := pattern.WritePlane(&file, p, options); err != nil {
		t.Fatalf("writing %s: %v", options.Format, err)
	}
	return file.String()
}

func describe(p *tile.Plane) string {
	x, y, width, height := p.Box()
	return fmt.Sprintf("%v cells in %d,%d,%dx%d at generation %d of %v, %s", p.Population(), x, y, width, height, p.Generation(), p.Rule(), p.Digest())
}

// solid returns the Macrocell file of a square of live cells, 2^level on a side.
func solid(level int) string {
	file := "[M2]\n" + strings.Repeat("********$", 8) + "\n"
	for n := 1; n+3 <= level; n++ {
		file += fmt.Sprintf("%d %d %[2]d %[2]d %[2]d\n", n+3, n)
	}
	return file
}

// corners has the first and the last cell of the plane.
const corners = "#CXRLE Pos=-1152921504606846976,-1152921504606846976 Gen=7\n" +
	"x = 2305843009213693953, y = 2305843009213693953, rule = B36/S23\no2305843009213693952$2305843009213693952bo!\n"

func TestAPlaneComesBackWhereItWas(t *testing.T) {
	needsWideInts(t)
	random := rand.New(rand.NewPCG(1, 1))
	for range 60 {
		p, reach := tile.NewPlane(), int64(1)<<random.IntN(60)
		for range random.IntN(6) {
			x, y := random.Int64N(2*reach)-reach, random.Int64N(2*reach)-reach
			for range 200 {
				p.Set(x+random.Int64N(70), y+random.Int64N(9), true)
			}
		}
		if again, _ := readPlane(t, writePlane(t, p, pattern.WriteOptions{Format: pattern.Life106}), pattern.Options{}); describe(again) != describe(p) {
			t.Errorf("Life 1.06: %s came back as %s", describe(p), describe(again))
		}
		p.SetRule(tiletest.RandomRule(random))
		p.SetGeneration(random.Int64())
		for _, format := range []pattern.Format{pattern.RLE, pattern.Macrocell} {
			again, info := readPlane(t, gzipped(writePlane(t, p, pattern.WriteOptions{Format: format})), pattern.Options{})
			if describe(again) != describe(p) || info.Format != format || info.Sizing != pattern.SizedToBox {
				t.Errorf("%s: %s came back as %s, %+v", format, describe(p), describe(again), info)
			}
		}
	}
	if p, _ := readPlane(t, corners, pattern.Options{}); !p.Alive(1<<60, 1<<60) || !p.Alive(-1<<60, -1<<60) || writePlane(t, p, pattern.WriteOptions{Format: pattern.RLE}) != corners {
		t.Errorf("the corners are read as %s", describe(p))
	}
}

// Whatever a pattern's spelling, the plane has the cells of its own box, and writes the same files.
func TestThePlaneAgreesWithATorus(t *testing.T) {
	files := slices.Concat(slices.Collect(maps.Values(spellings))...)
	for _, density := range []float64{0.002, 0.4} {
		files = append(files, write(t, tiletest.Soup(203, 131, density, 1), pattern.WriteOptions{Format: pattern.RLE, Corner: &image.Point{-77, math.MaxInt >> 8}}))
	}
	for _, file := range files {
		torus, want := read(t, file, pattern.Options{})
		if want.Sizing != pattern.SizedToBox {
			if _, _, err := pattern.ReadPlane(strings.NewReader(file), pattern.Options{}); !errors.Is(err, pattern.ErrInvalid) {
				t.Errorf("%.100q has a size, and on the plane gives %v", file, err)
			}
			if p, _ := readPlane(t, file, pattern.Options{Edges: "T0,0"}); p.Population().Int64() != torus.Population() {
				t.Errorf("%.100q is put on the plane as %s", file, describe(p))
			}
			continue
		}
		p, info := readPlane(t, file, pattern.Options{})
		if info != want {
			t.Fatalf("%.100q: %+v, want %+v", file, info, want)
		}
		box := frame.FromImage(image.Rect(0, 0, info.Width, info.Height).Add(info.Corner))
		for _, format := range append([]pattern.Format{pattern.Macrocell}, writable...) {
			var framed strings.Builder
			err := encode.Plane(&framed, (*plane.Editable)(p).Load(), box, encode.Options{Format: string(format)})
			if err != nil || framed.String() != write(t, torus, pattern.WriteOptions{Format: format, Corner: &info.Corner}) {
				t.Errorf("%.100q differs as %s: %v", file, format, err)
			}
		}
	}
}

func TestMacrocellKeepsATorus(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for seed := range uint64(40) {
		torus := tiletest.Soup(1+random.IntN(150), 1+random.IntN(150), []float64{0, 0.01, 0.5}[seed%3], seed)
		torus.SetGeneration(int64(seed))
		if err := torus.SetEdges([]string{"wrap", "dead"}[seed%2]); err != nil {
			t.Fatal(err)
		}
		again, _ := read(t, write(t, torus, pattern.WriteOptions{Format: pattern.Macrocell}), pattern.Options{})
		if again.Digest() != torus.Digest() || again.Edges() != torus.Edges() || again.Generation() != torus.Generation() {
			t.Errorf("%s came back as %s, or with other cells", torus.Edges(), again.Edges())
		}
	}
}

func TestAVastMacrocellIsNotFlattened(t *testing.T) {
	needsWideInts(t)
	p, _ := readPlane(t, solid(61), pattern.Options{})
	if want := "5316911983139663491615228241121378304 cells in -1152921504606846976,-1152921504606846975,"; !strings.HasPrefix(describe(p), want) {
		t.Errorf("got %s", describe(p))
	}
	if err := pattern.WritePlane(io.Discard, p, pattern.WriteOptions{Format: pattern.PBM}); !errors.Is(err, tile.ErrSize) {
		t.Errorf("as a PBM: %v", err)
	}
	line, _ := readPlane(t, "x = 1, y = 1\n1000000000000000o1000$o!", pattern.Options{})
	if err := pattern.WritePlane(io.Discard, line, pattern.WriteOptions{Format: pattern.RLE}); !errors.Is(err, tile.ErrSize) {
		t.Errorf("%s, as RLE: %v", describe(line), err)
	}
}

func TestHostilePlanesAreRefused(t *testing.T) {
	needsWideInts(t)
	for file, want := range map[string]string{
		"[M2]\n4 2 0 0 0\n*$\n":                       "line 2: child 2 is not an earlier node",
		"[M2]\n*$\n4 2 0 0 0\n":                       "line 3: child 2 is not an earlier node",
		"[M2]\n*$\n5 1 0 0 0\n":                       "not an earlier node of level 4",
		"[M2]\n*$\n4 1 0 0 -1\n":                      "is not a Macrocell node",
		"[M2]\n*$\n4 18446744073709551617 0 0 0\n":    "is not a Macrocell node",
		"[M2]\n*$\n4 1 0 0 0\n4 0 1 0 0\n":            "truncated",
		"[M2]\n1000000 0 0 0 0\n":                     "the level 1000000 is outside the limits",
		solid(62):                                     "2^60",
		solid(255):                                    "2^60",
		solid(256):                                    "the level 256 is outside the limits",
		strings.Replace(corners, "952bo", "953bo", 1): "2^60",
		strings.Replace(corners, "952$", "953$", 1):   "2^60",
		"x = 1, y = 1\no" + strings.Repeat("2305843009213693952$", 8) + "o!": "2^60",
		"x = 1, y = 1\no" + strings.Repeat("2305843009213693952b", 8) + "o!": "2^60",
	} {
		if _, _, err := pattern.ReadPlane(strings.NewReader(file), pattern.Options{}); !errors.Is(err, pattern.ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("reading %.80q: %v; want ErrInvalid, saying %q", file, err, want)
		}
	}
}
