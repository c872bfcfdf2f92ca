package sweep

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/base/units"
	"github.com/lifebatch/lifebatch/internal/batch/stats"
	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/grid/edge"
	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
	"github.com/lifebatch/lifebatch/internal/store/sweepdir"
	"github.com/lifebatch/lifebatch/internal/store/vfs/vfstest"
	"github.com/lifebatch/lifebatch/tile"
	"github.com/lifebatch/lifebatch/worker"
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

// storedSweeps has a change to a plain sweep for each kind of folder, and for each thing that one can hold.
var storedSweeps = map[string]func(*Job){
	"format 1": func(*Job) {},
	"format 2": func(job *Job) { job.Topology = edge.Dead },
	"format 3": func(job *Job) {
		job.Rules, job.Noises, job.UntilStable = []tile.Rule{tile.Life()}, []float64{0.01}, false
	},
	"census":     func(job *Job) { job.Census, job.Densities = true, []float64{0.2, 0} }, // since counting objects is slow
	"statistics": func(job *Job) { job.Stats = &Stats{Spacing: stats.Spacing{Every: 4}} },
}

// storedJob has two groups of two soups. The first soup settles, and leaves an object.
func storedJob(t testing.TB, change func(*Job)) Job {
	job := Job{
		Plan: Plan{
			Sizes: []units.Size{square(8)}, Densities: []float64{0.2, 0.25}, Seeds: []SeedRange{{9, 10}},
			Rule: tile.Life(), To: 12, UntilStable: true,
		},
		Engine: worker.Options{Workers: 1}, Comm: comm.Solo{}, Path: "soups.csv", pace: usualPace,
	}
	change(&job)
	return job
}

// An attempt is what came of running a job once.
type attempt struct {
	outputs string // the rows, the census and the statistics
	found   int64  // soups that were done already
	err     error
}

func attemptOn(t testing.TB, fsys *vfstest.FS, job Job) (a attempt) {
	job.FS, a.found = fsys, -1
	text := new(strings.Builder)
	if job.Stats != nil {
		text = withStats(&job, job.Stats.Spacing)
	}
	job.Progress = func(p Progress) {
		if a.found < 0 {
			a.found = p.Done
		}
	}
	summary, err := Run(t.Context(), job)
	if err == nil && job.Census {
		err = summary.WriteCensus(text)
	}
	a.outputs, a.err = fsys.Files()[job.Path]+text.String(), err
	return a
}

func unbroken(t testing.TB, job Job) string {
	a := attemptOn(t, vfstest.New(), job)
	if a.err != nil {
		t.Fatal(a.err)
	}
	return a.outputs
}

// enterInTurn does the work of a sweep that saves after each soup, and is stopped
// after the last of them. So every state of the folder comes up, whatever the timing.
func enterInTurn(t testing.TB, fsys *vfstest.FS, job Job, saved *int64, indices ...int64) error {
	job.FS, job.pace.save = fsys, 0
	o, box := tiletest.Must(newOrder(job.Plan)), new(outbox)
	r, book := tiletest.Must(newRunner(job, o, 1, 1, box)), &ledger{order: o}
	if err := book.open(job); err != nil {
		return err
	}
	for _, index := range indices {
		box.results = nil
		if err := cmp.Or(r.runAlone(t.Context(), index), book.enter([][]byte{encodeResults(box.results)})); err != nil {
			return cmp.Or(err, book.close())
		}
		*saved++
	}
	return book.close()
}

// A wreck is what a crash has left of the files, when so many soups had been saved.
type wreck struct {
	fsys  *vfstest.FS
	saved int64
}

// wrecksOf returns every distinct state in which a crash at any call of some work leaves the files.
func wrecksOf(fsys *vfstest.FS, saved *int64, seen map[string]bool, work func()) (wrecks []wreck) {
	fsys.Before = func(_, _ string) error {
		for _, kind := range vfstest.Crashes {
			left := fsys.Crash(kind)
			if key := draftName.ReplaceAllString(fmt.Sprint(left.Files(), *saved, kind == vfstest.Kill), ""); !seen[key] {
				seen[key], wrecks = true, append(wrecks, wreck{left, *saved})
			}
		}
		return nil
	}
	work()
	fsys.Before = nil
	return wrecks
}

// draftName matches the random part of the name under which a record is written.
var draftName = regexp.MustCompile(`lifebatch-[0-9a-f]{8}`)

