package snapshot_test

import (
	"bytes"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/lifebatch/lifebatch/snapshot"
	"github.com/lifebatch/lifebatch/tile"
)

func Example() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "blinker"+snapshot.Extension)

	torus, _ := tile.New(640, 480)
	for x := range 3 {
		torus.Set(x, 0, true)
	}
	torus.SetGeneration(1000)
	if err := snapshot.Save(path, torus); err != nil {
		log.Fatal(err)
	}

	loaded, err := snapshot.Load(path)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(loaded.Rule(), loaded.Generation(), loaded.Population())
	// Output: B3/S23 1000 3
}

func ExampleVerify() {
	torus, _ := tile.New(640, 480)
	var file bytes.Buffer
	if err := snapshot.Write(&file, torus); err != nil {
		log.Fatal(err)
	}
	cut := file.Bytes()[:file.Len()-1]

	info, _ := snapshot.ReadInfo(bytes.NewReader(cut))
	_, err := snapshot.Verify(bytes.NewReader(cut))
	fmt.Println(info.Width, info.Height, errors.Is(err, snapshot.ErrDamaged))
	// Output: 640 480 true
}

func ExampleSavePlane() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "far"+snapshot.Extension)

	saved := tile.NewPlane()
	if err := errors.Join(saved.Set(0, 0, true), saved.Set(1e18, -5, true), snapshot.SavePlane(path, saved)); err != nil {
		log.Fatal(err)
	}
	loaded, err := snapshot.LoadPlane(path)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(loaded.Box())
	// Output: 0 -5 1000000000000000001 6
}
