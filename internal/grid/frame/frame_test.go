package frame

import (
	"encoding/binary"
	"image"
	"math/rand/v2"
	"testing"

	"github.com/zeebo/xxh3"

	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/tile"
)

func TestSparseHashIsXXH3(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var h sparseHash
	for length := 1; length < 20_000; length += 1 + length/3200*97 {
		for _, share := range []float64{0, 0.01, 0.5} {
			message, seed := make([]byte, length+8), random.Uint64()>>random.IntN(65)
			h.start(length, seed)
			for at := 0; at < length; at += 8 {
				if random.Float64() < share {
					binary.LittleEndian.PutUint64(message[at:], random.Uint64())
					clear(message[length:])
					h.set(at/8, binary.LittleEndian.Uint64(message[at:]))
				}
			}
			if h.finish() != xxh3.Hash128Seed(message[:length], seed) {
				t.Fatalf("%d bytes, with %v of the words set, hash wrongly", length, share)
			}
		}
	}
}

func TestAFrameIsTheGridOfItsCells(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 60 {
		within := plane.Rect{X: random.Int64N(1<<40) - 1<<39, Y: random.Int64N(400) - 200, Width: 1 + random.Int64N(1<<random.IntN(16)), Height: 1 + random.Int64N(1<<random.IntN(12))}
		want, _ := tile.New(int(within.Width), int(within.Height))
		builder := plane.NewBuilder(0)
		for range random.IntN(2000) {
			x, y := random.Int64N(within.Width), random.Int64N(within.Height)
			builder.Set(within.X+x, within.Y+y, true)
			want.Set(int(x), int(y), true)
		}
		p, _ := builder.Plane()
		if got := Digest(p, within); got != want.Digest() {
			t.Errorf("%v: the digest is %s, want %s", within, got, want.Digest())
		}
		got, _ := tile.New(want.Width(), want.Height())
		for at, piece := range Pieces(p, within, make([]byte, 1<<12)) {
			got.SetRow(at.Y, piece)
		}
		if got.Digest() != want.Digest() {
			t.Errorf("%v: the pieces have other cells", within)
		}
	}
}

func TestTheDigestOfCrowdedAndEmptyBands(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for _, within := range []plane.Rect{{X: -64, Y: 1, Width: 4096, Height: 900}, {X: 13, Y: -77, Width: 2999, Height: 1001}, {X: 5, Width: 900_000, Height: 150}} {
		want, _ := tile.New(int(within.Width), int(within.Height))
		builder := plane.NewBuilder(0)
		for range 50_000 {
			if x, y := random.Int64N(within.Width), random.Int64N(within.Height); y/200 != 2 {
				builder.Set(within.X+x, within.Y+y, true)
				want.Set(int(x), int(y), true)
			}
		}
		if p, _ := builder.Plane(); Digest(p, within) != want.Digest() {
			t.Errorf("%v: the digest is not the grid's", within)
		}
	}
}

func TestPiecesOfARowLongerThanTheWindow(t *testing.T) {
	const width = 1<<26 + 100
	builder := plane.NewBuilder(0)
	builder.Set(width-1, 1, true)
	p, _ := builder.Plane()
	var next, last image.Point
	for at, piece := range Pieces(p, plane.Rect{Width: width, Height: 2}, make([]byte, 1<<20)) {
		if at != next {
			t.Fatalf("a piece starts at %v, not %v", at, next)
		}
		if next.X += 8 * len(piece); next.X >= width {
			next = image.Pt(0, at.Y+1)
		}
		if piece[len(piece)-1] == 0x10 {
			last = at.Add(image.Pt(8*len(piece)-5, 0))
		}
	}
	if last != image.Pt(width-1, 1) {
		t.Errorf("the live cell is at %v", last)
	}
}

func TestOfPrefersOnlyAFrameThatHoldsTheCells(t *testing.T) {
	builder := plane.NewBuilder(0)
	builder.AddRun(-1, 0, 3)
	p, _ := builder.Plane()
	box, roomy := p.Box(), plane.Rect{X: -11, Y: -10, Width: 23, Height: 21}
	for preferred, want := range map[plane.Rect]plane.Rect{After(p, 10): roomy, After(p, 1e18): box, {Width: 9, Height: 9}: box} {
		if got := Of(p, preferred); got != want {
			t.Errorf("preferring %v gives %v, want %v", preferred, got, want)
		}
	}
}

func BenchmarkDigestOfAnEmptyFrame(b *testing.B) {
	for b.Loop() {
		Digest(plane.Plane{}, Centred(1<<17, 1<<17))
	}
}
