package worker_test

import (
	"context"
	"fmt"
	"log"

	"github.com/lifebatch/lifebatch/tile"
	"github.com/lifebatch/lifebatch/worker"
)

// rPentominoOn returns a square torus with the R-pentomino on it.
func rPentominoOn(side int) *tile.Torus {
	torus, err := tile.New(side, side)
	if err != nil {
		log.Fatal(err)
	}
	for _, cell := range [][2]int{{1, 0}, {2, 0}, {0, 1}, {1, 1}, {1, 2}} {
		torus.Set(cell[0], cell[1], true)
	}
	return torus
}

func ExampleRun() {
	torus := rPentominoOn(4096)
	if err := worker.Run(context.Background(), torus, 1103, worker.Options{}); err != nil {
		log.Fatal(err)
	}
	fmt.Println(torus.Population())
	// Output: 116
}

func ExampleSettle() {
	cycle, err := worker.Settle(context.Background(), rPentominoOn(256), 1e9, worker.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%+v\n", cycle)
	// Output: {Period:1024 SettledAt:2695}
}

// doubling prints the population at each power of two.
type doubling struct{}

func (doubling) Next(after int64) int64 {
	next := int64(1)
	for next <= after {
		next *= 2
	}
	return next
}

func (doubling) Record(generation, population int64) error {
	_, err := fmt.Println(generation, population)
	return err
}

func ExampleCensus() {
	if err := worker.Run(context.Background(), rPentominoOn(64), 8, worker.Options{Census: doubling{}}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// 1 6
	// 2 7
	// 4 8
	// 8 18
}
