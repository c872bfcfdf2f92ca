package snapshot_test

import (
	"bytes"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lifebatch/lifebatch/snapshot"
	"github.com/lifebatch/lifebatch/tile"
)

// The file is a square of live cells, 2*10^12+1 on a side.
func TestGoldenSnapshotOfThePlane(t *testing.T) {
	const path = "testdata/plane.life.zst"
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	const side = min(2e12+1, math.MaxInt)
	rule, _ := tile.ParseRule("B12345678/S012345678")
	want := snapshot.Info{Width: side, Height: side, Rule: rule, Edges: "plane", Generation: 1e12, Population: math.MaxInt64, Digest: "1daf00ea65b2642c84877c06febb8870"}
	if got, err := snapshot.Verify(bytes.NewReader(data)); got != want || err != nil {
		t.Errorf("got %+v, %v", got, err)
	}
	p, err := snapshot.LoadPlane(path)
	if err != nil || p.Digest() != want.Digest || p.Rule() != rule || p.Generation() != 1e12 || p.Population().String() != "4000000000004000000000001" {
		t.Errorf("another plane was read, or %v", err)
	}
}

func TestPlaneIsLoadedFromARunsFolder(t *testing.T) {
	const dir = "../cmd/lifebatch/testdata/on-the-plane/run"
	if p, err := snapshot.LoadPlane(dir); err != nil || p.Generation() != 1000 || p.Population().Int64() != 457 {
		t.Errorf("another plane was read, or %v", err)
	}
}

// The first release saved a torus for the same command, and these are its figures.
func TestPlaneIsLoadedAsTheFirstReleasesTorus(t *testing.T) {
	const dir = "../cmd/lifebatch/testdata/on-the-plane/run"
	const path = dir + "/gen-0000000000000001000.life.zst"
	want := snapshot.Info{Width: 2007, Height: 2003, Rule: tile.Life(), Edges: "plane", Generation: 1000, Population: 457, Digest: "6f10158536e67bac3bd80c7e425113d2"}
	for path, load := range map[string]func(string) (*tile.Torus, error){dir: snapshot.LoadNewest, path: snapshot.Load} {
		if got, err := load(path); err != nil || got.Width() != want.Width || got.Digest() != want.Digest || got.Generation() != want.Generation {
			t.Errorf("%s: another torus was read, or %v", path, err)
		}
	}
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, describe := range []func(io.Reader) (snapshot.Info, error){snapshot.ReadInfo, snapshot.Verify} {
		if got, err := describe(bytes.NewReader(data)); got != want || err != nil {
			t.Errorf("got %+v, %v", got, err)
		}
	}
}

func TestAnEmptyPlaneIsOneDeadCell(t *testing.T) {
	path := filepath.Join(t.TempDir(), "empty"+snapshot.Extension)
	if err := snapshot.SavePlane(path, tile.NewPlane()); err != nil {
		t.Fatal(err)
	}
	if got, err := snapshot.Load(path); err != nil || got.Width() != 1 || got.Height() != 1 || got.Population() != 0 {
		t.Errorf("another torus was read, or %v", err)
	}
}

func TestEachLoaderNamesTheOther(t *testing.T) {
	_, asTorus := snapshot.Load("testdata/plane.life.zst")
	if !errors.Is(asTorus, tile.ErrSize) {
		t.Errorf("a pattern beyond any torus gave %v", asTorus)
	}
	_, asPlane := snapshot.LoadPlane("testdata/format1.life.zst")
	for want, err := range map[string]error{"call snapshot.LoadPlane": asTorus, "call snapshot.Load": asPlane} {
		if err == nil || !strings.HasSuffix(err.Error(), want) || errors.Is(err, snapshot.ErrDamaged) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
