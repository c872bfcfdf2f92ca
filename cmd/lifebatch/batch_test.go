package main

import (
	"context"
	"encoding/json"
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/snapshot"
	"github.com/lifebatch/lifebatch/snapshot/pattern"
	"github.com/lifebatch/lifebatch/tile"
	"github.com/lifebatch/lifebatch/worker"
	"github.com/lifebatch/lifebatch/worker/batch"
)

// digestOf runs a command line, in which DIR stands for a folder.
func digestOf(t *testing.T, line, dir string) string {
	t.Helper()
	args := strings.Fields(line + " --json")
	for i := range args {
		args[i] = strings.ReplaceAll(args[i], "DIR", dir)
	}
	var out, notes strings.Builder
	var summary struct{ Digest string }
	if code := (&app{stdout: &out, stderr: &notes, ranks: comm.Solo{}}).execute(args); code != 0 {
		t.Fatalf("%s: exit code %d: %s", line, code, &notes)
	}
	mustSucceed(t, json.Unmarshal([]byte(out.String()), &summary))
	return summary.Digest
}

func mustSucceed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func speaksOfTheCommand(err error) bool {
	return strings.Contains(err.Error(), " --") || strings.Contains(err.Error(), "lifebatch ")
}

func TestGoAndTheCommandShareATorus(t *testing.T) {
	const command = "run --size 70x50 --soup 0.4 --seed 3 --edges dead --rule B36/S23"
	soup := func(seed uint64) *tile.Torus {
		torus, err := tile.New(70, 50)
		mustSucceed(t, err)
		rule, err := tile.ParseRule("B36/S23")
		torus.SetRule(rule)
		mustSucceed(t, errors.Join(err, torus.FillSoup(0.4, seed), torus.SetEdges("dead")))
		return torus
	}
	for _, commandStarts := range []bool{false, true} {
		dir, torus := t.TempDir(), soup(3)
		if commandStarts {
			digestOf(t, command+" --to 10 --dir DIR", dir)
		}
		mustSucceed(t, batch.Run(t.Context(), dir, torus, 20, batch.Options{Keep: batch.KeepAll}))
		digestOf(t, "resume DIR --to 30", dir)
		mustSucceed(t, batch.Run(t.Context(), dir, torus, 40, batch.Options{})) // from a snapshot's cells
		if want := digestOf(t, command+" --to 40", ""); torus.Digest() != want {
			t.Errorf("generation 40 is %s, want %s", torus.Digest(), want)
		}
		mustSucceed(t, batch.Resume(t.Context(), dir, 50, batch.Options{}))
		if got, want := digestOf(t, "info DIR", dir), digestOf(t, command+" --to 50", ""); got != want {
			t.Errorf("generation 50 is %s, want %s", got, want)
		}

		torus.Set(0, 0, !torus.Alive(0, 0))
		for name, err := range map[string]error{
			"another soup":   batch.Run(t.Context(), dir, soup(4), 60, batch.Options{}),
			"edited cells":   batch.Run(t.Context(), dir, torus, 60, batch.Options{}),
			"the plane":      batch.RunPlane(t.Context(), dir, tile.NewPlane(), 60, batch.Options{}),
			"a past target":  batch.Run(t.Context(), dir, soup(3), 45, batch.Options{}),
			"no cells":       batch.Run(t.Context(), dir, nil, 60, batch.Options{}),
			"no folder":      batch.Run(t.Context(), "", soup(3), 60, batch.Options{}),
			"too many kept":  batch.Resume(t.Context(), dir, 1e9, batch.Options{SnapshotEvery: 1}),
			"no run":         batch.Resume(t.Context(), t.TempDir(), 60, batch.Options{}),
			"a bad Keep":     batch.Resume(t.Context(), dir, 60, batch.Options{Keep: -2}),
			"a bad kernel":   batch.Resume(t.Context(), dir, 60, batch.Options{Worker: worker.Options{Kernel: "abacus"}}),
			"UntilStable":    batch.Resume(t.Context(), dir, 60, batch.Options{Worker: worker.Options{UntilStable: true}}),
			"nothing stored": batch.Resume(t.Context(), filepath.Join(dir, "none"), 60, batch.Options{}),
		} {
			if !errors.Is(err, batch.ErrRefused) || speaksOfTheCommand(err) {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
}

func TestGoAndTheCommandShareThePlane(t *testing.T) {
	const acorn = "../../examples/acorn.rle"
	for _, commandStarts := range []bool{false, true} {
		dir := t.TempDir()
		p, err := pattern.LoadPlane(acorn, pattern.Options{})
		mustSucceed(t, err)
		if commandStarts {
			digestOf(t, "run "+acorn+" --to 100 --dir DIR", dir)
		}
		stopped, stop := context.WithCancel(t.Context())
		stop()
		if err := batch.RunPlane(stopped, dir, p, 1000, batch.Options{}); !errors.Is(err, context.Canceled) || speaksOfTheCommand(err) {
			t.Errorf("a stopped run: %v", err)
		}
		mustSucceed(t, batch.RunPlane(t.Context(), dir, p, 1000, batch.Options{}))
		if got, want := digestOf(t, "resume DIR --to 2000", dir), digestOf(t, "run "+acorn+" --to 2000", ""); got != want {
			t.Errorf("generation 2000 is %s, want %s", got, want)
		}
		mustSucceed(t, batch.RunPlane(t.Context(), dir, p, 5206, batch.Options{}))
		stored, err := snapshot.LoadPlane(dir)
		if mustSucceed(t, err); p.Population().Int64() != 633 || stored.Digest() != p.Digest() {
			t.Errorf("generation %d has %v cells, and the folder %v", p.Generation(), p.Population(), stored.Population())
		}
	}
}
