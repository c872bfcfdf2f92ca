package job

import (
	"io"
	"io/fs"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/lifebatch/lifebatch/internal/base/memory"
	"github.com/lifebatch/lifebatch/internal/base/progress"
	"github.com/lifebatch/lifebatch/internal/base/units"
	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/store/snapfile"
)

func TestRunWithNoRoomToSearchIsSaved(t *testing.T) {
	fsys, request := newDisk(), soupRun(3)
	request.Start.Source.Size = units.Size{Width: 8192, Height: 4200} // too large to be copied unchecked
	request.UntilStable, request.Out = new(true), ""
	defer memory.ShareAmong(1)
	_, err := Run(t.Context(), Env{
		FS: fsys, Comm: comm.Solo{}, Stdout: io.Discard, Line: progress.New(io.Discard),
		Loaded: func(int64) { memory.ShareAmong(1 << 30) },
	}, request)
	memory.ShareAmong(1)
	outcome{err: err}.mustEnd(t, 1, "the run is saved at generation 3")
	run(fsys, Request{Dir: dir, UntilStable: new(false)}).mustEnd(t, 0, "already at generation 3")
}

func TestRunWithNoRoomToProveARepeatSaysSo(t *testing.T) {
	request := patternRun(t, "3o$3o$3o$3b3o$3b3o$3b3o!", 8192, 4200)
	request.UntilStable, request.To, request.Out, request.Dir, request.SnapshotEvery = nil, new(int64(1600)), "", "", 0
	var notes strings.Builder
	defer memory.ShareAmong(1)
	_, err := Run(t.Context(), Env{
		FS: newDisk(), Comm: comm.Solo{}, Stdout: io.Discard, Line: progress.New(&notes),
		Loaded: func(int64) { memory.ShareAmong(1 << 30) },
	}, request)
	if err != nil || strings.Count(notes.String(), "no memory for the copy that would prove it") != 1 {
		t.Errorf("got %v, with the notes:\n%s", err, &notes)
	}
}

func TestFullDiskWarnsOnce(t *testing.T) {
	fsys, request := newDisk(), soupRun(35)
	request.SnapshotEvery = 1
	failWrites(fsys, "000000000000000001") // generations 10 to 19, and 1
	got := run(fsys, request).mustEnd(t, 0, "snapshots work again: generation 20")
	if strings.Count(got.notes, "warning") != 2 {
		t.Errorf("two spells of failure gave:\n%s", got.notes)
	}
}

func TestRowsLeftByACrashAreNotCutInSilence(t *testing.T) {
	fsys := newDisk()
	failWrites(fsys, "0035.life")
	run(fsys, soupRun(35)).mustEnd(t, 1, "was not saved")
	fsys.Before = nil
	run(fsys, resume(31)).mustEnd(t, 0, "from generation 31 to 35 are ahead of the snapshot")
	if good := goodSnapshots(fsys); !slices.Equal(good, []int64{30, 31}) {
		t.Errorf("the snapshots are %v", good)
	}
}

func TestTheResultOutlivesTheFolder(t *testing.T) {
	want := runUnbroken(t, soupRun(35))
	for _, c := range []struct {
		ranks  int
		frames string
	}{{1, ""}, {2, ""}, {1, dir + "/f.npy"}} {
		fsys, request := newDisk(), soupRun(35)
		if request.Frames = c.frames; c.frames != "" {
			request.FramesEvery = 100
		}
		var moved atomic.Bool
		fsys.Before = func(_, path string) error {
			if strings.HasPrefix(path, dir) && (moved.Load() || strings.Contains(path, "020"+snapfile.Extension)) {
				moved.Store(true)
				return fs.ErrNotExist
			}
			return nil
		}
		got := runRanks(t, t.Context(), c.ranks, fsys, request).mustEnd(t, 1, dir+" was moved or removed")
		_, rest, _ := strings.Cut(got.err.Error(), "the result is safe in ")
		rescued, _, _ := strings.Cut(rest, ", at generation 35")
		resumed := run(fsys, Request{Dir: rescued}).mustEnd(t, 0, "already at generation 35")
		want.check(t, "from the new folder", fsys, resumed)
	}
}
