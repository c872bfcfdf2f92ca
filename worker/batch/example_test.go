package batch_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/lifebatch/lifebatch/snapshot/pattern"
	"github.com/lifebatch/lifebatch/worker/batch"
)

// The same program starts the run, takes it further, and finds it done.
func ExampleRun() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)

	for _, to := range []int64{1000, 5206, 5206} {
		torus, err := pattern.Load("../../examples/acorn.rle", pattern.Options{Width: 4096, Height: 4096})
		if err != nil {
			log.Fatal(err)
		}
		if err := batch.Run(context.Background(), dir, torus, to, batch.Options{SnapshotEvery: 2000}); err != nil {
			log.Fatal(err)
		}
		fmt.Println(torus.Generation(), torus.Population())
	}
	// Output:
	// 1000 457
	// 5206 633
	// 5206 633
}
