package pattern_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/lifebatch/lifebatch/snapshot/pattern"
	"github.com/lifebatch/lifebatch/worker"
)

// Load a pattern, step it as on the infinite plane, and write the result.
func Example() {
	torus, err := pattern.Load("../../examples/glider.rle", pattern.Options{To: 40})
	if err != nil {
		log.Fatal(err)
	}
	if err := worker.Run(context.Background(), torus, 40, worker.Options{}); err != nil {
		log.Fatal(err)
	}
	if err := pattern.Write(os.Stdout, torus, pattern.WriteOptions{Format: pattern.RLE}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// #CXRLE Pos=9,9 Gen=40
	// x = 3, y = 3, rule = B3/S23:T83,83
	// bo$2bo$3o!
}

// Load a pattern onto the infinite plane, and take it a long way.
func ExampleLoadPlane() {
	glider, err := pattern.LoadPlane("../../examples/glider.rle", pattern.Options{})
	if err != nil {
		log.Fatal(err)
	}
	if err := worker.RunPlane(context.Background(), glider, 1e9, worker.Options{}); err != nil {
		log.Fatal(err)
	}
	if err := pattern.WritePlane(os.Stdout, glider, pattern.WriteOptions{Format: pattern.RLE}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// #CXRLE Pos=249999999,249999999 Gen=1000000000
	// x = 3, y = 3, rule = B3/S23
	// bo$2bo$3o!
}

func ExampleRead() {
	torus, info, err := pattern.Read(strings.NewReader("A = [0 1 0; 1 1 0]"), pattern.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("a %dx%d %s with %d live cells\n", torus.Width(), torus.Height(), info.Format, torus.Population())
	// Output: a 3x2 matrix with 3 live cells
}

// The name chooses the format that is saved, and the content the one that is loaded.
func ExampleSave() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	torus, err := pattern.Load("../../examples/glider.rle", pattern.Options{Width: 20, Height: 10})
	if err != nil {
		log.Fatal(err)
	}
	torus.SetGeneration(12)
	for _, name := range []string{"a.life.zst", "a.rle.gz", "a.npy.zst"} {
		path := filepath.Join(dir, name)
		if err := pattern.Save(path, torus); err != nil {
			log.Fatal(err)
		}
		again, err := pattern.Load(path, pattern.Options{})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(name, again.Equal(torus), again.Generation())
	}
	// Output:
	// a.life.zst true 12
	// a.rle.gz true 12
	// a.npy.zst true 0
}
