package search

import (
	"testing"

	"github.com/lifebatch/lifebatch/internal/kernel"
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
	for _, rule := range []string{"HighLife", "DayAndNight", "tlife", "B36/S125", "Seeds"} {
		run(rule, "", "C1", rule)
	}
}
