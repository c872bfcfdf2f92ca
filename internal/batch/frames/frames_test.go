package frames

import (
	"context"
	"errors"
	"math"
	"path/filepath"
	"testing"

	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
	"github.com/lifebatch/lifebatch/internal/store/encode"
	"github.com/lifebatch/lifebatch/internal/store/gridfile"
	"github.com/lifebatch/lifebatch/internal/store/rundir"
	"github.com/lifebatch/lifebatch/internal/store/vfs/vfstest"
)

func TestScheduleAgreesWithCounting(t *testing.T) {
	for _, s := range []schedule{{0, 1}, {0, 4}, {3, 4}, {8, 4}, {5, 100}} {
		count, last := uint64(0), int64(-1)
		for generation := range int64(250) {
			isDue := generation == s.next(last)
			if isDue {
				count, last = count+1, generation
			}
			if s.has(generation) != isDue || s.countThrough(generation) != count {
				t.Fatalf("%v at %d: has %v, count %d; want %v, %d", s, generation, s.has(generation), s.countThrough(generation), isDue, count)
			}
		}
	}
	if s := (schedule{0, 1}); s.next(math.MaxInt64) != Never || s.total(math.MaxInt64) != 1<<63 {
		t.Error("the last generation overflows")
	}
}

func TestNumberingKnowsOnlyItsOwnNames(t *testing.T) {
	n, _ := parseNumbering("50%d/f%03d.png")
	if got := n.path(7); got != "50%d/f007.png" {
		t.Errorf("the path is %s", got)
	}
	for name, want := range map[string]bool{"f007.png": true, "f1234.png": true, "f07.png": false, "f0007.png": false, "f-07.png": false, "f+07.png": false, "007": false, "f.png": false} {
		if _, got := n.generationOf(name); got != want {
			t.Errorf("%s matches: %v", name, got)
		}
	}
}

// FuzzNumbering checks that a run knows the names that it writes, and no others.
func FuzzNumbering(f *testing.F) {
	f.Add("50%d/f%03d.png", "f007.png", int64(7))
	f.Add("1%d1", "111", int64(math.MaxInt64))
	f.Add("%%99d%s", "%-1", int64(0))
	f.Fuzz(func(t *testing.T, template, name string, generation int64) {
		n, _ := parseNumbering(template)
		if n == nil || generation < 0 {
			return
		}
		dir, own := filepath.Split(n.path(generation))
		if got, ok := n.generationOf(own); !ok || got != generation || dir != n.dir {
			t.Errorf("%q is not known for generation %d", dir+own, generation)
		}
		if got, ok := n.generationOf(name); ok && (got == generation) != (name == own) {
			t.Errorf("%q is taken for generation %d, and %q is that of %d", name, got, own, generation)
		}
	})
}

func TestARunOfUnknownLengthStopsAtTheLimit(t *testing.T) {
	fsys, grid := vfstest.New(), gridfile.Grid{Torus: tiletest.Glider(8, 8, 0, 0)}
	settings := rundir.Frames{Path: "all.npy", Every: 1, Cells: plane.Rect{Width: 8, Height: 8}}
	w := tiletest.Must(New(Target{Settings: settings, FS: fsys}))
	tiletest.Must(w.Check(Run{Plan: rundir.Plan{UntilStable: true, Frames: settings}, Grid: grid}))
	if w.limit != usualBytes/64 {
		t.Fatalf("the limit is %d", w.limit)
	}
	w.limit = 2
	if err := errors.Join(w.Open(context.Background()), w.Add(0, grid)); err != nil {
		t.Fatal(err)
	}
	if err := w.Add(1, grid); !errors.Is(err, ErrLimit) {
		t.Errorf("got %v", err)
	}
	if err := errors.Join(w.Sync(), w.Close()); err != nil || len(fsys.Files()["all.npy"]) != encode.NPYHeaderSize+2*64 {
		t.Errorf("the frame at the limit was not kept: %v", err)
	}
}
