package edge

import (
	"math/rand/v2"
	"testing"
)

func TestCellsBeyondARowsEndsAreItsOwn(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for width := 1; width <= 200; width++ {
		line := make([]byte, (width+63)/64*8)
		for x := range width {
			line[x/8] |= byte(random.IntN(2)) << (x % 8)
		}
		cell := func(x int) uint64 {
			x = (x + 64*width) % width
			return uint64(line[x/8] >> (x % 8) & 1)
		}
		b, lastStart := Torus(width, 1, 0), 8*len(line)-64
		var sides [1]Sides
		b.ReadSides(sides[:], line, len(line))
		last, next := sides[0].Last, sides[0].East
		for i := range 64 {
			if sides[0].West>>i&1 != cell(i-64) {
				t.Fatalf("width %d: wrong cell at %d", width, i-64)
			}
		}
		for x := lastStart; x < width+64; x++ {
			if i := x - lastStart; [2]uint64{last, next}[i/64]>>(i%64)&1 != cell(x) {
				t.Fatalf("width %d: wrong cell at %d", width, x)
			}
		}
	}
}

func TestRowsWrapOrEndAtTheGhosts(t *testing.T) {
	whole, band := Torus(1, 10, 0), Torus(1, 10, 3)
	for y, want := range map[int][2]int{-21: {9, -3}, -2: {8, -2}, 4: {4, 4}, 12: {2, 12}, 30: {0, 12}} {
		if got := [2]int{whole.Row(y), band.Row(y)}; got != want {
			t.Errorf("row %d: got %v, want %v", y, got, want)
		}
	}
}
