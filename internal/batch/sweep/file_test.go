package sweep

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"syscall"
	"testing"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
	"github.com/lifebatch/lifebatch/tile"
)

// refuses checks that a job fails with those words, and leaves its file alone.
func refuses(t *testing.T, job Job, words string) {
	t.Helper()
	before := read(t, job.Path)
	if _, err := Run(t.Context(), job); !errors.Is(err, exit.ErrInput) || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, want bad input and %q", err, words)
	}
	if after := read(t, job.Path); after != before {
		t.Errorf("%s: the file became:\n%s", words, after)
	}
}

func TestOtherSettingsAreRefused(t *testing.T) {
	job := smallJob(t)
	finish(t, job)
	for words, change := range map[string]func(*Plan){
		"--size was 12x12,65x5, not 12x12":   func(p *Plan) { p.Sizes = p.Sizes[:1] },
		"--soup was 0.5,0.25, not 0.25,0.5":  func(p *Plan) { p.Densities = []float64{0.25, 0.5} },
		"--seeds was 7-10,1-2, not 7-10,1-3": func(p *Plan) { p.Seeds = []SeedRange{{7, 10}, {1, 3}} },
		"--rule was B3/S23, not B/S":         func(p *Plan) { p.Rule = tile.Rule{} },
		"--to was 60, not none":              func(p *Plan) { p.To = NoLimit },
		"--until-stable was true, not false": func(p *Plan) { p.UntilStable = false },
	} {
		other := job
		change(&other.Plan)
		refuses(t, other, words)
	}

	job.Seeds, job.Engine.Workers = []SeedRange{{7, 7}, {8, 10}, {1, 2}}, 1
	if _, found := finish(t, job); found != 24 {
		t.Errorf("another spelling of the same sweep found %d of 24 rows", found)
	}
}

func TestAChangedFileIsRefused(t *testing.T) {
	job := smallJob(t)
	finish(t, job)
	good := read(t, job.Path)
	lines := strings.SplitAfter(good, "\n")
	for text, words := range map[string]string{
		"my thesis":                             "line 1 ",
		"\x89PNG\x00\x00":                       "line 1 ",
		"\x00\x00\x00\x18ftyp" + good:           "line 1 ",
		strings.Repeat("w", 1<<17):              "line 1 ",
		strings.ReplaceAll(good, "\n", "\r\n"):  "line 1 ",
		lines[0] + lines[2] + lines[1]:          "line 2 ",
		lines[0] + lines[1] + "a note":          "line 3 ",
		lines[0] + "12,12,0.5,7,5,36,0.5,5,1\n": "line 2 ",
		good + "12,12":                          "more lines",
	} {
		write(t, job.Path, text)
		refuses(t, job, words)
	}
}

func TestAStrangersFileIsLeftAlone(t *testing.T) {
	job := smallJob(t)
	write(t, job.Path, header)
	refuses(t, job, "already exists")
	if names, err := os.ReadDir(filepath.Dir(job.Path)); err != nil || len(names) != 1 {
		t.Errorf("the folder holds %v, %v", names, err)
	}
}

func TestDeletingTheFileStartsAgain(t *testing.T) {
	job := smallJob(t)
	finish(t, job)
	if err := os.Remove(job.Path); err != nil {
		t.Fatal(err)
	}
	job.To = 30
	if _, found := finish(t, job); found != 0 || read(t, job.Path) != naiveCSV(t, job.Plan) {
		t.Errorf("found %d rows, and wrote:\n%s", found, read(t, job.Path))
	}
}

func TestOneWriterAtATime(t *testing.T) {
	first := smallJob(t)
	second, tried := first, false
	first.Progress = func(Progress) {
		if !tried {
			tried = true
			refuses(t, second, "another sweep is writing")
		}
	}
	if _, err := Run(t.Context(), first); err != nil || !tried {
		t.Fatal(tried, err)
	}
	finish(t, second)
}

// The record's text is a stored format: later versions must go on reading it.
func TestRecordOfFormat1(t *testing.T) {
	const settings = `"settings":{"rule":"B3/S23","seeds":"7-10,1-2","size":"12x12,65x5","soup":"0.5,0.25","to":"60","until-stable":"true"}`
	job := smallJob(t)
	finish(t, job)
	record := filepath.Join(job.Path+".sweep", "sweep.json")
	write(t, job.Path, header)
	for text, words := range map[string]string{
		`{"format":9,"settings":[]}`:                                      "newer lifebatch",
		`{"format":1,"sett`:                                               "damaged",
		`{"format":1,` + settings + `,"ahead":[{"index":24}]}`:            "damaged",
		`{"format":1,` + settings + `,"ahead":[{"index":3},{"index":3}]}`: "damaged",
	} {
		write(t, record, text)
		refuses(t, job, words)
	}
	write(t, record, `{"format":1,`+settings+`,"ahead":[{"index":1,"generation":5,"population":72,"period":2}]}`)
	if _, found := finish(t, job); found != 1 || !strings.Contains(read(t, job.Path), "\n12,12,0.5,8,5,72,0.5,5,2\n") {
		t.Errorf("found %d rows, and wrote:\n%s", found, read(t, job.Path))
	}
}

// lockFails is a file system on which taking a lock gives an error.
type lockFails struct {
	vfs.OS
	err error
}

func (l lockFails) Lock(string) (io.Closer, error) { return nil, l.err }

func TestFileSystemWithoutLocks(t *testing.T) {
	for _, err := range []error{syscall.ENOSYS, syscall.ENOTSUP, syscall.ENOLCK} {
		job, warning := smallJob(t), ""
		job.FS, job.Note = lockFails{err: err}, func(format string, _ ...any) { warning = format }
		finish(t, job)
		if _, found := finish(t, job); found != 24 || !strings.Contains(warning, "no locks") {
			t.Errorf("%v: found %d of 24 rows, with the warning %q", err, found, warning)
		}
	}
}

func TestFailingDiskIsNotBadInput(t *testing.T) {
	for _, cause := range []error{syscall.ENOSPC, syscall.EIO} {
		job := smallJob(t)
		job.FS = lockFails{err: cause}
		if _, err := Run(t.Context(), job); exit.Code(err) != 1 {
			t.Errorf("%v: got %v, with exit code %d", cause, err, exit.Code(err))
		}
	}
}

func TestRecordMayGainAKey(t *testing.T) {
	first := []setting{{flag: "to", value: "60"}}
	with := func(value string) []setting {
		return append(first[:1:1], setting{flag: "later", value: value, implied: "0", format: 2})
	}
	old := newRecord(first)
	if same := newRecord(with("0")); old.differences(with("0")) != nil || !reflect.DeepEqual(same, old) {
		t.Errorf("a sweep that does not use the key has the record %+v", same)
	}
	if other := newRecord(with("1")); old.differences(with("1")) == nil || other.Format != 2 {
		t.Errorf("a sweep that uses the key has the record %+v", other)
	}
}
