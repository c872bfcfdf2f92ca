package worker_test

import (
	"context"
	"fmt"
	"log"

	"github.com/lifebatch/lifebatch/tile"
	"github.com/lifebatch/lifebatch/worker"
)

func ExampleRunPlane() {
	rPentomino := tile.NewPlane()
	for _, cell := range [][2]int64{{1, 0}, {2, 0}, {0, 1}, {1, 1}, {1, 2}} {
		if err := rPentomino.Set(cell[0], cell[1], true); err != nil {
			log.Fatal(err)
		}
	}
	if err := worker.RunPlane(context.Background(), rPentomino, 1e18, worker.Options{}); err != nil {
		log.Fatal(err)
	}
	_, _, width, _ := rPentomino.Box()
	fmt.Printf("%v cells, spread over %.0e columns\n", rPentomino.Population(), float64(width))
	// Output: 116 cells, spread over 5e+17 columns
}
