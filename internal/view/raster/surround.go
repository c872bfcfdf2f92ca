package raster

import (
	"image"

	"github.com/lifebatch/lifebatch/tile"
)

// Surround returns a torus of a size that is no smaller than box, with box's
// cells in the middle, and with its rule and generation.
func Surround(box *tile.Torus, size image.Point) (*tile.Torus, error) {
	t, err := tile.New(size.X, size.Y)
	if err != nil {
		return nil, err
	}
	t.SetRule(box.Rule())
	t.SetGeneration(box.Generation())
	corner := Centred(Centre(Whole(t)), Whole(box).Size()).Min
	from, to := newRow(box), make([]byte, (size.X+7)/8+1)
	for y := range box.Height() {
		if !from.load(y) {
			continue
		}
		clear(to)
		shifted, shift := to[corner.X/8:], corner.X%8
		for i, eight := range from.packed[:(box.Width()+7)/8] {
			shifted[i] |= eight >> shift
			shifted[i+1] = eight << (8 - shift)
		}
		t.SetRow(corner.Y+y, to)
	}
	return t, nil
}

// PlaneSize returns the size of a torus on which nothing in box can wrap by
// generation to. For a far generation it is too large to make, but does not overflow.
func PlaneSize(box *tile.Torus, to int64) image.Point {
	reach := int(min(max(to-box.Generation(), 0), 1<<40))
	return Whole(box).Inset(-reach - 1).Size()
}
