package search

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/lifebatch/lifebatch/internal/kernel"
	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
)

// BenchmarkSearch has a soup for its operation.
func BenchmarkSearch(b *testing.B) {
	run := func(name, kernel, symmetry, rule string) {
		b.Run(name, func(b *testing.B) {
			job := jobOf(b, symmetry, rule, int64(b.N))
			job.Workers, job.Kernel, job.Path, job.pace = 1, kernel, "", usualPace
			if _, err := Run(b.Context(), job); err != nil {
				b.Fatal(err)
			}
		})
	}
	for _, name := range kernel.Names() {
		run(name, name, "C1", "Life")
	}
	run("D8_1", "", "D8_1", "Life")
	for _, rule := range []string{"HighLife", "DayAndNight", "tlife", "JustFriends", "Seeds"} {
		run(rule, "", "C1", rule)
	}
}

// BenchmarkPublishedCensus is also a test, which takes too long to run with the others.
// It wants the same objects as apgsearch found, with counts within 0.1% or 1.
func BenchmarkPublishedCensus(b *testing.B) {
	job := jobOf(b, "C1", "Life", 200_000)
	job.Workers, job.Path, job.pace = 0, "", usualPace
	var counts map[string]int64
	for b.Loop() {
		counts = countsOf(tiletest.Must(Run(b.Context(), job)))
	}
	for line := range strings.Lines(string(tiletest.Must(os.ReadFile("testdata/benchseed.txt")))) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		var code string
		var published int64
		tiletest.Must(fmt.Sscan(line, &code, &published))
		if strings.HasPrefix(code, "yl") {
			code, _, _ = strings.Cut(code, "_")
		}
		if count := counts[code]; count == 0 || max(count-published, published-count) > max(published/1000, 1) {
			b.Errorf("%s: %d, and %d published", code, count, published)
		} else if count != published {
			b.Logf("%s: %d, and %d published", code, count, published)
		}
		delete(counts, code)
	}
	if len(counts) > 0 {
		b.Errorf("these are not published: %v", counts)
	}
}
