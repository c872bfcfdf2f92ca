package main

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// The first release, commit ad96026, wrote every file in testdata/first-release,
// so none may be made again. It ran these commands twice: stopped by --max-time,
// and to the end for the results in the folder unbroken.
const (
	releasedRun   = "run --size 96x80 --soup .4 --seed 3 --rule B34/S34 --to 400000 --stats-every 20000 --snapshot-every 50000 --keep 2 --stats run/stats.csv -o run/out.rle --dir run"
	releasedSweep = "sweep --size 48,33x20 --soup .3,.5 --seeds 1-10 --until-stable --to 1e5 -o sweep.csv"
)

func TestFirstReleasesWorkGoesOn(t *testing.T) {
	goOn(t, "testdata/first-release", map[string]storedWork{
		"snapshot":     {"run lone.life.zst --to 400000 -o out.rle", "", "out.rle"},
		"resumed run":  {"resume run", "from generation 139128", "run/out.rle run/stats.csv"},
		"repeated run": {releasedRun, "from generation 139128", "run/out.rle run/stats.csv"},
		"sweep":        {releasedSweep, "of 40 soups already done", "sweep.csv"},
	})
}

// These are the first formats that hold edges: 3 for a run, and 2 for a sweep.
func TestStoredWorkWithEdgesGoesOn(t *testing.T) {
	goOn(t, "testdata/with-edges", map[string]storedWork{
		"resumed run":  {"resume run --to 300 -o out.rle", "from generation 100", "out.rle"},
		"repeated run": {"run --soup .4 --rule HighLife:T40+3,30 --to 300 --dir run -o out.rle", "from generation 100", "out.rle"},
		"sweep":        {"sweep --size 24 --edges dead --seeds 1-8 --until-stable -o sweep.csv", "3 of 8 soups already done", "sweep.csv"},
	})
}

// This is the first format that holds frames: 2.
func TestStoredFramesGoOn(t *testing.T) {
	goOn(t, "testdata/with-frames", map[string]storedWork{
		"resumed run":  {"resume run --to 21", "from generation 10", "run/all.npy"},
		"repeated run": {"run --size 16 --soup .4 --to 21 --frames run/all.npy --frames-every 4 --region -3,2,9x7 --dir run", "from generation 10", "run/all.npy"},
	})
}

// These are the first formats that hold chance: 3 for a run, and 2 for a snapshot.
func TestStoredChanceGoesOn(t *testing.T) {
	const repeated = "run --size 70x40 --soup .4 --seed 5 --update-rate .9 --noise .001 --to 300 --dir run --stats run/stats.csv --stats-every 50 --stats-columns births,deaths -o out.rle"
	goOn(t, "testdata/with-chance", map[string]storedWork{
		"resumed run":   {"resume run --to 300 -o out.rle", "from generation 100", "out.rle run/stats.csv"},
		"repeated run":  {repeated, "from generation 100", "out.rle run/stats.csv"},
		"lone snapshot": {"run run/gen-0000000000000000100.life.zst --to 300 -o out.rle", "", "out.rle"},
	})
}

func TestAStoredCensusGoesOn(t *testing.T) {
	goOn(t, "testdata/with-census", map[string]storedWork{
		"sweep": {"sweep --size 32 --soup .3,.5 --seeds 1-4 --until-stable -o sweep.csv --census objects.csv", "5 of 8 soups already done", "sweep.csv objects.csv"},
	})
}

// This is format 3 of a sweep, stopped with statistics under way.
func TestAStoredScanGoesOn(t *testing.T) {
	goOn(t, "testdata/with-lists", map[string]storedWork{
		"sweep": {"sweep --size 24 --rules Life,HighLife --update-rate 0.5,1 --noise 0.001 --seeds 1-4 --to 20000 -o sweep.csv --stats stats.csv --stats-every log:2", "of 16 soups already done", "sweep.csv stats.csv"},
	})
}

// A sweep's record, of any format, may have checksums of itself and of the rows.
func TestAStoredSweepWithChecksumsGoesOn(t *testing.T) {
	goOn(t, "testdata/with-checksums", map[string]storedWork{
		"sweep": {"sweep --size 40 --rule B34/S34 --seeds 1-6 --to 400000 -o sweep.csv", "4 of 6 soups already done", "sweep.csv"},
	})
}

// This run has a rule that is not B/S, and the name of its input's matrix.
func TestAStoredMatrixNameGoesOn(t *testing.T) {
	goOn(t, "testdata/with-variable", map[string]storedWork{
		"resumed run": {"resume run --to 30", "from generation 10", "run/out.mat"},
	})
}

// This is the first format of a search. It was stopped, and has gaps among its soups.
func TestAStoredSearchGoesOn(t *testing.T) {
	goOn(t, "testdata/with-search", map[string]storedWork{
		"search": {"search --root golden --soups 1500 --symmetry C2_4 -o objects.csv", "of 1,500 soups already done", "objects.csv objects.csv.search/search.json"},
	})
}

// A storedWork is a command that finishes a run, sweep or search, what it says, and the
// files that must then equal those in the folder unbroken.
type storedWork struct{ line, note, results string }

func goOn(t *testing.T, stored string, cases map[string]storedWork) {
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			if err := os.CopyFS(dir, os.DirFS(stored)); err != nil {
				t.Fatal(err)
			}
			command := exec.CommandContext(t.Context(), "lifebatch", strings.Fields(c.line)...)
			command.Dir = dir
			said, err := command.CombinedOutput()
			if err != nil || !bytes.Contains(said, []byte(c.note)) || bytes.Contains(said, []byte("warning")) {
				t.Fatalf("%v: %s", err, said)
			}
			for path := range strings.FieldsSeq(c.results) {
				got, errGot := os.ReadFile(filepath.Join(dir, path))
				want, errWant := os.ReadFile(filepath.Join(dir, "unbroken", filepath.Base(path)))
				if err := errors.Join(errGot, errWant); err != nil || !bytes.Equal(got, want) {
					t.Errorf("%s differs from the unbroken result, or %v", path, err)
				}
			}
		})
	}
}
