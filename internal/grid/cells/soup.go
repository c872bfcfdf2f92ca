package cells

import (
	"encoding/binary"
	"math"
	"math/rand/v2"

	"github.com/zeebo/xxh3"
)

// FillSoup makes each cell alive with a probability from 0 to 1.
//
// The cells of a soup are promised forever: the method here must never change.
// Each row has a generator of its own, so rows can be filled in any order, by
// any rank.
func (g *Grid) FillSoup(density float64, seed uint64) {
	g.markEdited()
	threshold := uint64(math.Round(density * (1 << 53)))
	g.InParallel(func(top, end int) {
		var key [40]byte
		for i, value := range []uint64{uint64(g.width), uint64(g.height), threshold, seed} {
			binary.LittleEndian.PutUint64(key[8*i:], value)
		}
		var random rand.PCG
		for y := top; y < end; y++ {
			binary.LittleEndian.PutUint64(key[32:], uint64(g.top+y))
			state := xxh3.Hash128(key[:])
			random.Seed(state.Hi, state.Lo)
			line := g.Line(y)
			for i := 0; i < len(line); i += 8 {
				binary.LittleEndian.PutUint64(line[i:], drawBelow(&random, threshold))
			}
			g.ClearPadding(line)
		}
	})
}

// drawBelow draws 64 numbers of 53 bits side by side, top bit first, and marks
// those below the threshold. It stops once every comparison is decided: after
// one word for a density of one half, and about seven for any other.
func drawBelow(random *rand.PCG, threshold uint64) (below uint64) {
	if threshold == 1<<53 {
		return math.MaxUint64
	}
	tied := uint64(math.MaxUint64)
	for rest := threshold << 11; rest != 0 && tied != 0; rest <<= 1 {
		drawn, wanted := random.Uint64(), -(rest >> 63)
		below |= tied & wanted &^ drawn
		tied &^= drawn ^ wanted
	}
	return below
}
