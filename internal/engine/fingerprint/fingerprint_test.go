package fingerprint

import (
	"image"
	"testing"

	"github.com/lifebatch/lifebatch/internal/grid/cells"
)

func TestPartsAddUpToTheWhole(t *testing.T) {
	grid, _ := cells.NewWhole(4101, 9) // whose rows are padded
	grid.FillSoup(0.5, 1)
	parts := Of(grid, image.Rect(0, 0, 4101, 4)) + Of(grid, image.Rect(0, 4, 128, 9)) + Of(grid, image.Rect(128, 4, 4101, 9))
	if whole := Of(grid, image.Rect(0, 0, 4101, 9)); whole != parts {
		t.Errorf("the parts give %x, and the whole %x", parts, whole)
	}
}

func TestCellsThatMoveApartChangeTheSum(t *testing.T) {
	const height = 20000
	seen := map[uint64]int{}
	grid, _ := cells.NewWhole(1, height)
	grid.FillSoup(1, 0)
	for y := range height / 2 {
		sum := Of(grid, image.Rect(0, y, 1, y+1)) + Of(grid, image.Rect(0, height-1-y, 1, height-y))
		if earlier, ok := seen[sum]; ok {
			t.Fatalf("rows %d and %d give the same sum", earlier, y)
		}
		seen[sum] = y
	}
}
