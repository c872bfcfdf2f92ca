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
				stepSoup(b, 1024, 1024, rule, worker.Options{Dense: true, Workers: 1, Kernel: kernel})
			})
		}
	}
}

// BenchmarkPool steps tori from the cache's size to far past it.
func BenchmarkPool(b *testing.B) {
	for _, size := range [][2]int{{64, 64}, {512, 512}, {4096, 4096}, {10007, 9001}, {16384, 16384}} {
		for workers := 1; workers <= runtime.GOMAXPROCS(0); workers *= 2 {
			b.Run(fmt.Sprintf("size=%dx%d/workers=%d", size[0], size[1], workers), func(b *testing.B) {
				stepSoup(b, size[0], size[1], "Life", worker.Options{Dense: true, Workers: workers})
			})
		}
	}
}

// BenchmarkHalo shows what exchanging more often costs. Depth 0 is the tuned one.
func BenchmarkHalo(b *testing.B) {
	for _, halo := range []int{1, 4, 16, 64, 0} {
		b.Run(fmt.Sprintf("halo=%d", halo), func(b *testing.B) {
			stepSoup(b, 4096, 4096, "Life", worker.Options{Dense: true, Halo: halo})
		})
	}
}

// BenchmarkLoneGlider times sparse passes, which should not depend on the area.
// The sides differ by one, so that the glider takes too long to circle for a jump.
func BenchmarkLoneGlider(b *testing.B) {
	for _, side := range []int{4096, 65536} {
		b.Run(fmt.Sprintf("side=%d", side), func(b *testing.B) {
			torus, err := tile.New(side, side-1)
			must(b, err)
			must(b, torus.FillSoup(0, 0)) // so that the timed part meets no page fault
			for _, cell := range [][2]int{{1, 0}, {2, 1}, {0, 2}, {1, 2}, {2, 2}} {
				torus.Set(cell[0], cell[1], true)
			}
			const generations = 6000
			if timePool(b, torus, generations, worker.Options{}).Repeats {
				b.Fatal("the glider has circled; use a shorter -benchtime")
			}
			b.ReportMetric(float64(b.Elapsed())/generations/float64(b.N), "ns/generation")
		})
	}
}

// BenchmarkBoiling shows what the default engine costs where it cannot help.
func BenchmarkBoiling(b *testing.B) {
	for _, side := range []int{256, 1024, 4096} {
		for _, dense := range []bool{true, false} {
			b.Run(fmt.Sprintf("side=%d/dense=%v", side, dense), func(b *testing.B) {
				stepSoup(b, side, side, "Seeds", worker.Options{Workers: 1, Dense: dense})
			})
		}
	}
}

func stepSoup(b *testing.B, width, height int, ruleName string, options worker.Options) {
	rule, err := tile.ParseRule(ruleName)
	must(b, err)
	torus, err := tile.New(width, height)
	must(b, err)
	torus.SetRule(rule)
	must(b, torus.FillSoup(0.5, 1))
	const generations = 1024
	timePool(b, torus, generations, options)
	b.ReportMetric(float64(width)*float64(height)*generations*float64(b.N)/b.Elapsed().Seconds()/1e9, "Gcells/s")
}

// timePool steps a torus that many generations for each iteration, after a warm-up.
func timePool(b *testing.B, torus *tile.Torus, generations int64, options worker.Options) worker.Status {
	pool, err := worker.New(torus, options)
	must(b, err)
	defer pool.Close()
	must(b, pool.Run(b.Context(), generations))
	b.ReportAllocs()
	for b.Loop() {
		must(b, pool.Run(b.Context(), torus.Generation()+generations))
	}
	return pool.Status()
}

func must(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}
