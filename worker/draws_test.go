package worker_test

import (
	"image"
	"math"
	"math/bits"
	"testing"

	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
	"github.com/lifebatch/lifebatch/tile"
	"github.com/lifebatch/lifebatch/worker"
)

const drawnSide = 2048

// drawn returns the cells that are updated, or else flipped, in the step to a generation.
func drawn(t *testing.T, updates bool, p float64, seed uint64, generation int64) *tile.Torus {
	torus := newTorus(t, drawnSide, drawnSide)
	if torus.SetGeneration(generation - 1); updates {
		torus.SetRule(parseRule(t, "B0/S"))
		check(t, torus.SetChance(p, 0, seed))
	} else {
		check(t, torus.SetChance(1, p, seed))
	}
	check(t, worker.Run(t.Context(), torus, generation, worker.Options{}))
	return torus
}

// correlation compares each cell of a with the one at an offset in b. If all are alive
// independently with probability p, it is a standard normal variable.
func correlation(a, b *tile.Torus, offset image.Point, p float64) float64 {
	both := 0
	for y := range drawnSide {
		for x := 0; x < drawnSide; x += 64 {
			both += bits.OnesCount64((*cells.Grid)(a).Word(x, y) & (*cells.Grid)(b).WordAt((x+offset.X)%drawnSide, (y+offset.Y)%drawnSide, 64))
		}
	}
	return (float64(both) - p*float64(a.Population()+b.Population()) + p*p*drawnSide*drawnSide) / (p * (1 - p) * drawnSide)
}

func TestDrawsAreIndependent(t *testing.T) {
	for _, p := range []float64{0.002, 0.02, 0.3, 0.5, 0.9} {
		flips := drawn(t, false, p, 1, 1)
		scores := map[string]float64{"the expected number": (float64(flips.Population()) - p*drawnSide*drawnSide) / math.Sqrt(p*(1-p)) / drawnSide}
		for _, offset := range []image.Point{{1, 0}, {0, 1}, {1, 1}, {drawnSide - 1, 1}, {2, 0}, {0, 2}, {8, 0}, {0, 8}, {64, 0}, {0, 64}, {64, 64}, {128, 0}, {0, 128}, {512, 0}} {
			scores["the cells at "+offset.String()] = correlation(flips, flips, offset, p)
		}
		for name, other := range map[string]*tile.Torus{
			"the next generation": drawn(t, false, p, 1, 2),
			"generation 2^32 + 1": drawn(t, false, p, 1, 1<<32+1),
			"the next seed":       drawn(t, false, p, 2, 1),
			"seed 2^63 + 1":       drawn(t, false, p, 1<<63+1, 1),
			"the updates":         drawn(t, true, p, 1, 1),
			"the soup":            tiletest.Soup(drawnSide, drawnSide, p, 1),
		} {
			scores[name] = correlation(flips, other, image.Point{}, p)
		}
		for name, score := range scores {
			if math.Abs(score) > 4.5 {
				t.Errorf("noise %v is %.1f standard deviations off, against %s", p, score, name)
			}
		}
	}
}

// These digests are promised forever.
func TestDrawsNeverChange(t *testing.T) {
	for _, c := range []struct {
		updates bool
		p       float64
		want    string
	}{
		{true, 0.9, "1886c6492fd2ab8b6b32a662ea7b8b45"},
		{true, 0.3, "28e67c3fddceb1289c2542ab0dae8d12"},
		{false, 0.01, "0ae274967d66f6fec6582d7fccce8c38"},
		{false, 1e-6, "285bb043a9955d13ae8237e9bdac7940"},
	} {
		if got := drawn(t, c.updates, c.p, 12345, 1e12).Digest(); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}
