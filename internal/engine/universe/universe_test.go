package universe

import (
	"testing"

	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
)

type everyNth struct {
	n    int64
	seen map[int64]plane.Count
}

func (c *everyNth) Next(after int64) int64 { return after - after%c.n + c.n }

func (c *everyNth) Record(generation int64, population plane.Count) error {
	c.seen[generation] = population
	return nil
}

func TestTheRPentominoEndsWith116Cells(t *testing.T) {
	b := plane.NewBuilder(0)
	for y, row := range []uint64{6, 3, 2} {
		b.AddBits(0, int64(y), row)
	}
	census := &everyNth{1103, map[int64]plane.Count{}}
	u := tiletest.Must(New(tiletest.Must(b.Plane()), Options{Census: census}))
	defer u.Close()
	if err := u.Run(t.Context(), 3000); err != nil || len(census.seen) != 2 || census.seen[1103].Low != 116 || u.Population().Low != 116 {
		t.Errorf("got %v and %v", err, census.seen)
	}
}
