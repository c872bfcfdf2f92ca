package pattern_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
	"github.com/lifebatch/lifebatch/internal/store/golly"
	"github.com/lifebatch/lifebatch/snapshot/pattern"
	"github.com/lifebatch/lifebatch/tile"
	"github.com/lifebatch/lifebatch/worker"
)

func TestGollyGoesOnFromOurPlanes(t *testing.T) {
	needGolly(t)
	random := rand.New(rand.NewPCG(3, 3))
	for i := range 12 {
		format, reach := pattern.Macrocell, int64(1)<<(5*i)
		if i%3 == 1 {
			format, reach = pattern.RLE, min(reach, 1e8) // Golly's RLE has 32-bit coordinates
		}
		p := tile.NewPlane()
		for range i { // the first is empty
			x, y := random.Int64N(2*reach)-reach, random.Int64N(2*reach)-reach
			for range 100 {
				p.Set(x+random.Int64N(16), y+random.Int64N(16), true)
			}
		}
		p.SetRule(tiletest.Must(tile.ParseRule([]string{"B3/S23", "B3/S2-i34q"}[i%2])))
		p.SetGeneration(int64(i) * 1e11)
		path, to := tempFile(t, writePlane(t, p, pattern.WriteOptions{Format: format})), p.Generation()+32
		theirs, _ := readPlane(t, bgolly(t, path, to, "end.mc", "-h"), pattern.Options{})
		if err := worker.RunPlane(t.Context(), p, to, worker.Options{}); err != nil || describe(theirs) != describe(p) {
			t.Errorf("from %s Golly reaches %s, not %s; %v", format, describe(theirs), describe(p), err)
		}
	}
}

func TestGollyStepsOurMacrocellOfATorusAlike(t *testing.T) {
	needGolly(t)
	for _, edges := range []string{"T37,20", "P37,20", "K37*,20"} {
		torus := tiletest.Soup(37, 20, 0.4, 1)
		if err := torus.SetEdges(edges); err != nil {
			t.Fatal(err)
		}
		path := tempFile(t, write(t, torus, pattern.WriteOptions{Format: pattern.Macrocell}))
		theirs, _ := read(t, bgolly(t, path, 30, "end.mc", "-h"), pattern.Options{})
		if stepped(t, torus, 30); theirs.Digest() != torus.Digest() || theirs.Edges() != edges {
			t.Errorf("%s: Golly reaches other cells, on %s", edges, theirs.Edges())
		}
	}
}

var firstPopulation = regexp.MustCompile(`(?m)^[\d,]+: ([\d,]+)$`)

// TestGollysCollection steps those that fit on a torus. Here none is too large.
func TestGollysCollectionOpensOnThePlane(t *testing.T) {
	needGolly(t)
	paths := tiletest.Must(filepath.Glob(gollyHome + "/Patterns/HashLife/*.*"))
	for _, folders := range []string{"HashLife/*", "Life/*", "Life-Like", "Non-Totalistic", "Non-Totalistic/*"} {
		paths = append(paths, tiletest.Must(filepath.Glob(gollyHome+"/Patterns/"+folders+"/*.*"))...)
	}
	matched := map[pattern.Format]int{}
	for _, path := range paths {
		if extension := filepath.Ext(path); extension == ".lua" || extension == ".py" || extension == ".zip" {
			continue
		}
		file := string(tiletest.Must(os.ReadFile(path)))
		p, info, err := pattern.ReadPlane(strings.NewReader(file), pattern.Options{})
		switch {
		case errors.Is(err, golly.ErrBounded), errors.Is(err, pattern.ErrInvalid) && strings.Contains(err.Error(), "is not supported"):
			continue
		case err != nil:
			t.Fatalf("%s: %v", path, err)
		case golly.Complements(p.Rule()) != "" || strings.Contains(file, "LifeHistory"):
			continue // Golly counts other cells than the live ones
		}
		printed, err := exec.Command("bgolly", "-h", "-m", fmt.Sprint(p.Generation()), path).CombinedOutput()
		if match := firstPopulation.FindSubmatch(printed); match == nil || strings.ReplaceAll(string(match[1]), ",", "") != p.Population().String() {
			t.Errorf("%s has %v cells, and bgolly says %s; %v", path, p.Population(), printed, err)
		}
		matched[info.Format]++
	}
	if t.Log(matched); matched[pattern.Macrocell] < 10 || matched[pattern.RLE] < 100 {
		t.Errorf("too few patterns were compared")
	}
}
