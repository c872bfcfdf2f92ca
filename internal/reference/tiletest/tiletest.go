// Package tiletest makes tori for tests. A failure panics, so that the
// functions also serve in fuzz targets and on any goroutine.
package tiletest

import (
	"image"

	"github.com/lifebatch/lifebatch/tile"
)

// Must returns value, unless there is an error.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Soup returns a new torus of random cells.
func Soup(width, height int, density float64, seed uint64) *tile.Torus {
	torus := Must(tile.New(width, height))
	return Must(torus, torus.FillSoup(density, seed))
}

// Glider returns a torus with a glider that heads down and right from (x, y).
func Glider(width, height, x, y int) *tile.Torus {
	torus := Must(tile.New(width, height))
	for _, cell := range []image.Point{{1, 0}, {2, 1}, {0, 2}, {1, 2}, {2, 2}} {
		torus.Set(x+cell.X, y+cell.Y, true)
	}
	return torus
}
