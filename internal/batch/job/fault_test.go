package job

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/base/units"
	"github.com/lifebatch/lifebatch/internal/batch/stats"
	"github.com/lifebatch/lifebatch/internal/store/atomicfile"
	"github.com/lifebatch/lifebatch/internal/store/gridfile"
	"github.com/lifebatch/lifebatch/internal/store/vfs/vfstest"
)

// Of the calls that can fail and the bytes that can be damaged, every caseStride-th is
// tried. Every crash is recovered from, and every recoveryStride-th recovery is crashed in turn.
var caseStride, recoveryStride = strides()

func strides() (cases, recoveries int) {
	switch {
	case underRace: // all would take minutes, and a sample runs the same goroutines
		return 13, math.MaxInt
	case os.Getenv("CI") == "true":
		return 1, 1
	}
	return 5, 12
}

// patternRun settles a pattern from a file.
func patternRun(t *testing.T, rle string, width, height int) Request {
	file := filepath.Join(t.TempDir(), "pattern.rle")
	if err := os.WriteFile(file, []byte(rle), 0o666); err != nil {
		t.Fatal(err)
	}
	request := soupRun(1e6)
	request.Start = &Start{Source: gridfile.Source{Path: file, Size: units.Size{Width: width, Height: height}}}
	request.UntilStable = new(true)
	return request
}

// lateGlider settles at generation 1, once its stray cell has died, into a
// cycle of 32: so it leaves snapshots and rows that have to be taken back.
func lateGlider(t *testing.T) Request { return patternRun(t, "bo$2bo$3o3$5bo!", 8, 8) }

func faultCases(t *testing.T) map[string]Request {
	stable := lateGlider(t)
	stable.SnapshotEvery, stable.To = 15, new(int64(35))
	stableFiles := withFrames(stable, numberedPath, 12)
	stableFiles.Stats, stableFiles.Spacing, stableFiles.Out = "", stats.Spacing{}, ""
	array := withFrames(soupRun(25), arrayPath, 4)
	array.Stats, array.Spacing, array.Out = "", stats.Spacing{}, ""
	stableChanges := withChanges(stable)
	stableChanges.Spacing.Every = 1
	return map[string]Request{
		"to a target": soupRun(35), "until stable": stable, "on the plane": planeRun(t, 35),
		"edges, a rule, chance and columns": withEdgesAndRule(withChance(withChanges(soupRun(22)))), "births and deaths, until stable": stableChanges,
		"frames in an array": array, "frames in files, until stable": stableFiles,
	}
}

// ranksFor returns how many ranks can run a request, up to those that are wanted.
func ranksFor(request Request, wanted int) int {
	if request.Frames != "" {
		return 1
	}
	return wanted
}

// fingerprint tells states apart, but for the random names of drafts.
func fingerprint(fsys *vfstest.FS) string {
	var lines []string
	for _, state := range []*vfstest.FS{fsys, fsys.Crash(vfstest.PowerCut)} {
		files := state.Files()
		maps.DeleteFunc(files, func(path, _ string) bool {
			_, isDraft := atomicfile.DraftOf(filepath.Base(path))
			return isDraft
		})
		for _, path := range slices.Sorted(maps.Keys(files)) {
			lines = append(lines, path, files[path])
		}
	}
	return strings.Join(lines, "\n")
}

