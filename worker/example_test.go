package worker_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/lifebatch/lifebatch/tile"
	"github.com/lifebatch/lifebatch/worker"
)

// This steps a random soup under HighLife, with dead cells beyond its edges.
func Example() {
	torus, err := tile.New(512, 512)
	if err != nil {
		log.Fatal(err)
	}
	rule, err := tile.ParseRule("B36/S23")
	if err != nil {
		log.Fatal(err)
	}
	torus.SetRule(rule)
	if err := errors.Join(torus.SetEdges("dead"), torus.FillSoup(0.35, 1)); err != nil {
		log.Fatal(err)
	}

	if err := worker.Run(context.Background(), torus, 1000, worker.Options{}); err != nil {
		log.Fatal(err)
	}
	fmt.Println(torus.Generation(), torus.Population())
	// Output: 1000 7845
}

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

// This counts the objects that the R-pentomino leaves.
func ExampleRun_objects() {
	torus := rPentominoOn(1024)
	if err := worker.Run(context.Background(), torus, 1200, worker.Options{}); err != nil {
		log.Fatal(err)
	}
	census, err := torus.Census(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	for _, object := range census.Objects[:2] {
		fmt.Println(object.Count, object.Name, object.Apgcode)
	}
	// Output:
	// 8 block xs4_33
	// 6 glider xq4_153
}

// Each cell is updated with probability 0.9, and then flipped with probability 0.001.
func ExampleRun_chance() {
	torus := rPentominoOn(128)
	if err := torus.SetChance(0.9, 0.001, 7); err != nil {
		log.Fatal(err)
	}
	if err := worker.Run(context.Background(), torus, 100, worker.Options{}); err != nil {
		log.Fatal(err)
	}
	fmt.Println(torus.Population())
	// Output: 60
}

// This steps a torus in stages, and looks at it after each.
func ExamplePool() {
	torus := rPentominoOn(1024)
	pool, err := worker.New(torus, worker.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer pool.Close()
	for _, generation := range []int64{10, 100, 1000} {
		if err := pool.Run(context.Background(), generation); err != nil {
			log.Fatal(err)
		}
		fmt.Println(generation, torus.Population())
	}
	// Output:
	// 10 11
	// 100 121
	// 1000 156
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
