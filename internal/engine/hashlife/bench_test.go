package hashlife

import (
	"fmt"
	"testing"

	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/grid/rule"
	"github.com/lifebatch/lifebatch/internal/reference/planetest"
	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
)

// scatteredGuns send streams of gliders side by side, whose squares are many but recur.
func scatteredGuns() plane.Plane {
	var corners []plane.Point
	for i := range int64(400) {
		corners = append(corners, plane.Point{X: 41*i + i*i%23, Y: -53*i - i*i*i%31})
	}
	return planetest.Drawn(planetest.Gun, corners...)
}

func BenchmarkRun(b *testing.B) {
	for _, job := range []struct {
		name  string
		start plane.Plane
		to    int64
	}{
		{"tiny", planetest.Drawn(planetest.Glider, origin), 100},
		{"acorn", planetest.Drawn(planetest.Acorn, origin), 1e18},
		{"gun", planetest.Drawn(planetest.Gun, origin), 1e18},
		{"regular", scatteredGuns(), 1 << 30},
		{"chaos", planetest.Soup(plane.Rect{Width: 2048, Height: 2048}, 0.5, 1, rule.Life), 4096},
	} {
		for _, options := range []Options{{Workers: 1}, {Workers: 2}, {Workers: 1, Memory: 16 << 20}} {
			b.Run(fmt.Sprintf("%s/workers=%d/memory=%d", job.name, options.Workers, options.Memory), func(b *testing.B) {
				var solved int64
				for b.Loop() {
					e := tiletest.Must(New(b.Context(), job.start, options))
					run(b, e, job.to)
					solved += e.everSolved
					e.Close()
				}
				b.ReportMetric(float64(b.Elapsed())/float64(solved), "ns/problem")
			})
		}
	}
}
