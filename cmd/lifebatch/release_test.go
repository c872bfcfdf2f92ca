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
	for name, c := range map[string]struct{ line, note, results string }{
		"snapshot":     {"run lone.life.zst --to 400000 -o out.rle", "", "out.rle"},
		"resumed run":  {"resume run", "from generation 139128", "run/out.rle run/stats.csv"},
		"repeated run": {releasedRun, "from generation 139128", "run/out.rle run/stats.csv"},
		"sweep":        {releasedSweep, "of 40 soups already done", "sweep.csv"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			if err := os.CopyFS(dir, os.DirFS("testdata/first-release")); err != nil {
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