func TestACrashAtAnyCallLosesOnlyUnsavedSoups(t *testing.T) {
	for name, change := range storedSweeps {
		job, fsys, seen := storedJob(t, change), vfstest.New(), map[string]bool{}
		want, saved := unbroken(t, job), int64(0)
		wrecks := wrecksOf(fsys, &saved, seen, func() {
			if err := enterInTurn(t, fsys, job, &saved, 1, 0, 3, 2); err != nil {
				t.Fatal(err)
			}
		})
		goOn := func(w wreck) {
			before := w.fsys.Files()
			if got := attemptOn(t, w.fsys, job); got.err != nil || got.outputs != want || got.found < w.saved {
				t.Fatalf("%s: with %d soups saved in %q, got %+v", name, w.saved, before, got)
			}
		}
		for _, w := range wrecks {
			for _, second := range wrecksOf(w.fsys, &w.saved, seen, func() { goOn(w) }) {
				goOn(second)
			}
			if names, err := w.fsys.List(sweepdir.Sweep.Dir(job.Path)); err != nil || slices.ContainsFunc(names, draftName.MatchString) {
				t.Fatalf("%s: the folder is left with %q, %v", name, names, err)
			}
		}
		t.Logf("%s: recovered from %d states", name, len(seen))
	}
}

// halfDone has the rows of one group and a half, or else of half a group with two soups ahead of their turn.
func halfDone(t testing.TB, job Job) []*vfstest.FS {
	states := []*vfstest.FS{vfstest.New(), vfstest.New()}
	if err := cmp.Or(enterInTurn(t, states[0], job, new(int64), 0, 1, 2), enterInTurn(t, states[1], job, new(int64), 0, 2, 3)); err != nil {
		t.Fatal(err)
	}
	return states
}

func TestAnErrorAtAnyCallIsReportedAndRecoveredFrom(t *testing.T) {
	for name, change := range storedSweeps {
		job := storedJob(t, change)
		want := unbroken(t, job)
		for i, start := range append(halfDone(t, job), vfstest.New()) {
			for failAt, calls := 1, 1; calls >= failAt-1; failAt++ {
				fsys, cause := start.Crash(vfstest.Kill), []error{syscall.ENOSPC, syscall.EIO}[failAt%2]
				calls, fsys.Before = 0, func(_, _ string) error {
					if calls++; calls == failAt {
						return cause
					}
					return nil
				}
				if got := attemptOn(t, fsys, job); got.err == nil && got.outputs != want || got.err != nil && !errors.Is(got.err, cause) {
					t.Fatalf("%s: call %d failed, and gave %+v", name, failAt, got)
				}
				fsys.Before = nil
				if got := attemptOn(t, fsys, job); got.err != nil || got.outputs != want || i < 2 && got.found < 3 {
					t.Fatalf("%s: after call %d failed, got %+v", name, failAt, got)
				}
			}
		}
	}
}

func TestDamageIsMendedOrRefused(t *testing.T) {
	for name, change := range storedSweeps {
		job := storedJob(t, change)
		want := unbroken(t, job)
		for _, start := range halfDone(t, job) {
			for path, good := range start.Files() {
				for at := range len(good) {
					// The lowest bit turns a digit into another.
					for _, bad := range []string{good[:at], good[:at] + string([]byte{good[at] ^ 1}) + good[at+1:]} {
						fsys := start.Crash(vfstest.Kill)
						fsys.Put(path, bad)
						before, got := fsys.Files(), attemptOn(t, fsys, job)
						refused := errors.Is(got.err, exit.ErrInput) && strings.Contains(got.err.Error(), "to start again") && maps.Equal(fsys.Files(), before)
						if !refused && (got.err != nil || got.outputs != want) {
							t.Fatalf("%s: with %q in %s, got %+v", name, bad, path, got)
						}
					}
				}
			}
		}
	}
}

// FuzzFolder goes on from any rows, record and journal. Its records have no checksum,
// as the first release's, so that what they say is believed.
func FuzzFolder(f *testing.F) {
	job := storedJob(f, func(job *Job) {
		storedSweeps["census"](job)
		storedSweeps["statistics"](job)
	})
	paths := []string{job.Path, sweepdir.Sweep.Record(job.Path), sweepdir.Stats(job.Path)}
	for _, start := range halfDone(f, job) {
		files := start.Files()
		record, _, _ := strings.Cut(files[paths[1]], `,"xxh3"`)
		f.Add(files[paths[0]], record+"}", files[paths[2]])
	}
	f.Fuzz(func(t *testing.T, rows, record, journal string) {
		fsys := vfstest.New()
		for i, text := range []string{rows, record, journal} {
			fsys.Put(paths[i], text)
		}
		first := attemptOn(t, fsys, job)
		if first.err != nil {
			if !errors.Is(first.err, exit.ErrInput) || fsys.Files()[job.Path] != rows {
				t.Fatalf("got %+v", first)
			}
		} else if again := attemptOn(t, fsys, job); again.err != nil && !errors.Is(again.err, exit.ErrInput) || again.err == nil && again.outputs != first.outputs {
			t.Fatalf("got %+v, and then %+v", first, again)
		}
	})
}