// TestCrashAtEveryCall crashes a run in every way at every call, then does the
// same to the recovery from each state that this leaves.
func TestCrashAtEveryCall(t *testing.T) {
	t.Parallel()
	for name, request := range faultCases(t) {
		t.Run(name, func(t *testing.T) {
			want := runUnbroken(t, request)
			seen, crashes := map[string]bool{}, 0
			var explore func(fsys *vfstest.FS, story string, crashesAgain bool)
			explore = func(fsys *vfstest.FS, story string, crashesAgain bool) {
				left := map[string]*vfstest.FS{}
				if crashesAgain {
					counting(fsys, func(n int, call, path string) error {
						if slices.Contains([]string{"read", "stat", "list", "close"}, call) {
							return nil // it changes nothing, so a crash at the next call is the same
						}
						for _, kind := range vfstest.Crashes {
							crashes++
							state := fsys.Crash(kind)
							if key := fingerprint(state); !seen[key] {
								seen[key] = true
								left[fmt.Sprintf("%s, crash %d at call %d (%s %s)", story, kind, n, call, path)] = state
							}
						}
						return nil
					})
				}
				got := run(fsys, request)
				want.check(t, story, fsys, got)
				if strings.Contains(got.notes, "warning") {
					t.Fatalf("%s: a crash left damage: %s", story, got.notes)
				}
				want.check(t, story+", power cut after the end", fsys.Crash(vfstest.PowerCut), got)
				for path := range fsys.Files() {
					if _, isDraft := atomicfile.DraftOf(filepath.Base(path)); isDraft {
						t.Fatalf("%s: %s was left", story, path)
					}
				}
				isFirstRun := story == "start"
				for i, story := range slices.Sorted(maps.Keys(left)) {
					state := left[story]
					if out, exists := state.Files()[outPath]; exists && out != want.files[outPath] {
						t.Fatalf("%s: -o is partial", story)
					}
					explore(state, story, isFirstRun && (i+1)%recoveryStride == 0)
				}
			}
			explore(newDisk(), "start", true)
			t.Logf("%d crashes left %d different states", crashes, len(seen))
		})
	}
}

func TestCrashLosesOnlyTheWorkSinceTheLastSnapshot(t *testing.T) {
	request := soupRun(35)
	request.Keep = 1
	fsys, finished, writing := newDisk(), int64(-1), int64(-1)
	counting(fsys, func(n int, call, path string) error {
		// Once the next snapshot is begun, the one before has to be safe.
		var generation int64
		if _, err := fmt.Sscanf(filepath.Base(path), ".gen-%d", &generation); err == nil && generation > writing {
			finished, writing = writing, generation
		}
		for _, kind := range vfstest.Crashes {
			if good := goodSnapshots(fsys.Crash(kind)); slices.Max(append(good, -1)) < finished {
				t.Errorf("crash %d at call %d (%s %s) leaves %v, after %d was saved", kind, n, call, path, good, finished)
			}
		}
		return nil
	})
	if run(fsys, request).mustEnd(t, 0, ""); finished != 30 {
		t.Errorf("the last but one snapshot was %d", finished)
	}
}

// TestErrorAtEveryCall fails each call of a resumed run in turn: once, and from
// then on. Failed writes are short.
func TestErrorAtEveryCall(t *testing.T) {
	t.Parallel()
	faults := map[string]func(n, at int, call string) error{
		"one I/O error": func(n, at int, _ string) error { return when(n == at, syscall.EIO) },
		"a dead disk":   func(n, at int, _ string) error { return when(n >= at, syscall.EIO) },
		"a full disk": func(n, at int, call string) error {
			return when(n >= at && (call == "write" || call == "mkdir"), syscall.ENOSPC)
		},
	}
	injected := 0
	for name, request := range faultCases(t) {
		want := runUnbroken(t, request)
		resumed := newDisk()
		first := request
		first.To, first.Out = new(int64(13)), ""
		run(resumed, first).mustEnd(t, 0, "")

		for _, c := range []struct {
			start *vfstest.FS
			ranks int
		}{{newDisk(), 1}, {resumed, ranksFor(request, 2)}} {
			sound := c.start.Crash(vfstest.Kill)
			var calls []string
			counting(sound, func(_ int, call, _ string) error {
				calls = append(calls, call)
				return nil
			})
			runRanks(t, context.Background(), c.ranks, sound, request).mustEnd(t, 0, "")
			for i, faultName := range slices.Sorted(maps.Keys(faults)) {
				fault, failable := faults[faultName], i // so that each fault samples other calls
				for at := 1; at <= len(calls); at++ {
					if fault(at, at, calls[at-1]) == nil {
						continue // the same as from the next call that it fails
					}
					if failable++; failable%caseStride != 0 {
						continue
					}
					story := fmt.Sprintf("%s on %d ranks, %s at call %d", name, c.ranks, faultName, at)
					fsys, everSaved := c.start.Crash(vfstest.Kill), false
					counting(fsys, func(n int, call, _ string) error {
						everSaved = everSaved || call == "remove" && len(goodSnapshots(fsys.Crash(vfstest.PowerCut))) > 0
						return fault(n, at, call)
					})
					got := runRanks(t, context.Background(), c.ranks, fsys, request)
					fsys.Before = nil
					injected++
					if got.err == nil {
						want.check(t, story, fsys.Crash(vfstest.PowerCut), got)
					} else if code := exit.Code(got.err); code != 1 && code != 75 {
						t.Fatalf("%s: exit code %d: %v", story, code, got.err)
					}
					if (everSaved || c.start == resumed) && len(goodSnapshots(fsys.Crash(vfstest.PowerCut))) == 0 {
						t.Fatalf("%s: no snapshot is left", story)
					}
					if strings.Contains(got.notes, "set aside") {
						t.Fatalf("%s: %s", story, got.notes)
					}
					want.check(t, story+", repeated", fsys, run(fsys, request))
				}
			}
		}
	}
	t.Logf("%d injected errors", injected)
}

