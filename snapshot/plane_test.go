package snapshot_test

import (
	"bytes"
	"errors"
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
	rule, _ := tile.ParseRule("B12345678/S012345678")
	want := snapshot.Info{Rule: rule, Edges: "plane", Generation: 1e12, Population: math.MaxInt64, Digest: "1daf00ea65b2642c84877c06febb8870"}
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
	if _, err := snapshot.LoadNewest(dir); err == nil || !strings.Contains(err.Error(), "call snapshot.LoadPlane") {
		t.Errorf("as a torus: %v", err)
	}
}

func TestEachLoaderNamesTheOther(t *testing.T) {
	path := filepath.Join(t.TempDir(), "empty"+snapshot.Extension)
	if err := snapshot.SavePlane(path, tile.NewPlane()); err != nil {
		t.Fatal(err)
	}
	_, asTorus := snapshot.Load(path)
	_, asPlane := snapshot.LoadPlane("testdata/format1.life.zst")
	for want, err := range map[string]error{"call snapshot.LoadPlane": asTorus, "call snapshot.Load": asPlane} {
		if err == nil || !strings.HasSuffix(err.Error(), want) || errors.Is(err, snapshot.ErrDamaged) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
