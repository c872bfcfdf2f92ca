package worker_test

import (
	"testing"

	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
	"github.com/lifebatch/lifebatch/tile"
	"github.com/lifebatch/lifebatch/worker"
)

// BenchmarkJobs times whole jobs on one worker, for profiles.
func BenchmarkJobs(b *testing.B) {
	soup := func(side int) func(seed uint64) *tile.Torus {
		return func(seed uint64) *tile.Torus { return tiletest.Soup(side, side, 0.5, seed) }
	}
	lone := func(uint64) *tile.Torus { return place(newTorus(b, 4001, 3001), 0, 0, glider) }
	edged := func(edges string) func(seed uint64) *tile.Torus {
		return func(seed uint64) *tile.Torus { return tiletest.WithEdges(soup(4096)(seed), edges) }
	}
	for _, job := range []struct {
		name    string
		start   func(seed uint64) *tile.Torus
		to      int64
		options worker.Options
	}{
		{"soup", soup(4096), 1e6, worker.Options{}},
		{"large", soup(16384), 1e6, worker.Options{}},
		{"glider", lone, 1e6, worker.Options{}},
		{"settle", soup(256), 1e6, worker.Options{UntilStable: true}},
		{"dense", soup(4096), 1000, worker.Options{Dense: true}},
		{"dead", edged("dead"), 1000, worker.Options{Dense: true}},
		{"klein", edged("K4096*,4096"), 1000, worker.Options{Dense: true}},
		{"sphere", edged("S4096"), 1000, worker.Options{Dense: true}},
		{"halo1", soup(4096), 1000, worker.Options{Dense: true, Halo: 1}},
	} {
		for _, kernel := range worker.Kernels() {
			b.Run(job.name+"/"+kernel, func(b *testing.B) {
				job.options.Kernel, job.options.Workers = kernel, 1
				for seed := uint64(1); b.Loop(); seed++ {
					if job.options.UntilStable {
						_, err := worker.Settle(b.Context(), job.start(seed), job.to, job.options)
						check(b, err)
					} else {
						check(b, worker.Run(b.Context(), job.start(seed), job.to, job.options))
					}
				}
			})
		}
	}
}
