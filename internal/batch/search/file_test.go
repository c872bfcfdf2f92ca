package search

import (
	"errors"
	"maps"
	"strings"
	"syscall"
	"testing"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/store/sweepdir"
	"github.com/lifebatch/lifebatch/internal/store/vfs/vfstest"
)

// briefJob has soups that end within a few generations.
func briefJob(t *testing.T) (Job, *vfstest.FS) {
	job := jobOf(t, "C1", "B/S23", 3)
	job.Workers, job.pace.stock = 1, 2
	return job, job.FS.(*vfstest.FS)
}

// recovers finishes a job on what is left of its files, and returns how many soups it found done.
func recovers(t *testing.T, job Job, fsys *vfstest.FS, want [2]string) int64 {
	t.Helper()
	before, found := fsys.Files(), int64(-1)
	job.FS, job.Progress = fsys, func(done int64) {
		if found < 0 {
			found = done
		}
	}
	if _, got := finish(t, job); got != want || len(fsys.Files()) != 3 {
		t.Fatalf("from %q came %q", before, fsys.Files())
	}
	return found
}

func TestACrashAtAnyCallLosesOnlyUnsavedSoups(t *testing.T) {
	job, fsys := briefJob(t)
	saved, wrecks := int64(0), map[*vfstest.FS]int64{}
	watched := job
	watched.Progress = func(done int64) { saved = done }
	fsys.Before = func(_, _ string) error {
		for _, kind := range vfstest.Crashes {
			wrecks[fsys.Crash(kind)] = saved
		}
		return nil
	}
	_, want := finish(t, watched)
	for wreck, saved := range wrecks {
		if found := recovers(t, job, wreck, want); found < saved {
			t.Fatalf("%d soups were saved, but %d found", saved, found)
		}
	}
}

func TestAnErrorAtAnyCallCanBeRecoveredFrom(t *testing.T) {
	job, _ := briefJob(t)
	_, want := finish(t, job)
	for failing, reached := 0, true; reached; failing++ {
		job, fsys := briefJob(t)
		calls := 0
		fsys.Before = func(_, _ string) error {
			if calls++; calls == failing+1 {
				return syscall.EIO
			}
			return nil
		}
		_, err := Run(t.Context(), job)
		if reached = calls > failing; err == nil && filesOf(job) != want {
			t.Fatalf("failing call %d gave no error, and %q", failing, fsys.Files())
		}
		recovers(t, job, fsys.Crash(vfstest.Kill), want)
	}
}

func refuses(t *testing.T, job Job, fsys *vfstest.FS, message string) {
	t.Helper()
	before := fsys.Files()
	if _, err := Run(t.Context(), job); !errors.Is(err, exit.ErrInput) || !strings.Contains(err.Error(), message) || !maps.Equal(fsys.Files(), before) {
		t.Errorf("%q gave %v, not %q, and left %q", before, err, message, fsys.Files())
	}
}

func TestAnyChangeToTheRecordIsNoticed(t *testing.T) {
	job, fsys := briefJob(t)
	_, files := finish(t, job)
	record := files[1]
	for i := range len(record) - 1 {
		for _, damaged := range []string{record[:i], record[:i] + string(record[i]^1) + record[i+1:]} {
			fsys.Put(sweepdir.Search.Record(csvPath), damaged)
			refuses(t, job, fsys, "is damaged")
		}
	}
	fsys.Put(sweepdir.Search.Record(csvPath), `{"format": 2}`)
	refuses(t, job, fsys, "newer lifebatch")
}

func TestOnlyOneSearchWritesAFile(t *testing.T) {
	job, fsys := briefJob(t)
	finish(t, job)
	if _, err := fsys.Lock(sweepdir.Search.Lock(csvPath)); err != nil {
		t.Fatal(err)
	}
	refuses(t, job, fsys, "another search is writing")
}
