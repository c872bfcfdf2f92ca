package hashlife

import (
	"fmt"
	"testing"

	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/grid/rule"
)

// scatteredGuns send streams of gliders side by side, whose squares are many but recur.
func scatteredGuns() plane.Plane {
	var corners []plane.Point
	for i := range int64(400) {
		corners = append(corners, plane.Point{X: 41*i + i*i%23, Y: -53*i - i*i*i%31})
	}
	return drawn(gun, corners...)
}

func BenchmarkRun(b *testing.B) {
	for _, job := range []struct {
		name  string
		start plane.Plane
		to    int64
	}{
		{"tiny", drawn(glider), 100},
		{"acorn", drawn(acorn), 1e18},
		{"gun", drawn(gun), 1e18},
		{"regular", scatteredGuns(), 1 << 30},
		{"chaos", planeOf(soup(2048, 2048, 0.5, 1, rule.Life), plane.Point{}), 4096},
	} {
		for _, options := range []Options{{Workers: 1}, {Workers: 2}, {Workers: 1, Memory: 16 << 20}} {
			b.Run(fmt.Sprintf("%s/workers=%d/memory=%d", job.name, options.Workers, options.Memory), func(b *testing.B) {
				var solved int64
				for b.Loop() {
					e := must(New(job.start, options))
					run(b, e, job.to)
					solved += e.Counters().Solved
					e.Close()
				}
				b.ReportMetric(float64(b.Elapsed())/float64(solved), "ns/problem")
			})
		}
	}
}
