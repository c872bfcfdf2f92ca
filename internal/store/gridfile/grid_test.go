package gridfile_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/reference/planetest"
	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
	"github.com/lifebatch/lifebatch/internal/store/gridfile"
	"github.com/lifebatch/lifebatch/snapshot/pattern"
)

// The first release ran such a pattern, on a torus.
func TestChaosTooLargeForThePlaneGetsATorus(t *testing.T) {
	chaos := soup(2048, 2048, 0)
	source := gridfile.Source{Path: save(chaos, t.TempDir(), "chaos.cells"), To: new(int64(10))}
	grid, _, err := gridfile.LoadGrid(source)
	if err != nil || grid.Torus != nil {
		t.Fatal("with room, it should be on the plane:", err)
	}
	want := tiletest.Must(pattern.Load(source.Path, pattern.Options{To: 10})).Digest()

	// Under the first limit it can be read but not stepped, and under the second not read.
	for _, limit := range []int64{4 * grid.Plane.Bytes(), 2 * grid.Plane.Bytes()} {
		planetest.LimitMemory(t, limit)
		got, facts, err := gridfile.LoadGrid(source)
		if err != nil || got.Torus == nil || got.Torus.Digest() != want || facts.Sizing != pattern.SizedForPlane {
			t.Errorf("in %d bytes: sizing %v, error %v", limit, facts.Sizing, err)
		}
	}
	source.To = new(int64(1e6))
	if _, _, err := gridfile.LoadGrid(source); !errors.Is(err, plane.ErrMemory) || !strings.Contains(err.Error(), "--size") {
		t.Errorf("with room for neither: %v", err)
	}
}
