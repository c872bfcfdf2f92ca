package snapshot_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/lifebatch/lifebatch/snapshot"
	"github.com/lifebatch/lifebatch/snapshot/pattern"
	"github.com/lifebatch/lifebatch/worker"
)

func evolve(ctx context.Context, in, out string) error {
	torus, err := pattern.Load(in, pattern.Options{Width: 4096, Height: 4096})
	if err != nil {
		return err
	}
	if err := worker.Run(ctx, torus, 5206, worker.Options{}); err != nil {
		return err
	}
	fmt.Println(torus.Population())
	return snapshot.Save(out, torus)
}

// Load a pattern, step it on all cores, and save it.
func Example_wholeJob() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	if err := evolve(context.Background(), "../examples/acorn.rle", filepath.Join(dir, "acorn.life.zst")); err != nil {
		log.Fatal(err)
	}
	// Output: 633
}
