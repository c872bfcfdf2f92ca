package job

import (
	"context"
	"encoding/binary"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/lifebatch/lifebatch/internal/base/units"
	"github.com/lifebatch/lifebatch/internal/batch/stats"
	"github.com/lifebatch/lifebatch/internal/store/rundir"
	"github.com/lifebatch/lifebatch/internal/store/snapfile"
	"github.com/lifebatch/lifebatch/internal/store/vfs/vfstest"
	"github.com/lifebatch/lifebatch/tile"
	"github.com/lifebatch/lifebatch/worker"
)

func resume(to int64) Request { return Request{Dir: dir, To: &to} }

func finishedDisk(t *testing.T, to int64) *vfstest.FS {
	fsys := newDisk()
	run(fsys, soupRun(to)).mustEnd(t, 0, "")
	return fsys
}

func TestLegsEqualAnUnbrokenRun(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(4, 4))
	for trial := range 12 {
		request := soupRun(400)
		request.Start.Source.Size = units.Size{Width: 1 + random.IntN(150), Height: 4 + random.IntN(90)}
		request.SnapshotEvery = 0
		request.Spacing = []stats.Spacing{{Every: 1}, {Every: 7}, {PerDecade: 10}}[trial%3]
		want, fsys := runUnbroken(t, request), newDisk()
		var got outcome
		for to := int64(-1); to < 400; request = (Request{Dir: dir}) {
			to = min(to+1+random.Int64N(150), 400)
			kernels := worker.Kernels()
			request.To, request.Dense = &to, new(random.IntN(2) == 0)
			request.Engine = worker.Options{Workers: 1 + random.IntN(4), Halo: random.IntN(20), Kernel: kernels[random.IntN(len(kernels))]}
			request.SnapshotEvery, request.Keep = 20+random.Int64N(90), 1+random.Int64N(3)
			request.SnapshotInterval = []time.Duration{time.Millisecond, time.Hour}[random.IntN(2)]
			got = runRanks(t, context.Background(), 1+random.IntN(4), fsys, request).mustEnd(t, 0, "")
		}
		want.check(t, fmt.Sprint("trial ", trial), fsys, got)
	}
}

func TestShortestIntervalStillMakesProgress(t *testing.T) {
	request := soupRun(35)
	request.SnapshotInterval = time.Nanosecond
	fsys := newDisk()
	runUnbroken(t, soupRun(35)).check(t, "1ns", fsys, run(fsys, request))
}

func TestFinishedRunIsLeftAsItIs(t *testing.T) {
	fsys := finishedDisk(t, 35)
	before := fsys.Files()
	for _, request := range []Request{soupRun(35), {Dir: dir}} {
		run(fsys, request).mustEnd(t, 0, "nothing is left to do")
		if !maps.Equal(fsys.Files(), before) {
			t.Fatal("the files changed")
		}
	}
}

func TestConflictsAreNamedAndChangeNothing(t *testing.T) {
	fsys := finishedDisk(t, 35)
	before := fsys.Files()
	for mention, change := range map[string]func(*Request){
		"size 21x18, not 18x21":     func(r *Request) { r.Start.Source.Size = units.Size{Width: 18, Height: 21} },
		"rule B3/S23, not B/S":      func(r *Request) { r.Start.Source.Rule = &tile.Rule{} },
		"seed 1, not 2":             func(r *Request) { r.Start.Soup.Seed = 2 },
		"density 0.4, not 0.5":      func(r *Request) { r.Start.Soup.Density = 0.5 },
		"as input a soup":           func(r *Request) { r.Start = patternRun(t, "3o!", 21, 18).Start },
		"current generation, 35":    func(r *Request) { r.To = new(int64(34)) },
		"for itself":                func(r *Request) { r.Stats = dir + "/lifebatch.json" },
		"both name":                 func(r *Request) { r.Stats = outPath },
		"there is no folder":        func(r *Request) { r.Out = "/nowhere/out.pbm" },
		"not hold this run's":       func(r *Request) { r.Stats = "/results/notes.txt" },
		"--stats-every log":         func(r *Request) { r.To = new(int64(1e18)) },
		"a larger --snapshot-every": func(r *Request) { r.To, r.Keep = new(int64(1e9)), rundir.KeepAll },
	} {
		request := soupRun(50)
		change(&request)
		runRanks(t, context.Background(), 2, fsys, request).mustEnd(t, 2, mention)
		if !maps.Equal(fsys.Files(), before) {
			t.Fatalf("%s: the files changed", mention)
		}
	}
}

func TestRefusedRunLeavesNoFolder(t *testing.T) {
	fsys, request := newDisk(), soupRun(35)
	request.Out = "/nowhere/out.pbm"
	run(fsys, request).mustEnd(t, 2, "there is no folder")
	if _, err := fsys.Stat("/runs"); err == nil {
		t.Errorf("left %v", fsys.Files())
	}
}

