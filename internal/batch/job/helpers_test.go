package job

import (
	"context"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/base/progress"
	"github.com/lifebatch/lifebatch/internal/base/units"
	"github.com/lifebatch/lifebatch/internal/batch/stats"
	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/comm/commtest"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/store/gridfile"
	"github.com/lifebatch/lifebatch/internal/store/rundir"
	"github.com/lifebatch/lifebatch/internal/store/snapfile"
	"github.com/lifebatch/lifebatch/internal/store/vfs/vfstest"
)

const (
	dir       = "/runs/a"
	statsPath = "/results/stats.csv"
	outPath   = "/results/out.pbm"
)

// soupRun has every kind of output.
func soupRun(to int64) Request {
	return Request{
		Dir:   dir,
		Start: &Start{Source: gridfile.Source{Size: units.Size{Width: 21, Height: 18}}, Soup: &rundir.Soup{Density: 0.4, Seed: 1}},
		To:    &to, SnapshotEvery: 10, Keep: 2,
		Out: outPath, Stats: statsPath, Spacing: stats.Spacing{Every: 4},
	}
}

func newDisk() *vfstest.FS {
	fsys := vfstest.New()
	fsys.Put("/results/notes.txt", "not the run's")
	fsys.Put(framesDir+"notes.txt", "not the run's")
	return fsys
}

type outcome struct {
	*Summary
	err   error
	notes string
}

func run(fsys *vfstest.FS, request Request) outcome {
	return runOn(context.Background(), comm.Solo{}, fsys, request)
}

func runOn(ctx context.Context, r comm.Comm, fsys *vfstest.FS, request Request) outcome {
	var notes strings.Builder
	summary, err := Run(ctx, Env{FS: fsys, Comm: r, Stdout: io.Discard, Line: progress.New(&notes)}, request)
	return outcome{summary, err, notes.String()}
}

// runRanks returns the first rank's outcome, and checks that the others agree.
// Only the last rank hears that ctx has ended.
func runRanks(t *testing.T, ctx context.Context, ranks int, fsys *vfstest.FS, request Request) outcome {
	t.Helper()
	outcomes := make([]outcome, ranks)
	commtest.Run(ranks, func(r comm.Comm) {
		own := context.Background()
		if r.Rank() == ranks-1 {
			own = ctx
		}
		outcomes[r.Rank()] = runOn(own, r, fsys, request)
	})
	for rank, o := range outcomes {
		if first := outcomes[0]; exit.Code(o.err) != exit.Code(first.err) || o.result() != first.result() {
			t.Fatalf("rank %d ended with %+v, %v, but rank 0 with %+v, %v", rank, o.result(), o.err, first.result(), first.err)
		}
	}
	return outcomes[0]
}

// A result is the part of a summary that must not depend on how it was reached.
type result struct {
	generation, period, width int64
	population                plane.Count
	digest                    string
	status                    Status
	bound                     bool
}

func (o outcome) result() result {
	if o.Summary == nil {
		return result{}
	}
	return result{o.Generation, o.Period, o.Width, o.Population, o.Digest, o.Status, o.Bound}
}

func (o outcome) mustEnd(t *testing.T, code int, mention string) outcome {
	t.Helper()
	if said := errors.Join(o.err, errors.New(o.notes)).Error(); exit.Code(o.err) != code || !strings.Contains(said, mention) {
		t.Fatalf("got exit code %d and %q; want %d and %q", exit.Code(o.err), said, code, mention)
	}
	return o
}

// An unbroken run is what every broken one must come to.
type unbroken struct {
	result result
	files  map[string]string
}

func runUnbroken(t *testing.T, request Request) unbroken {
	t.Helper()
	fsys := newDisk()
	return unbroken{run(fsys, request).mustEnd(t, 0, "").result(), fsys.Files()}
}

func (want unbroken) check(t *testing.T, story string, fsys *vfstest.FS, got outcome) {
	t.Helper()
	if got.err != nil || got.result() != want.result {
		t.Fatalf("%s: got %+v, %v; want %+v\n%s", story, got.result(), got.err, want.result, got.notes)
	}
	files := fsys.Files()
	for _, path := range []string{statsPath, outPath, "/results/notes.txt"} {
		if files[path] != want.files[path] {
			t.Fatalf("%s: %s is\n%q, want\n%q", story, path, files[path], want.files[path])
		}
	}
	if got, want := framesAmong(files), framesAmong(want.files); !maps.Equal(got, want) {
		t.Fatalf("%s: the frames are\n%q, want\n%q", story, got, want)
	}
	if good := goodSnapshots(fsys); len(good) == 0 || slices.Max(good) != want.result.generation {
		t.Fatalf("%s: the snapshots are %v", story, good)
	}
}

// goodSnapshots returns the generations that the folder could go on from.
func goodSnapshots(fsys *vfstest.FS) (generations []int64) {
	files := fsys.Files()
	for _, path := range slices.Sorted(maps.Keys(files)) {
		if h, err := snapfile.Verify(strings.NewReader(files[path])); err == nil && strings.HasSuffix(path, snapfile.Extension) {
			generations = append(generations, h.Generation)
		}
	}
	return generations
}

func snapshotPath(t *testing.T, fsys *vfstest.FS, generation int64) string {
	t.Helper()
	listing, _ := rundir.List(fsys, dir)
	for _, s := range listing.Snapshots {
		if s.Generation == generation {
			return s.Path
		}
	}
	t.Fatalf("no snapshot of generation %d in %v", generation, listing.Snapshots)
	return ""
}

// counting numbers the calls on a file system from 1, and passes them to do
// one at a time.
func counting(fsys *vfstest.FS, do func(n int, call, path string) error) (calls *int) {
	var mu sync.Mutex
	calls = new(int)
	fsys.Before = func(call, path string) error {
		mu.Lock()
		defer mu.Unlock()
		*calls++
		return do(*calls, call, path)
	}
	return calls
}
