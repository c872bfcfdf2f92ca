package search

import (
	"errors"
	"fmt"
	"iter"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/base/units"
	"github.com/lifebatch/lifebatch/internal/store/sweepdir"
	"github.com/lifebatch/lifebatch/internal/store/vfs/vfstest"
)

// briefJob has soups that end within a few generations.
func briefJob(t *testing.T) (Job, *vfstest.FS) {
	job := jobOf(t, "C1", "B/S23", 3)
	job.Workers, job.pace.stock = 1, 2
	return job, job.FS.(*vfstest.FS)
}

// recovers finishes a job on what is left of its files.
func recovers(t *testing.T, job Job, fsys *vfstest.FS, want [2]string) {
	t.Helper()
	before := fsys.Files()
	job.FS = fsys
	if _, got := finish(t, job); got != want || len(fsys.Files()) != 3 {
		t.Fatalf("from %q came %q", before, fsys.Files())
	}
}

// A wreck is what a crash leaves, and how many soups had been saved by then.
type wreck struct {
	fsys    *vfstest.FS
	saved   int64
	crashes int
}

// contentOf describes the files, but only counts drafts, whose names are random and which are never read.
func contentOf(fsys *vfstest.FS) string {
	var files []string
	for path, content := range fsys.Files() {
		if strings.HasPrefix(filepath.Base(path), ".") {
			path, content = filepath.Dir(path), ""
		}
		files = append(files, path+"="+content)
	}
	slices.Sort(files)
	return fmt.Sprintf("%q", files)
}

// The recovery from each crash is crashed at every call too.
func TestACrashAtAnyCallLosesOnlyUnsavedSoups(t *testing.T) {
	job, fsys := briefJob(t)
	_, want := finish(t, job)
	seen := map[string]bool{}
	for wrecks := []wreck{{fsys: vfstest.New()}}; len(wrecks) > 0; wrecks = wrecks[1:] {
		saved, crashes := wrecks[0].saved, wrecks[0].crashes
		fsys = wrecks[0].fsys
		fsys.Before = func(_, _ string) error {
			if crashes == 2 {
				return nil
			}
			for _, kind := range vfstest.Crashes {
				after := fsys.Crash(kind)
				if key := fmt.Sprint(saved, contentOf(after)); !seen[key] {
					seen[key], wrecks = true, append(wrecks, wreck{after, saved, crashes + 1})
				}
			}
			return nil
		}
		job.Progress = func(done int64) {
			if done < saved {
				t.Errorf("%d soups were saved, but %d found", saved, done)
			}
			saved = done
		}
		recovers(t, job, fsys, want)
	}
	t.Logf("%d different crashes", len(seen))
}

// A write that fails is also short.
func TestAnErrorAtAnyCallCanBeRecoveredFrom(t *testing.T) {
	job, _ := briefJob(t)
	_, want := finish(t, job)
	begun, half := briefJob(t)
	begun.Soups = 1
	finish(t, begun)

	faults := map[error]func(call string, sinceFirst int) bool{
		syscall.EIO: func(_ string, sinceFirst int) bool { return sinceFirst == 0 },
		syscall.ENOSPC: func(call string, sinceFirst int) bool {
			return sinceFirst >= 0 && (call == "write" || call == "sync" || call == "mkdir")
		},
	}
	for fault, fails := range faults {
		for saved, start := range []*vfstest.FS{vfstest.New(), half} {
			for first, reached := 0, true; reached; first++ {
				fsys, calls := start.Crash(vfstest.Kill), 0
				fsys.Before = func(call, _ string) error {
					if calls++; fails(call, calls-1-first) {
						return fault
					}
					return nil
				}
				job.FS, job.Progress = fsys, nil
				_, err := Run(t.Context(), job)
				if reached = calls > first; err == nil && filesOf(job) != want || err != nil && !errors.Is(err, fault) {
					t.Fatalf("%v at call %d gave the error %v, and %q", fault, first, err, fsys.Files())
				}
				job.Progress = func(done int64) {
					if done < int64(saved) {
						t.Errorf("%v at call %d lost a saved soup", fault, first)
					}
				}
				recovers(t, job, fsys.Crash(vfstest.Kill), want)
			}
		}
	}
}