func TestOneWriterAtATime(t *testing.T) {
	fsys := finishedDisk(t, 35)
	lock, err := fsys.Lock(dir + "/lifebatch.lock")
	if err != nil {
		t.Fatal(err)
	}
	runRanks(t, context.Background(), 2, fsys, resume(50)).mustEnd(t, 2, "in use")
	lock.Close()
	run(fsys, resume(50)).mustEnd(t, 0, "")
}

func TestRunWithNoGoodSnapshotNeverStartsAgain(t *testing.T) {
	fsys := finishedDisk(t, 35)
	fsys.Put(snapshotPath(t, fsys, 30), "junk")
	fsys.Put(snapshotPath(t, fsys, 35), "")
	for _, request := range []Request{resume(50), resume(50), soupRun(50)} {
		run(fsys, request).mustEnd(t, 3, "no good snapshot left")
	}
}

func TestNewerSnapshotIsLeftAlone(t *testing.T) {
	fsys := finishedDisk(t, 35)
	path := snapshotPath(t, fsys, 35)
	data := []byte(fsys.Files()[path])
	data[24] = snapfile.Version + 1 // the version, which the checksum at the header's end covers
	end := binary.LittleEndian.Uint32(data[4:])
	binary.LittleEndian.PutUint64(data[end:], xxh3.Hash(data[8:end]))
	fsys.Put(path, string(data))
	before := fsys.Files()
	run(fsys, resume(50)).mustEnd(t, 2, fmt.Sprint("newer format: version ", snapfile.Version+1))
	if !maps.Equal(fsys.Files(), before) {
		t.Error("the files changed")
	}
}

func TestOnlyItsOwnFilesAreTouched(t *testing.T) {
	otherDisk, other := newDisk(), soupRun(60)
	other.Start.Soup.Seed, other.SnapshotEvery, other.Keep = 2, 1, rundir.KeepAll
	run(otherDisk, other).mustEnd(t, 0, "")

	fsys := finishedDisk(t, 35)
	strangers := map[string]string{dir + "/notes.tmp": "a", dir + "/gen-1.life.zst": "b", dir + "/mine.life.zst": fsys.Files()[snapshotPath(t, fsys, 30)]}
	for _, generation := range []int64{1, 40, 60} {
		path := snapshotPath(t, otherDisk, generation)
		strangers[path] = otherDisk.Files()[path]
	}
	for path, content := range strangers {
		fsys.Put(path, content)
	}
	got := run(fsys, resume(70)).mustEnd(t, 0, "is left alone")
	runUnbroken(t, soupRun(70)).check(t, "among strangers", fsys, got)
	for path, content := range strangers {
		if fsys.Files()[path] != content {
			t.Errorf("%s was changed", path)
		}
	}
}

func TestRepeatedRunKeepsHowTheFolderIsKept(t *testing.T) {
	fsys, request := newDisk(), soupRun(35)
	request.Keep = rundir.KeepAll
	run(fsys, request).mustEnd(t, 0, "")
	run(fsys, Request{Dir: dir, Start: request.Start, To: new(int64(50))}).mustEnd(t, 0, "")
	if good := goodSnapshots(fsys); !slices.Equal(good, []int64{10, 20, 30, 35, 40, 50}) {
		t.Errorf("the snapshots are %v", good)
	}
	if fsys.Files()[statsPath] != runUnbroken(t, soupRun(50)).files[statsPath] {
		t.Error("the statistics were not kept up")
	}
}

func TestJumpWritesNoSnapshotsOnlyToPruneThem(t *testing.T) {
	for to, want := range map[int64][]int64{1e18: {1e18 - 2000, 1e18 - 1000, 1e18}, 1e18 + 1: {1e18 - 1000, 1e18, 1e18 + 1}} {
		fsys, request, written := newDisk(), soupRun(to), 0
		request.SnapshotEvery, request.Keep, request.Spacing = 1000, 3, stats.Spacing{PerDecade: 1}
		counting(fsys, func(_ int, call, path string) error {
			if call == "rename" && strings.Contains(path, "gen-") {
				written++
			}
			return nil
		})
		run(fsys, request).mustEnd(t, 0, "")
		if good := goodSnapshots(fsys); !slices.Equal(good, want) || written > 20 {
			t.Errorf("wrote %d snapshots, and kept %v; want %v", written, good, want)
		}
	}
}

func TestFolderGoesOnWhereItsOutputsHaveNoHome(t *testing.T) {
	elsewhere := vfstest.New()
	for path, content := range finishedDisk(t, 35).Files() {
		if strings.HasPrefix(path, dir) {
			elsewhere.Put(path, content)
		}
	}
	run(elsewhere, resume(50)).mustEnd(t, 0, "lacks some rows before generation 35")
	want, got := runUnbroken(t, soupRun(50)).files, elsewhere.Files()
	if _, rows, _ := strings.Cut(got[dir+"/stats.csv"], "\n36,"); rows == "" || !strings.HasSuffix(want[statsPath], rows) || got[dir+"/out.pbm"] != want[outPath] {
		t.Errorf("the folder holds %q", got)
	}
}
