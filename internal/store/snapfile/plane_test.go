package snapfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/grid/rule"
	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
)

// scattered returns so many random words of cells, within a distance of the origin.
func scattered(words int, within int64) plane.Plane {
	random, b := rand.New(rand.NewPCG(1, uint64(words))), plane.NewBuilder(0)
	for range words {
		b.AddBits(random.Int64N(2*within)-within, random.Int64N(2*within)-within, random.Uint64())
	}
	p := tiletest.Must(b.Plane())
	p.Rule, p.Generation = tiletest.Must(rule.Parse("B2-a/S12")), int64(words)
	return p
}

// solid returns a square of live cells, 2^level on a side.
func solid(level int) plane.Plane {
	a, node := plane.NewAssembler(0), plane.Leaf(1<<64-1)
	for node.Level() < level {
		node = a.Join([4]plane.Node{node, node, node, node})
	}
	return tiletest.Must(a.Plane(node))
}

func savedPlane(t testing.TB, p plane.Plane, frame plane.Rect) []byte {
	var file bytes.Buffer
	if err := WritePlane(&file, p, frame); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func TestPlanesReadBack(t *testing.T) {
	frame := plane.Rect{X: -500, Y: -400, Width: 1000, Height: 801}
	for name, p := range map[string]plane.Plane{
		"empty": scattered(0, 1), "small": scattered(9, 100), "far": scattered(9, plane.Limit-64),
		"several frames": scattered(40_000, 1000), "2^120 cells": solid(60),
	} {
		data := savedPlane(t, p, frame)
		got, h, err := ReadPlane(bytes.NewReader(data))
		if err != nil || got.Digest() != p.Digest() || got.Rule != p.Rule || got.Generation != p.Generation {
			t.Errorf("%s: another plane was read, or %v", name, err)
		}
		if want := (PlaneHeader{p.Population(), p.Box(), frame}); h.Plane != want || !h.IsPlane() || le.Uint32(data[SniffSize:]) != 2 {
			t.Errorf("%s: the header is %+v, want %+v in version 2", name, h, want)
		}
		if _, err := Read(bytes.NewReader(data)); !errors.Is(err, ErrPlane) {
			t.Errorf("%s: read as a torus, it gave %v", name, err)
		}
	}
	if _, _, err := ReadPlane(bytes.NewReader(saved(t, 9, 9, 1))); !errors.Is(err, ErrTorus) {
		t.Errorf("a torus, read as a plane, gave %v", err)
	}
}

func TestPlaneDecompressesToMacrocell(t *testing.T) {
	b := plane.NewBuilder(0)
	b.AddRun(0, 2, 3)
	p := tiletest.Must(b.Plane())
	p.Generation = 7
	decoder := tiletest.Must(zstd.NewReader(bytes.NewReader(savedPlane(t, p, plane.Rect{}))))
	defer decoder.Close()
	const want = "[M2] (lifebatch)\n#R B3/S23\n#G 7\n$***$\n4 1 0 0 0\n5 2 0 0 0\n6 3 0 0 0\n7 0 0 0 4\n"
	if got, err := io.ReadAll(decoder); string(got) != want || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}

// withText returns a file whose checksums are all right, with a frame for each text.
func withText(t testing.TB, h Header, texts ...string) (parts [][]byte) {
	var file bytes.Buffer
	w := tiletest.Must(newTextWriter(&file, h))
	for _, text := range texts {
		parts = append(parts, slices.Clone(file.Next(file.Len())))
		if w.frames[0].text, w.filled = []byte(text), 1; w.flush() != nil {
			t.Fatal("cannot write")
		}
	}
	return append(parts, file.Bytes(), endMark(h, w.offset))
}

func TestAllDamageToAPlaneIsFound(t *testing.T) {
	p := scattered(2, 40)
	data := savedPlane(t, p, plane.Rect{Width: 5, Height: 5})
	h := tiletest.Must(ReadHeader(bytes.NewReader(data)))
	text := string(tiletest.Must(io.ReadAll(tiletest.Must(zstd.NewReader(bytes.NewReader(data))))))
	own := withText(t, h, text[:20], text[20:90], text[90:])
	data = slices.Concat(own...)
	if _, err := Verify(bytes.NewReader(data)); err != nil {
		t.Fatal(err)
	}

	spoiled := map[string][]byte{"one more byte": append(slices.Clone(data), 0), "twice": slices.Concat(data, data)}
	for i := range data {
		spoiled[fmt.Sprint("cut to ", i)] = data[:i]
		for bit := range 8 {
			flipped := slices.Clone(data)
			flipped[i] ^= 1 << bit
			spoiled[fmt.Sprintf("byte %d, bit %d", i, bit)] = flipped
		}
	}
	for i := range own {
		spoiled[fmt.Sprint("without part ", i)] = slices.Concat(slices.Delete(slices.Clone(own), i, i+1)...)
		spoiled[fmt.Sprint("repeating part ", i)] = slices.Concat(slices.Insert(slices.Clone(own), i, own[i])...)
		for j := range i {
			swapped := slices.Clone(own)
			swapped[i], swapped[j] = own[j], own[i]
			spoiled[fmt.Sprintf("parts %d and %d swapped", i, j)] = slices.Concat(swapped...)
		}
	}
	for _, wrong := range []string{
		strings.Replace(text, "*", ".", 1), text[:len(text)-1], "*$\n", "4 1 0 0 0\n", "*$\n5 1 0 0 0\n",
		"*********$\n", "*$\n4 1 0 0\n", "*$\n4 1 0 0 0 0\n", "99 0 0 0 0\n", strings.Repeat("$", 1<<17),
	} {
		spoiled[fmt.Sprintf("the text %.20q", wrong)] = slices.Concat(withText(t, h, wrong)...)
	}
	for name, data := range spoiled {
		if _, err := Verify(bytes.NewReader(data)); !errors.Is(err, ErrDamaged) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	t.Logf("%d damaged files", len(spoiled))
}

// FuzzReadPlane gives the reader any text under right checksums.
func FuzzReadPlane(f *testing.F) {
	f.Add("$***$\n4 1 0 0 0\n5 2 0 0 2\n")
	h := tiletest.Must(ReadHeader(bytes.NewReader(savedPlane(f, solid(4), plane.Rect{}))))
	f.Fuzz(func(t *testing.T, text string) {
		p, _, err := ReadPlane(bytes.NewReader(slices.Concat(withText(t, h, text)...)))
		if err == nil && p.Digest() != solid(4).Digest() || err != nil && !errors.Is(err, ErrDamaged) {
			t.Errorf("got %v cells, and %v", p.Population(), err)
		}
	})
}