func refuses(t *testing.T, job Job, fsys *vfstest.FS, message string) {
	t.Helper()
	before := fsys.Files()
	if _, err := Run(t.Context(), job); !errors.Is(err, exit.ErrInput) || !strings.Contains(err.Error(), message) || !maps.Equal(fsys.Files(), before) {
		t.Errorf("%q gave %v, not %q, and left %q", before, err, message, fsys.Files())
	}
}

// damaged yields a text cut at each length, and with each byte changed.
func damaged(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := range len(text) {
			if !yield(text[:i]) || !yield(text[:i]+string([]byte{text[i] ^ 1})+text[i+1:]) {
				return
			}
		}
	}
}

func TestAnyChangeToTheRecordIsNoticed(t *testing.T) {
	job, fsys := briefJob(t)
	_, files := finish(t, job)
	for record := range damaged(strings.TrimSuffix(files[1], "\n")) {
		fsys.Put(sweepdir.Search.Record(csvPath), record)
		refuses(t, job, fsys, "is damaged")
	}
	fsys.Put(sweepdir.Search.Record(csvPath), `{"format": 2}`)
	refuses(t, job, fsys, "newer lifebatch")
}

// The CSV is written afresh from the record, unless its header is too damaged to show whose it is.
func TestADamagedCSVIsMendedOrRefused(t *testing.T) {
	job, fsys := briefJob(t)
	_, want := finish(t, job)
	for csv := range damaged(want[0]) {
		if fsys.Put(csvPath, csv); csv == "" || strings.HasPrefix(csv, header) {
			recovers(t, job, fsys, want)
		} else {
			refuses(t, job, fsys, "is not what the search wrote")
		}
	}
}

// FuzzRecord tries each text as a whole record, and as its content under a good checksum.
func FuzzRecord(f *testing.F) {
	const start = `{"root":"benchseed","symmetry":"C1","rule":"B/S23",`
	f.Add(start + `"done":[[0,1],[2,3]],"objects":{"xs4_33":{"count":2,"first":2}},"longest":[{"soup":0,"lifespan":7}]}`)
	f.Add(start + `"done":[[0,1]],"objects":{"xs4_33":null,"\u001b[2J":{"count":1,"first":0}}}`)
	f.Add(start + `"done":[[0,1]],"objects":{"xs4_33":{"count":9223372036854775807,"first":0},"xp2_7":{"count":1,"first":-1}}}`)
	f.Add(`{"format":1,"xxh3":"0","search":null}`)
	f.Fuzz(func(t *testing.T, text string) {
		for _, record := range []string{text, fmt.Sprintf(`{"format":1,"xxh3":%q,"search":%s}`, checksum([]byte(text)), text)} {
			job, fsys := briefJob(t)
			fsys.Put(csvPath, header)
			fsys.Put(sweepdir.Search.Record(csvPath), record)
			s := &store{plan: job.Plan}
			if err := s.open(job); errors.Is(err, exit.ErrInput) {
				continue
			} else if err != nil {
				t.Fatal(err)
			}
			summary := s.total.summary(job.Plan)
			if summary.Done+s.total.Done.missing(job.Soups).count() != job.Soups {
				t.Errorf("the soups done are %v", s.total.Done)
			}
			for _, row := range summary.Objects {
				if !(row.Share > 0 && row.Share <= 1) || units.Printable(row.Code) != row.Code {
					t.Errorf("a row is %+v", row)
				}
			}
		}
	})
}

func TestOnlyOneSearchWritesAFile(t *testing.T) {
	job, fsys := briefJob(t)
	finish(t, job)
	if _, err := fsys.Lock(sweepdir.Search.Lock(csvPath)); err != nil {
		t.Fatal(err)
	}
	refuses(t, job, fsys, "another search is writing")
}
