package job

import (
	"cmp"
	"fmt"
	"strings"
	"syscall"
	"testing"

	"github.com/lifebatch/lifebatch/internal/store/vfs/vfstest"
)

// These tests are of the snapshot that a run saves ahead of statistics that it cannot write.

const aheadPath = dir + "/gen-0000000000000000035.life.zst.ahead"

var withoutRows = Request{Dir: dir, NoStats: true}

// fullForRows fails every write to the statistics but the first few.
func fullForRows() func(call, path string) error {
	writes := 0
	return func(call, path string) error {
		if call != "write" || path != statsPath {
			return nil
		}
		writes++
		return when(writes > 2, syscall.ENOSPC)
	}
}

// diskWithAhead has the snapshot of generation 10, and one ahead of the rows.
func diskWithAhead(t *testing.T) *vfstest.FS {
	fsys := newDisk()
	fsys.Before = fullForRows()
	run(fsys, soupRun(35)).mustEnd(t, 1, aheadPath+", ahead of its rows")
	return fsys.Crash(vfstest.PowerCut)
}

func TestRunGoesOnWithOrWithoutTheRowsThatFailed(t *testing.T) {
	want, computed, dropped := runUnbroken(t, soupRun(35)), diskWithAhead(t), diskWithAhead(t)
	want.check(t, "computed again", computed, run(computed, resume(35)).mustEnd(t, 0, "from generation 10"))
	if got := run(dropped, withoutRows).mustEnd(t, 0, "already at generation 35"); got.result() != want.result {
		t.Errorf("without rows: got %+v", got.result())
	}
	if computed.Files()[aheadPath] != "" || dropped.Files()[aheadPath] != "" {
		t.Errorf("%s was left", aheadPath)
	}
}

// afterEveryFault returns the different disks that a command leaves if it crashes at a
// call, or if that call fails. Lasting makes the faults that every attempt meets.
func afterEveryFault(start *vfstest.FS, request Request, lasting func() func(call, path string) error) map[string]*vfstest.FS {
	left, seen := map[string]*vfstest.FS{}, map[string]bool{}
	keep := func(fsys *vfstest.FS, story string) {
		if key := fingerprint(fsys); !seen[key] {
			seen[key], left[story] = true, fsys
		}
	}
	attempt := func(do func(fsys *vfstest.FS, n int) error) (fsys *vfstest.FS, calls int) {
		fsys, fail := start.Crash(vfstest.Kill), lasting()
		count := counting(fsys, func(n int, call, path string) error { return cmp.Or(do(fsys, n), fail(call, path)) })
		run(fsys, request)
		return fsys.Crash(vfstest.Kill), *count
	}
	_, calls := attempt(func(fsys *vfstest.FS, n int) error {
		for _, kind := range vfstest.Crashes {
			keep(fsys.Crash(kind), fmt.Sprintf("crash %d at call %d", kind, n))
		}
		return nil
	})
	for at := 1; at <= calls; at += caseStride {
		fsys, _ := attempt(func(_ *vfstest.FS, n int) error { return when(n == at, syscall.EIO) })
		keep(fsys, fmt.Sprint("an error at call ", at))
	}
	return left
}

func TestFaultAtEveryCallAroundASnapshotAhead(t *testing.T) {
	t.Parallel()
	want := runUnbroken(t, soupRun(35))
	none := func() func(call, path string) error { return func(string, string) error { return nil } }
	for story, fsys := range afterEveryFault(newDisk(), soupRun(35), fullForRows) {
		want.check(t, "saving it, "+story, fsys, run(fsys, soupRun(35)))
	}
	for story, fsys := range afterEveryFault(diskWithAhead(t), resume(35), none) {
		want.check(t, "computing the rows, "+story, fsys, run(fsys, resume(35)))
	}
	for story, fsys := range afterEveryFault(diskWithAhead(t), withoutRows, none) {
		if got := run(fsys, withoutRows); got.result() != want.result || !strings.Contains(got.notes, "already at generation 35") {
			t.Errorf("dropping the rows, %s: got %+v, %v\n%s", story, got.result(), got.err, got.notes)
		}
	}
}

func TestDamagedSnapshotAheadIsSetAside(t *testing.T) {
	want, sound := runUnbroken(t, soupRun(35)), diskWithAhead(t)
	for d := range damages(sound.Files()[aheadPath]) {
		fsys := sound.Crash(vfstest.Kill)
		fsys.Put(aheadPath, d.content)
		if got := run(fsys, withoutRows).mustEnd(t, 0, "falling back to the snapshot of generation 10"); got.result() != want.result {
			t.Fatalf("%v: got %+v", d, got.result())
		}
	}
}
