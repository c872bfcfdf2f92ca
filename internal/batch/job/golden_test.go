package job

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/lifebatch/lifebatch/internal/base/units"
	"github.com/lifebatch/lifebatch/internal/batch/stats"
	"github.com/lifebatch/lifebatch/internal/store/gridfile"
	"github.com/lifebatch/lifebatch/internal/store/rundir"
	"github.com/lifebatch/lifebatch/tile"
)

// A folder of format 1 has to go on under every later release, wherever it is put.
func TestGoldenFolderGoesOn(t *testing.T) {
	rule, _ := tile.ParseRule("HighLife")
	request := Request{
		Dir:   dir,
		Start: &Start{Source: gridfile.Source{Size: units.Size{Width: 37, Height: 29}, Rule: &rule}, Soup: &rundir.Soup{Density: 0.35, Seed: 9}},
		To:    new(int64(200)), Out: dir + "/out.rle", Stats: dir + "/stats.csv", Spacing: stats.Spacing{Every: 30},
	}
	want := runUnbroken(t, request)

	paths, _ := filepath.Glob("../../../snapshot/testdata/format1-run/*")
	for _, request := range []Request{resume(200), request} {
		fsys := newDisk()
		for _, path := range paths {
			data, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			fsys.Put(filepath.Join(dir, filepath.Base(path)), string(data))
		}
		want.check(t, "golden", fsys, run(fsys, request).mustEnd(t, 0, "from generation 100"))
		for _, path := range []string{dir + "/out.rle", dir + "/stats.csv"} {
			if got := fsys.Files()[path]; got != want.files[path] {
				t.Errorf("%s is\n%s", path, got)
			}
		}
	}
}
