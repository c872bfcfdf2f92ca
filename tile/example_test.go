package tile_test

import (
	"fmt"
	"log"

	"github.com/lifebatch/lifebatch/tile"
)

func Example() {
	torus, err := tile.New(100, 70)
	if err != nil {
		log.Fatal(err)
	}
	torus.Set(-1, 0, true) // coordinates wrap
	fmt.Println(torus.Alive(99, 0), torus.Population(), torus.Rule())
	// Output: true 1 B3/S23
}

func ExampleParseRule() {
	for _, text := range []string{"23/3", "HighLife", "s/b2"} {
		rule, err := tile.ParseRule(text)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(rule)
	}
	// Output:
	// B3/S23
	// B36/S23
	// B2/S
}

func ExampleTorus_SetEdges() {
	torus, err := tile.New(30, 20)
	if err != nil {
		log.Fatal(err)
	}
	for _, edges := range []string{"dead", "K30*,20", "wrap"} {
		if err := torus.SetEdges(edges); err != nil {
			log.Fatal(err)
		}
		fmt.Println(torus.Edges())
	}
	// Output:
	// P30,20
	// K30*,20
	// T30,20
}

func ExampleTorus_Paste() {
	blinker, _ := tile.New(3, 1)
	blinker.FillSoup(1, 0)
	torus, _ := tile.New(8, 8)
	before := torus.Clone()

	torus.Paste(blinker, 6, 2) // across the right edge
	for x, y := range torus.Cells(0, 0, torus.Width(), torus.Height()) {
		fmt.Println(x, y)
	}
	fmt.Println(torus.Equal(before))
	// Output:
	// 0 2
	// 6 2
	// 7 2
	// false
}

func ExamplePlane_Paste() {
	domino := tile.NewPlane()
	domino.Set(0, 0, true)
	domino.Set(1, 0, true)

	both := domino.Clone()
	if err := both.Paste(domino, 1e15, -3); err != nil {
		log.Fatal(err)
	}
	for x, y := range both.Cells(both.Box()) {
		fmt.Println(x, y)
	}
	fmt.Println(both.Equal(domino))
	// Output:
	// 1000000000000000 -3
	// 1000000000000001 -3
	// 0 0
	// 1 0
	// false
}
