package raster

import (
	"fmt"
	"image"

	"github.com/dustin/go-humanize"

	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/tile"
)

// Embed returns a torus of a size that is no smaller than box, with box's
// cells in the middle, and with its rule and generation.
func Embed(box *tile.Torus, size image.Point) (*tile.Torus, error) {
	if err := cells.CheckSize(size.X, size.Y, 1); err != nil {
		return nil, err
	}
	// Both are held at once.
	if need := cells.Footprint(size.X, size.Y); need > FreeMemory(box) {
		return nil, fmt.Errorf("%w %dx%d: it needs %s of memory, and the pattern leaves %s",
			tile.ErrSize, size.X, size.Y, humanize.IBytes(uint64(need)), humanize.IBytes(uint64(FreeMemory(box))))
	}
	t, err := tile.New(size.X, size.Y)
	if err != nil {
		return nil, err
	}
	t.SetRule(box.Rule())
	t.SetGeneration(box.Generation())
	corner := Centred(Centre(Whole(t)), Whole(box).Size()).Min
	for y := range box.Height() {
		from, to := rowOf(box, y), rowOf(t, corner.Y+y).line[corner.X/8:]
		if allZero(from.line) {
			continue
		}
		for i, eight := range from.line[:(box.Width()+7)/8] {
			to[i] |= eight << (corner.X % 8)
			if carry := eight >> (8 - corner.X%8); carry != 0 {
				to[i+1] = carry
			}
		}
	}
	return t, nil
}

// PlaneSize returns the size of a torus on which nothing in box can wrap by
// generation to. For a far generation it is too large to make, but does not overflow.
func PlaneSize(box *tile.Torus, to int64) image.Point {
	reach := int(min(max(to-box.Generation(), 0), 1<<40))
	return Whole(box).Inset(-reach - 1).Size()
}
