package snapshot_test

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lifebatch/lifebatch/snapshot"
	"github.com/lifebatch/lifebatch/tile"
)

// The files in testdata were written in format 1, and must never be made again.
// They are only decoded, since compressed bytes may change with any release.
func TestGoldenSnapshot(t *testing.T) {
	data, err := os.ReadFile("testdata/format1.life.zst")
	if err != nil {
		t.Fatal(err)
	}
	rule, _ := tile.ParseRule("B36/S23")
	want := snapshot.Info{Width: 67, Height: 12, Rule: rule, Generation: 1<<62 + 5, Population: 248, Digest: "e6ff887685f5f95bd896de574865d85a"}
	if got, err := snapshot.Verify(bytes.NewReader(data)); got != want || err != nil {
		t.Errorf("got %+v, %v", got, err)
	}
	torus, err := snapshot.Read(bytes.NewReader(data))
	if err != nil || torus.Digest() != want.Digest || torus.Rule() != rule || torus.Generation() != want.Generation {
		t.Errorf("another torus was read, or %v", err)
	}
}

func TestGoldenFolder(t *testing.T) {
	torus, err := snapshot.LoadNewest("testdata/format1-run")
	if err != nil || torus.Generation() != 100 || torus.Digest() != "46a5b92ddd0335b55be2069eeb22eec8" {
		t.Errorf("another torus was read, or %v", err)
	}
}

func TestAnotherFormatIsNotCalledDamaged(t *testing.T) {
	path := filepath.Join(t.TempDir(), "glider.rle")
	for _, file := range []string{"x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n", "o!"} {
		if err := os.WriteFile(path, []byte(file), 0o666); err != nil {
			t.Fatal(err)
		}
		_, errLoad := snapshot.Load(path)
		_, errRead := snapshot.Read(strings.NewReader(file))
		_, errInfo := snapshot.ReadInfo(strings.NewReader(file))
		_, errVerify := snapshot.Verify(strings.NewReader(file))
		for _, err := range []error{errLoad, errRead, errInfo, errVerify} {
			text := fmt.Sprint(err)
			if !errors.Is(err, snapshot.ErrDamaged) || strings.Contains(text, "damaged") || !strings.Contains(text, "not a snapshot") || !strings.Contains(text, "pattern.Load") {
				t.Errorf("%q: %v", file, err)
			}
		}
	}
	if _, err := snapshot.Load(path + ".missing"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file: %v", err)
	}
}

var benchFile = flag.String("snapshot", "", "a snapshot `file` to benchmark, in place of a young soup")

func benchTorus(b *testing.B) (t *tile.Torus, path string) {
	t, err := tile.New(16384, 16384)
	if *benchFile != "" {
		t, err = snapshot.Load(*benchFile)
	} else if err == nil {
		err = t.FillSoup(0.2, 1)
	}
	path = filepath.Join(b.TempDir(), "bench"+snapshot.Extension)
	if err == nil {
		err = snapshot.Save(path, t)
	}
	if err != nil {
		b.Fatal(err)
	}
	b.SetBytes(int64(t.Width()) * int64(t.Height()) / 8)
	return t, path
}

func BenchmarkSave(b *testing.B) {
	t, path := benchTorus(b)
	for b.Loop() {
		if err := snapshot.Save(path, t); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkLoad(b *testing.B) {
	_, path := benchTorus(b)
	for b.Loop() {
		if _, err := snapshot.Load(path); err != nil {
			b.Fatal(err)
		}
	}
}

func TestGoldenSnapshotWithEdges(t *testing.T) {
	data, err := os.ReadFile("testdata/format2.life.zst")
	if err != nil {
		t.Fatal(err)
	}
	rule, _ := tile.ParseRule("B2-a/S12")
	want := snapshot.Info{Width: 66, Height: 12, Rule: rule, Edges: "K66*+1,12", Population: 247, Digest: "77280bc304a3270b601b4a0ea255de5f"}
	if got, err := snapshot.Verify(bytes.NewReader(data)); got != want || err != nil {
		t.Errorf("got %+v, %v", got, err)
	}
	if torus, err := snapshot.Read(bytes.NewReader(data)); err != nil || torus.Digest() != want.Digest || torus.Edges() != want.Edges {
		t.Errorf("another torus was read, or %v", err)
	}
}
