package tile_test

import (
	"bytes"
	"errors"
	"math"
	"runtime"
	"testing"

	"github.com/lifebatch/lifebatch/internal/reference/naive"
	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
	"github.com/lifebatch/lifebatch/tile"
)

// These are promises to every user of a seed or a digest. They never change.
func TestSoupsAndDigestsAreForever(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, c := range []struct {
		width, height int
		density       float64
		seed          uint64
		population    int64
		digest        string
	}{
		{100, 70, 0.5, 1, 3460, "5a6171c9be5d3323f4a6aa55a65c823c"},
		{65, 3, 0.3, 7, 61, "37b2ebbaf7348ad1b4e6ff811be82a9e"},
		{3001, 4000, 0.0287, math.MaxInt64, 344857, "2d53f5f6d732deeb396967d4a14fd336"},
	} {
		for _, cpus := range []int{1, 3} {
			runtime.GOMAXPROCS(cpus)
			if soup := tiletest.Soup(c.width, c.height, c.density, c.seed); soup.Population() != c.population || soup.Digest() != c.digest {
				t.Errorf("%+v on %d CPUs: population %d, digest %s", c, cpus, soup.Population(), soup.Digest())
			}
		}
	}
}

func TestSoupDensity(t *testing.T) {
	const width, height, cells = 1003, 997, 1003 * 997
	for _, density := range []float64{0, 1e-4, 0.1, 1.0 / 3, 0.5, 0.999, 1} {
		got := float64(tiletest.Soup(width, height, density, 1).Population())
		if deviation := math.Sqrt(cells * density * (1 - density)); math.Abs(got-cells*density) > 4*deviation {
			t.Errorf("density %v gives %v cells of %d", density, got, cells)
		}
	}
}

// Only independent cells give the density 35/128 after one step.
func TestSoupCellsAreIndependent(t *testing.T) {
	board := naive.From(tiletest.Soup(1500, 1500, 0.5, 2))
	board.Step(1)
	if density := float64(board.Population()) / (1500 * 1500); math.Abs(density-35.0/128) > 0.002 {
		t.Errorf("density %v after one step", density)
	}
}

func TestRowsAndCellsAgree(t *testing.T) {
	torus := tiletest.Soup(75, 3, 0, 0)
	torus.SetRow(-1, []byte{0x80, 0, 0, 0, 0, 0, 0, 0x01, 0x40, 0x3f}) // the last five bits are past the width
	for x := range torus.Width() {
		if want := x == 0 || x == 63 || x == 65 || x == 74; torus.Alive(x, 2) != want || torus.Alive(x-75, 5) != want {
			t.Errorf("cell %d is not %v", x, want)
		}
	}
	torus.Set(63, 2, false)
	torus.Set(76, -1, true)
	row := make([]byte, 10)
	if torus.Row(2, row); !bytes.Equal(row, []byte{0xc0, 0, 0, 0, 0, 0, 0, 0, 0x40, 0x20}) || torus.Population() != 4 {
		t.Errorf("row %x, population %d", row, torus.Population())
	}
}

func TestDigestDependsOnSizeAndCellsAlone(t *testing.T) {
	seen := map[string]bool{}
	for _, c := range [][4]int{{8, 8, 0, 0}, {7, 8, 0, 0}, {8, 9, 0, 0}, {8, 8, 1, 0}, {8, 8, 0, 1}} {
		torus := tiletest.Soup(c[0], c[1], 0, 0)
		torus.Set(c[2], c[3], true)
		digest := torus.Digest()
		torus.SetGeneration(9)
		torus.SetRule(tile.Rule{})
		if seen[digest] || torus.Digest() != digest {
			t.Errorf("%v: digest %s", c, digest)
		}
		seen[digest] = true
	}
}

func TestRefusals(t *testing.T) {
	for _, size := range [][2]int{{0, 5}, {5, -1}, {math.MaxInt32, math.MaxInt32}, {math.MaxInt, 1}} {
		if _, err := tile.New(size[0], size[1]); !errors.Is(err, tile.ErrSize) {
			t.Errorf("%v: got %v", size, err)
		}
	}
	for _, density := range []float64{-0.1, 1.1, math.NaN()} {
		if tiletest.Soup(1, 1, 0, 0).FillSoup(density, 1) == nil {
			t.Errorf("density %v was accepted", density)
		}
	}
}

func TestEdgesAreSetAndNamedAsInGolly(t *testing.T) {
	torus, _ := tile.New(30, 20)
	for _, c := range [][2]string{{"dead", "P30,20"}, {"wrap", "T30,20"}, {":k30,20", "K30,20*"}} {
		if err := torus.SetEdges(c[0]); err != nil || torus.Edges() != c[1] {
			t.Errorf("%s: got %s and %v, want %s", c[0], torus.Edges(), err, c[1])
		}
	}
	for _, bad := range []string{"", "T20,30", "S30", "T0,0", "mirror"} {
		if err := torus.SetEdges(bad); err == nil || torus.Edges() != "K30,20*" {
			t.Errorf("%q: got %s and %v", bad, torus.Edges(), err)
		}
	}
}