func when(condition bool, err error) error {
	if condition {
		return err
	}
	return nil
}

// failWrites makes the disk full for the paths that contain some text.
func failWrites(fsys *vfstest.FS, part string) {
	fsys.Before = func(call, path string) error {
		return when(call == "write" && strings.Contains(path, part), syscall.ENOSPC)
	}
}

func TestFailedPeriodicSnapshotWarnsAndTheRunGoesOn(t *testing.T) {
	fsys := newDisk()
	failWrites(fsys, "0030.life")
	got := run(fsys, soupRun(35)).mustEnd(t, 0, "warning: no snapshot of generation 30")
	runUnbroken(t, soupRun(35)).check(t, "full for a while", fsys, got)
	if good := goodSnapshots(fsys); !slices.Equal(good, []int64{20, 35}) {
		t.Errorf("the snapshots are %v", good)
	}
}

func TestFailedLastSnapshotStillWritesTheOutput(t *testing.T) {
	fsys := newDisk()
	failWrites(fsys, "0035.life")
	run(fsys, soupRun(35)).mustEnd(t, 1, "but it was written to "+outPath)
	if fsys.Files()[outPath] != runUnbroken(t, soupRun(35)).files[outPath] {
		t.Error("-o is wrong")
	}
	if good := goodSnapshots(fsys); !slices.Equal(good, []int64{20, 30}) {
		t.Errorf("the snapshots are %v", good)
	}
}

func TestFailedOutputSaysWhereTheResultIs(t *testing.T) {
	fsys := newDisk()
	failWrites(fsys, "out.pbm")
	run(fsys, soupRun(35)).mustEnd(t, 1, "the result is safe in "+dir+", at generation 35")
}

func TestFailedOutputOfARunWithNoFolderIsRescued(t *testing.T) {
	fsys, request := newDisk(), soupRun(35)
	request.Dir, request.SnapshotEvery = "", 0
	failWrites(fsys, "out.pbm")
	run(fsys, request).mustEnd(t, 1, "the result is safe in lifebatch-run-")
	if good := goodSnapshots(fsys); !slices.Equal(good, []int64{35}) {
		t.Errorf("the snapshots are %v", good)
	}
}

// TestStopAtEveryCall sends the signal to one rank only.
func TestStopAtEveryCall(t *testing.T) {
	t.Parallel()
	for name, request := range faultCases(t) {
		want, stops := runUnbroken(t, request), 0
		for at, calls := 1, new(1); at <= *calls; at += max(caseStride, 5) {
			ctx, cancel := context.WithCancelCause(context.Background())
			fsys := newDisk()
			count := counting(fsys, func(n int, _, _ string) error {
				if n == at {
					cancel(errors.New("a test"))
				}
				return nil
			})
			got := runRanks(t, ctx, ranksFor(request, 1+at%4), fsys, request)
			cancel(nil)
			*calls, fsys.Before = max(*calls, *count), nil
			if got.err != nil {
				stops++
				got.mustEnd(t, 75, "lifebatch resume "+dir)
				if good := goodSnapshots(fsys); got.Status != Stopped || slices.Max(good) != got.Generation {
					t.Fatalf("%s: stopped at %d, with snapshots %v", name, got.Generation, good)
				}
				got = runRanks(t, context.Background(), ranksFor(request, 1+at%3), fsys, request)
			}
			want.check(t, fmt.Sprintf("%s, stopped at call %d", name, at), fsys, got)
		}
		if stops == 0 {
			t.Errorf("%s was never stopped", name)
		}
	}
}
