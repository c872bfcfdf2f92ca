package cells

import (
	"errors"
	"testing"

	"github.com/lifebatch/lifebatch/internal/base/memory"
	"github.com/lifebatch/lifebatch/internal/grid/edge"
)

func TestEdgesThatNeedTooMuchMemoryAreRefused(t *testing.T) {
	const rows = 1 << 20
	memory.ShareAmong(int(memory.Limit() / (8 * rows * 3 / 2))) // which leaves room for a grid and a half
	defer memory.ShareAmong(1)
	grid, err := NewWhole(64, rows)
	if err != nil {
		t.Fatal(err)
	}
	for suffix, want := range map[string]error{"P2": nil, "K2*,2": nil, "K2,2*": ErrSize, "T2,2+1": ErrSize, "C2": ErrSize} {
		topology, _, _, _ := edge.Parse(suffix)
		if err := grid.SetTopology(topology); !errors.Is(err, want) {
			t.Errorf("%s: error %v, want %v", suffix, err, want)
		}
	}
}
