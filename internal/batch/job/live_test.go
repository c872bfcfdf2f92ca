package job

import (
	"context"
	"io"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/base/progress"
	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/comm/commtest"
	"github.com/lifebatch/lifebatch/internal/store/rundir"
)

// The run soon idles, which lets the clock of package synctest advance.
func TestARunIsObservedAndSavesWhenAsked(t *testing.T) {
	for _, c := range []struct {
		ranks   int
		onPlane bool
	}{{1, false}, {3, false}, {1, true}} {
		synctest.Test(t, func(t *testing.T) {
			fsys, request := newDisk(), Request{Dir: dir, Start: soupRun(0).Start}
			request.Start.Source.Plane, request.Engine.Hashlife, request.Dense = c.onPlane, c.onPlane, new(false)
			ctx, stop := context.WithCancel(t.Context())
			var running sync.WaitGroup
			running.Go(func() {
				commtest.Run(c.ranks, func(r comm.Comm) {
					if _, err := Run(ctx, Env{FS: fsys, Comm: r, Line: progress.New(io.Discard), Observable: true}, request); exit.Code(err) != 75 {
						t.Errorf("%+v: %v", c, err)
					}
				})
			})
			defer running.Wait()
			defer stop()
			time.Sleep(time.Second)

			status, err := rundir.Observe(ctx, fsys, dir)
			if err != nil || status.Activity != rundir.Stepping || *status.Generation == 0 || status.Rate == 0 || len(goodSnapshots(fsys)) > 0 {
				t.Fatalf("%+v: %+v, %v", c, status, err)
			}
			saved, err := rundir.AskForSnapshot(ctx, fsys, dir, func(rundir.Status) {})
			if err != nil || saved.Generation < *status.Generation || !slices.Equal(goodSnapshots(fsys), []int64{saved.Generation}) {
				t.Fatalf("%+v: got %v, %v, and the folder has %v", c, saved, err, goodSnapshots(fsys))
			}
			// The run stops before it hears of this request.
			last, err := rundir.AskForSnapshot(t.Context(), fsys, dir, func(rundir.Status) { stop() })
			if err != nil || !slices.Equal(goodSnapshots(fsys), []int64{saved.Generation, last.Generation}) {
				t.Fatalf("%+v: at the end got %v, %v, and the folder has %v", c, last, err, goodSnapshots(fsys))
			}
		})
	}
}

func TestAStatusThatCannotBeWrittenDoesNoHarm(t *testing.T) {
	want, fsys := runUnbroken(t, soupRun(35)), newDisk()
	fsys.Before = func(_, path string) error {
		if strings.HasSuffix(path, ".status") {
			return syscall.EIO
		}
		return nil
	}
	var notes strings.Builder
	summary, err := Run(t.Context(), Env{FS: fsys, Comm: comm.Solo{}, Line: progress.New(&notes), Observable: true}, soupRun(35))
	want.check(t, "without a status", fsys, outcome{summary, err, notes.String()}.mustEnd(t, 0, "info and save cannot see it"))
}

func TestAWarningIfSnapshotsMayNotFit(t *testing.T) {
	const each = 4096
	for _, c := range []struct{ to, every, keep, needed int64 }{
		{100, 10, 2, 3},
		{100, 10, rundir.KeepAll, 12},
		{100, 0, 5, 6},
		{1, 0, 5, 2},
	} {
		for free, warns := range map[int64]bool{c.needed * each: false, c.needed*each - 1: true} {
			request := soupRun(c.to)
			request.SnapshotEvery, request.Keep = c.every, c.keep
			var notes strings.Builder
			env := Env{FS: newDisk(), Comm: comm.Solo{}, Line: progress.New(&notes), FreeSpace: func(string) (int64, error) { return free, nil }}
			if _, err := Run(t.Context(), env, request); err != nil || strings.Contains(notes.String(), "may not fit") != warns {
				t.Errorf("%+v with %d bytes free: %v, %q", c, free, err, notes.String())
			}
		}
	}
}

func TestLogarithmicSnapshotsDoNotDependOnTheLegs(t *testing.T) {
	fsys, request := newDisk(), soupRun(50)
	request.SnapshotEvery, request.SnapshotsPerDecade, request.Keep = 0, 2, rundir.KeepAll
	run(fsys, request).mustEnd(t, 0, "")
	run(fsys, Request{Dir: dir, To: new(int64(2000))}).mustEnd(t, 0, "")
	run(fsys, Request{Dir: dir, To: new(int64(20_000)), SnapshotEvery: Off}).mustEnd(t, 0, "")
	if got, want := goodSnapshots(fsys), []int64{1, 3, 10, 32, 50, 100, 316, 1000, 2000, 20_000}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
