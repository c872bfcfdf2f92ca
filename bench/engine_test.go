package bench_test

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/lifebatch/lifebatch/tile"
	"github.com/lifebatch/lifebatch/worker"
)

// BenchmarkKernel steps a torus that fits in the cache, on one worker.
func BenchmarkKernel(b *testing.B) {
	for _, kernel := range worker.Kernels() {
		for _, rule := range []string{"Life", "HighLife", "DayAndNight"} {
			b.Run(fmt.Sprintf("kernel=%s/rule=%s", kernel, rule), func(b *testing.B) {
				stepDensely(b, 1024, 1024, rule, worker.Options{Workers: 1, Kernel: kernel})
			})
		}
	}
}

// BenchmarkPool steps tori from the cache's size to far past it.
func BenchmarkPool(b *testing.B) {
	for _, size := range [][2]int{{64, 64}, {512, 512}, {4096, 4096}, {10007, 9001}, {16384, 16384}} {
		for workers := 1; workers <= runtime.GOMAXPROCS(0); workers *= 2 {
			b.Run(fmt.Sprintf("size=%dx%d/workers=%d", size[0], size[1], workers), func(b *testing.B) {
				stepDensely(b, size[0], size[1], "Life", worker.Options{Workers: workers})
			})
		}
	}
}

// BenchmarkHalo shows what exchanging more often costs. Depth 0 is the tuned one.
func BenchmarkHalo(b *testing.B) {
	for _, halo := range []int{1, 4, 16, 64, 0} {
		b.Run(fmt.Sprintf("halo=%d", halo), func(b *testing.B) {
			stepDensely(b, 4096, 4096, "Life", worker.Options{Halo: halo})
		})
	}
}

func stepDensely(b *testing.B, width, height int, ruleName string, options worker.Options) {
	must := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	rule, err := tile.ParseRule(ruleName)
	must(err)
	torus, err := tile.New(width, height)
	must(err)
	torus.SetRule(rule)
	must(torus.FillSoup(0.5, 1))
	options.Dense = true
	pool, err := worker.New(torus, options)
	must(err)
	defer pool.Close()

	const generations = 256
	must(pool.Run(b.Context(), generations))
	b.ReportAllocs()
	for b.Loop() {
		must(pool.Run(b.Context(), torus.Generation()+generations))
	}
	b.ReportMetric(float64(width)*float64(height)*generations*float64(b.N)/b.Elapsed().Seconds()/1e9, "Gcells/s")
}
