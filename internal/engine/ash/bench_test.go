package ash

import (
	"context"
	"strconv"
	"testing"

	"github.com/lifebatch/lifebatch/internal/grid/apgcode"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/grid/rule"
	"github.com/lifebatch/lifebatch/internal/kernel"
)

// A countingFeed gives Catagolue's soups, and counts their outcomes.
type countingFeed struct {
	symmetry  apgcode.Symmetry
	next, end int64
	cells     []plane.Point
	outcomes  [Unfinished + 1]int
}

func (f *countingFeed) Next() (int64, []plane.Point, bool) {
	if f.next == f.end {
		return 0, nil, false
	}
	f.cells = f.symmetry.Soup(f.cells, strconv.AppendInt([]byte("bench"), f.next, 10))
	f.next++
	return f.next - 1, f.cells, true
}

func (f *countingFeed) Done(result Result) error {
	f.outcomes[result.Outcome]++
	return nil
}

func BenchmarkSoup(b *testing.B) {
	for _, name := range kernel.Names() {
		for _, symmetry := range []string{"C1", "D8_1"} {
			b.Run(name+"/"+symmetry, func(b *testing.B) {
				k, _ := kernel.Choose(name)
				r, _ := New(k, rule.Life)
				defer r.Close()
				feed := &countingFeed{end: int64(b.N)}
				feed.symmetry, _ = apgcode.ParseSymmetry(symmetry)
				if err := r.Run(context.Background(), feed); err != nil {
					b.Fatal(err)
				}
				b.ReportMetric(float64(feed.outcomes[Unfinished])/float64(b.N), "unfinished/op")
			})
		}
	}
}
