package plane

import (
	"math/rand/v2"
	"testing"
)

func TestLongRunsAreTheirCells(t *testing.T) {
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 1))
		got, want := NewBuilder(0), NewBuilder(0)
		for range 40 {
			// Few rows, so that runs overlap, and ends at multiples of 8 or 4096, so that they touch.
			grain := []int64{1, 8, 4096}[seed%3]
			x, y := grain*(random.Int64N(60_000/grain)-30_000/grain), random.Int64N(20)-10
			length := longRun + grain*(1+random.Int64N(9000/grain))
			switch random.IntN(8) {
			case 0:
				got.Set(x, y, false)
				want.Set(x, y, false)
				continue
			case 1:
				length = 100
			case 2:
				built(t, got)
			}
			got.AddRun(x, y, length)
			for ; length > 0; x, length = x+64, length-64 {
				want.AddBits(x, y, 1<<min(length, 64)-1)
			}
		}
		if got, want := built(t, got), built(t, want); !got.Equal(want) {
			t.Fatalf("seed %d: %v cells in %v, want %v in %v", seed, got.Population(), got.Box(), want.Population(), want.Box())
		}
	}
}

func TestScatteredLongRunsMakeFewNodes(t *testing.T) {
	const rows, depth = 2000, 40
	random, b, population := rand.New(rand.NewPCG(1, 2)), NewBuilder(0), int64(0)
	first := b.nodes
	for y := range int64(rows) {
		length := longRun + random.Int64N(1<<depth)
		b.AddRun(random.Int64N(1<<depth), y, length)
		population += length
	}
	if got := built(t, b).Population(); got != CountOf(population) {
		t.Errorf("got %v cells, want %d", got, population)
	}
	// The first assembler has every node that was made until its garbage was dropped.
	if made := first.store.size(); b.nodes != first || made > 4*rows*depth {
		t.Errorf("%d rows made %d nodes or more", rows, made)
	}
}

func TestMoreLongRunsThanAreGathered(t *testing.T) {
	const rows, length = 5000, 1 << 30
	b := NewBuilder(1 << 20)
	for y := range int64(rows) {
		b.AddRun(3, y, length)
	}
	if p := built(t, b); p.Population() != CountOf(rows*length) || p.Box() != (Rect{3, 0, length, rows}) {
		t.Errorf("got %v cells in %v", p.Population(), p.Box())
	}
}
