package pattern_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
	"github.com/lifebatch/lifebatch/snapshot"
	"github.com/lifebatch/lifebatch/snapshot/pattern"
	"github.com/lifebatch/lifebatch/tile"
)

func TestSnapshotsOfATorus(t *testing.T) {
	torus := tiletest.WithEdges(tiletest.Soup(70, 30, 0.4, 1), "K70*,30")
	torus.SetRule(tiletest.Must(tile.ParseRule("B02a/S12")))
	torus.SetGeneration(99)
	path := filepath.Join(t.TempDir(), "a.LIFE.zst")
	if err := pattern.Save(path, torus); err != nil {
		t.Fatal(err)
	}
	warn := func(warning error) { t.Error(warning) }
	for _, got := range []*tile.Torus{
		tiletest.Must(snapshot.Load(path)),
		tiletest.Must(pattern.Load(path, pattern.Options{Warn: warn})),
		tiletest.Must(pattern.Load(path, pattern.Options{Width: 70, Height: 30, Warn: warn})),
	} {
		if !got.Equal(torus) || got.Rule() != torus.Rule() || got.Edges() != "K70*,30" || got.Generation() != 99 {
			t.Errorf("got %v:%s at %d", got.Rule(), got.Edges(), got.Generation())
		}
	}
	if got := tiletest.Must(pattern.Load(path, pattern.Options{Edges: "dead", Rule: new(tile.Life())})); got.Edges() != "P70,30" || got.Rule() != tile.Life() {
		t.Errorf("the options gave %v:%s", got.Rule(), got.Edges())
	}
	if p := tiletest.Must(pattern.LoadPlane(path, pattern.Options{Edges: "T0,0"})); p.Population().Int64() != torus.Population() || p.Generation() != 99 {
		t.Errorf("on the plane there are %v cells at %d", p.Population(), p.Generation())
	}
	if _, err := pattern.Load(path, pattern.Options{Width: 71, Height: 30}); !errors.Is(err, pattern.ErrInvalid) {
		t.Errorf("another size gives %v", err)
	}
	data := tiletest.Must(os.ReadFile(path))
	for i := range data {
		damaged := bytes.Clone(data)
		damaged[i] ^= 4
		if _, _, err := pattern.Read(bytes.NewReader(damaged), pattern.Options{}); !errors.Is(err, pattern.ErrInvalid) {
			t.Errorf("damage to byte %d gives %v", i, err)
		}
	}
}

func TestSnapshotsOfThePlane(t *testing.T) {
	p := tile.NewPlane()
	p.Set(-3, 2, true)
	p.SetGeneration(5)
	near, far := filepath.Join(t.TempDir(), "near.life.zst"), filepath.Join(t.TempDir(), "far.life.zst")
	err := pattern.SavePlane(near, p)
	if err := errors.Join(err, p.Set(1<<50, 0, true), pattern.SavePlane(far, p)); err != nil {
		t.Fatal(err)
	}
	for _, got := range []*tile.Plane{tiletest.Must(snapshot.LoadPlane(far)), tiletest.Must(pattern.LoadPlane(far, pattern.Options{}))} {
		if !got.Equal(p) || got.Generation() != 5 {
			t.Errorf("got %v cells at %d", got.Population(), got.Generation())
		}
	}
	if torus := tiletest.Must(pattern.Load(near, pattern.Options{Width: 10, Height: 10})); !torus.Alive(2, 7) || torus.Generation() != 5 {
		t.Error("the cell is out of place on a torus")
	}
}
