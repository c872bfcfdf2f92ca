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
