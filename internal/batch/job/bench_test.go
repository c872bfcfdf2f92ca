package job

import (
	"fmt"
	"io"
	"path/filepath"
	"testing"

	"github.com/lifebatch/lifebatch/internal/base/progress"
	"github.com/lifebatch/lifebatch/internal/base/units"
	"github.com/lifebatch/lifebatch/internal/batch/stats"
	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/store/gridfile"
	"github.com/lifebatch/lifebatch/internal/store/rundir"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
)

// BenchmarkStats shows what --stats-every costs in dense stepping; 0 is none.
func BenchmarkStats(b *testing.B) {
	const side, generations = 4096, 5000
	for _, every := range []int64{0, 100, 1} {
		b.Run(fmt.Sprint("every=", every), func(b *testing.B) {
			request := Request{
				Start: &Start{Source: gridfile.Source{Size: units.Size{Width: side, Height: side}}, Soup: &rundir.Soup{Density: 0.5}},
				To:    new(int64(generations)), Dense: new(true),
			}
			if every > 0 {
				request.Stats, request.Spacing = filepath.Join(b.TempDir(), "stats.csv"), stats.Spacing{Every: every}
			}
			for b.Loop() {
				if _, err := Run(b.Context(), Env{FS: vfs.OS{}, Comm: comm.Solo{}, Line: progress.New(io.Discard)}, request); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(side*side*generations*float64(b.N)/b.Elapsed().Seconds()/1e9, "Gcups")
		})
	}
}
