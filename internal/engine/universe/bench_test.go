package universe

import (
	"testing"

	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
)

// BenchmarkHandover takes a soup onto the plane, through one generation of an engine, and out again.
func BenchmarkHandover(b *testing.B) {
	soup := (*cells.Grid)(tiletest.Soup(16384, 16384, 0.3, 1))
	for _, engine := range []Engine{Dense, Hashlife} {
		b.Run(string(engine), func(b *testing.B) {
			for b.Loop() {
				builder := plane.NewBuilder(0)
				builder.AddGrid(plane.Point{}, soup)
				u := tiletest.Must(New(tiletest.Must(builder.Plane()), Options{Engine: engine}))
				tiletest.Must(0, u.Run(b.Context(), 1))
				tiletest.Must(u.Plane())
				u.Close()
			}
		})
	}
}
