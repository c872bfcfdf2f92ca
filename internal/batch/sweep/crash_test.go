package sweep

import (
	"errors"
	"reflect"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/lifebatch/lifebatch/internal/store/sweepdir"
	"github.com/lifebatch/lifebatch/internal/store/vfs/vfstest"
)

// memoryJob syncs at every meeting, and needs several.
func memoryJob(t *testing.T) (Job, *vfstest.FS) {
	job, fsys := smallJob(t), vfstest.New()
	job.FS, job.Path = fsys, "soups.csv"
	job.Sizes, job.Seeds, job.To = job.Sizes[:1], []SeedRange{{8, 10}}, 30
	job.pace = pace{meet: 100 * time.Microsecond, lead: 3}
	return job, fsys
}

// recovers finishes a job on what is left of its files.
func recovers(t *testing.T, job Job, fsys *vfstest.FS, want string) (found int64) {
	t.Helper()
	before := fsys.Files()
	job.FS = fsys
	_, found = finish(t, job)
	if got := fsys.Files()[job.Path]; got != want {
		t.Fatalf("from %q came:\n%s", before, got)
	}
	if names, err := fsys.List(sweepdir.Sweep.Dir(job.Path)); err != nil || len(names) != 2 {
		t.Fatalf("from %q came a folder with %q, %v", before, names, err)
	}
	return found
}

func TestAFileCutAnywhereIsContinued(t *testing.T) {
	job, fsys := memoryJob(t)
	job.pace, job.Engine.Workers, job.Seeds = usualPace, 1, []SeedRange{{8, 9}}
	whole, _ := finish(t, job)
	want := naiveCSV(t, job.Plan)
	for cut := 1; cut <= len(want); cut++ {
		tails := []string{""}
		if len(header) <= cut && cut < len(want) {
			tails = append(tails, "\x00"+want[cut+1:]) // a block that did not reach the disk
		}
		for _, tail := range tails {
			fsys.Put(job.Path, want[:cut]+tail)
			summary, found := finish(t, job)
			rows := max(strings.Count(want[:cut], "\n")-1, 0)
			if got := fsys.Files()[job.Path]; got != want || found != int64(rows) || !reflect.DeepEqual(summary, whole) {
				t.Fatalf("after %q, with %d rows found, the file is:\n%s", want[:cut]+tail, found, got)
			}
		}
	}
}

func TestACrashAtAnyCallLosesOnlyUnsavedSoups(t *testing.T) {
	job, fsys := memoryJob(t)
	type wreck struct {
		fsys  *vfstest.FS
		saved int64
	}
	var wrecks []wreck
	var saved int64
	watched := job
	watched.Progress = func(p Progress) { saved = p.Done }
	fsys.Before = func(_, _ string) error {
		for _, kind := range vfstest.Crashes {
			wrecks = append(wrecks, wreck{fsys.Crash(kind), saved})
		}
		return nil
	}
	if _, err := Run(t.Context(), watched); err != nil {
		t.Fatal(err)
	}
	want := naiveCSV(t, job.Plan)
	for _, w := range wrecks {
		if found := recovers(t, job, w.fsys, want); found < w.saved {
			t.Errorf("%d soups were saved, and %d found", w.saved, found)
		}
	}
	t.Logf("recovered from %d crashes", len(wrecks))
}

func TestAnErrorAtAnyCallIsReportedAndRecoveredFrom(t *testing.T) {
	job, _ := memoryJob(t)
	want := naiveCSV(t, job.Plan)
	for failAt := 1; ; failAt++ {
		fsys, calls, failed := vfstest.New(), 0, ""
		fsys.Before = func(call, path string) error {
			if calls++; calls != failAt {
				return nil
			}
			failed = call + " " + path
			return syscall.ENOSPC
		}
		job.FS = fsys
		_, err := Run(t.Context(), job)
		if err == nil && fsys.Files()[job.Path] != want || err != nil && !errors.Is(err, syscall.ENOSPC) {
			t.Errorf("%s failed: got %v and %q", failed, err, fsys.Files())
		}
		if failed == "" {
			t.Logf("recovered from %d errors", failAt-1)
			return
		}
		fsys.Before = nil
		recovers(t, job, fsys, want)
	}
}
