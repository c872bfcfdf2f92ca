package bench_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/lifebatch/lifebatch/bench"
	"github.com/lifebatch/lifebatch/tile"
)

// Speedup on 1, 2, 4 ... and all CPUs.
func Example() {
	report, err := bench.Run(context.Background(), bench.Options{Duration: 10 * time.Second})
	if err != nil {
		log.Fatal(err)
	}
	for _, r := range report.Results {
		fmt.Printf("%3d workers: %.2f times as fast, waiting %.0f%% of the time\n", r.Workers, r.Speedup, 100*r.WaitShare)
	}
}

// Another rule, with the engine beside a plain loop.
func ExampleRun() {
	rule, err := tile.ParseRule("HighLife")
	if err != nil {
		log.Fatal(err)
	}
	report, err := bench.Run(context.Background(), bench.Options{
		Sizes:       []bench.Size{{Width: 128, Height: 128}},
		Workers:     []int{1},
		Baselines:   []bench.Baseline{bench.Naive},
		Generations: 20,
		NewTorus: func(width, height int) (*tile.Torus, error) {
			torus, err := tile.New(width, height)
			if err == nil {
				torus.SetRule(rule)
			}
			return torus, err
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	engine, loop := report.Results[0], report.Results[1]
	fmt.Println(report.Rule, loop.Baseline, "same cells:", engine.Digest == loop.Digest)
	// Output: B36/S23 naive same cells: true
}
