package gridfile_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
	"github.com/lifebatch/lifebatch/internal/store/gridfile"
	"github.com/lifebatch/lifebatch/internal/store/vfs/vfstest"
)

func fileContent(path string) string { return string(tiletest.Must(os.ReadFile(path))) }

// paddedGzip compresses a file, and adds zeros as a tape would.
func paddedGzip(file string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	tiletest.Must(w.Write([]byte(file)))
	tiletest.Must(0, w.Close())
	return packed.String() + strings.Repeat("\x00", 512)
}

// Text that is cut at a line end is a smaller grid, so a failed read must never
// pass for the end of a file. Nor may it pass for damage, or a run's folder
// would fall back to an older snapshot.
func TestEachFailedReadIsAnError(t *testing.T) {
	fsys, dir := vfstest.New(), t.TempDir()
	digests := map[string]string{}
	grid := soup(300, 240, 0) // as text it takes several reads
	for _, name := range []string{"a.rle", "a.cells", "a.txt", "a.csv.zst", "a.rle.gz", "a.npy", "a.mat", "a.pbm", "a.pgm", "a.png", "a.life.zst"} {
		fsys.Put(name, fileContent(save(grid, dir, name)))
		digests[name] = grid.Digest()
	}
	for name, file := range map[string]string{
		"a.life.zst.gz": paddedGzip(fsys.Files()["a.life.zst"]),
		"a.json":        "[[" + strings.ReplaceAll(fileContent(save(grid, dir, "a.csv")), "\n", "],\n[") + "]]",
	} {
		fsys.Put(name, file)
		digests[name] = grid.Digest()
	}
	const goldenRun = "../../../snapshot/testdata/format1-run"
	for _, entry := range tiletest.Must(os.ReadDir(goldenRun)) {
		fsys.Put(filepath.Join("run", entry.Name()), fileContent(filepath.Join(goldenRun, entry.Name())))
	}
	digests["run"] = tiletest.Must(gridfile.Examine(gridfile.Source{Path: goldenRun}, false)).Digest

	commands := map[string]func(gridfile.Source) (digest string, err error){
		"load": func(source gridfile.Source) (string, error) {
			torus, _, err := load(source)
			if err != nil {
				return "", err
			}
			return torus.Digest(), nil
		},
		"verify": func(source gridfile.Source) (string, error) {
			report, err := gridfile.Examine(source, true)
			if err != nil {
				return "", err
			}
			return report.Digest, nil
		},
	}
	for name, want := range digests {
		for command, read := range commands {
			failedReads := 0
			for failing := 0; ; failing++ {
				var calls int
				var failed string
				fsys.Before = func(call, _ string) error {
					if calls++; calls-1 != failing {
						return nil
					}
					failed = call
					return syscall.EIO
				}
				got, err := read(gridfile.Source{Path: name, FS: fsys})
				switch {
				case err != nil && (!errors.Is(err, syscall.EIO) || exit.Code(err) != 1):
					t.Errorf("%s %s, with call %d (%s) failing: exit code %d, %v", command, name, failing, failed, exit.Code(err), err)
				case err == nil && (got != want || failed == "read"):
					t.Errorf("%s %s, with call %d (%s) failing: no error, and the digest %s for %s", command, name, failing, failed, got, want)
				case failed == "read":
					failedReads++
				}
				if failed == "" {
					break
				}
			}
			if failedReads == 0 {
				t.Errorf("%s %s did not read through the file system", command, name)
			}
		}
	}
}
