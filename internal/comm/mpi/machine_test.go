package mpi

import (
	"math/big"
	"slices"
	"testing"
)

func TestRanksDivideTheirCPUSet(t *testing.T) {
	cpus := func(first, count int) *big.Int { return new(big.Int).Lsh(firstCPUs(count), uint(first)) }
	for name, c := range map[string]struct {
		local []*big.Int
		want  int // for the first
	}{
		"16 of a machine's 128": {slices.Repeat([]*big.Int{cpus(64, 16)}, 4), 4},
		"in thirds":             {slices.Repeat([]*big.Int{cpus(0, 30)}, 3), 10},
		"each bound to its own": {[]*big.Int{cpus(0, 8), cpus(8, 8)}, 8},
		"two on each socket":    {[]*big.Int{cpus(0, 32), cpus(32, 32), cpus(0, 32), cpus(32, 32)}, 16},
		"more ranks than CPUs":  {slices.Repeat([]*big.Int{cpus(0, 2)}, 5), 1},
	} {
		if got := shareOfCPUs(c.local[0], c.local); got != c.want {
			t.Errorf("%s: %d CPUs, want %d", name, got, c.want)
		}
	}
}
