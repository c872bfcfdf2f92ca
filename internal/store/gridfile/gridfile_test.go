package gridfile_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/base/units"
	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/comm/commtest"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
	"github.com/lifebatch/lifebatch/internal/store/gridfile"
	"github.com/lifebatch/lifebatch/snapshot/pattern"
	"github.com/lifebatch/lifebatch/tile"
)

func soup(width, height int, generation int64) *tile.Torus {
	t := tiletest.Soup(width, height, 0.5, uint64(generation))
	t.SetGeneration(generation)
	return t
}

func save(t *tile.Torus, path ...string) string {
	target := gridfile.Target{Path: filepath.Join(path...)}
	return tiletest.Must(target.Path, tiletest.Must(gridfile.NewOutput(target)).Write(context.Background(), t))
}

func stdin(text string) gridfile.Source {
	return gridfile.Source{Path: gridfile.Standard, Stdin: struct{ io.Reader }{strings.NewReader(text)}}
}

func wantFailure(t *testing.T, err error, code int, text string) {
	t.Helper()
	if exit.Code(err) != code || !strings.Contains(err.Error(), text) {
		t.Errorf("got exit code %d, %v; want %d, saying %q", exit.Code(err), err, code, text)
	}
}

func TestRanksReadAnyFormatAndWriteByBands(t *testing.T) {
	want, dir := soup(77, 23, 0), t.TempDir()
	wantPBM := tiletest.Must(os.ReadFile(save(want, dir, "want.pbm")))
	for _, name := range []string{"a.rle", "a.rle.gz", "a.cells", "a.lif", "a.txt", "a.csv.zst", "a.npy", "a.mat", "a.mat.gz", "a.pbm", "a.pgm", "a.png", "a.life.zst"} {
		path := save(want, dir, name)
		for ranks := 1; ranks <= 4; ranks++ {
			commtest.Run(ranks, func(r comm.Comm) {
				source := gridfile.Source{Path: path, Size: units.Size{Width: 77, Height: 23}, Comm: r}
				band, _, err := load(source)
				if err != nil {
					t.Errorf("%s on %d ranks: %v", name, ranks, err)
					return
				}
				if rows := (*cells.Grid)(band).Rows(); band.Digest() != want.Digest() || rows > 23/ranks+1 {
					t.Errorf("%s on %d ranks: the cells differ, or %d rows are too many", name, ranks, rows)
				}
				for _, out := range []string{"out.pbm", "out.life.zst"} {
					if err := gridfile.Convert(source, gridfile.Target{Path: filepath.Join(dir, out)}, gridfile.Edit{}); err != nil {
						t.Error(err)
					}
				}
			})
			if !bytes.Equal(tiletest.Must(os.ReadFile(filepath.Join(dir, "out.pbm"))), wantPBM) {
				t.Errorf("%s on %d ranks: the PBM differs", name, ranks)
			}
			if report := tiletest.Must(gridfile.Examine(gridfile.Source{Path: filepath.Join(dir, "out.life.zst")}, true)); report.Digest != want.Digest() {
				t.Errorf("%s on %d ranks: the snapshot differs", name, ranks)
			}
		}
	}
}

func TestRanksAllRefuseWhatTheyCannotShare(t *testing.T) {
	dir := t.TempDir()
	twoRows := save(soup(5, 2, 0), dir, "two.txt")
	commtest.Run(3, func(r comm.Comm) {
		for _, target := range []gridfile.Target{
			{Path: filepath.Join(dir, "a.rle")}, {Path: filepath.Join(dir, "a.pbm.gz")}, {Path: gridfile.Standard, Format: pattern.PBM},
		} {
			target.Comm = r
			_, err := gridfile.NewOutput(target)
			wantFailure(t, err, 2, "band by band")
		}
		source := stdin("o!")
		source.Comm = r
		_, _, err := load(source)
		wantFailure(t, err, 2, "cannot all read standard input")
		_, _, err = load(gridfile.Source{Path: twoRows, Comm: r})
		wantFailure(t, err, 2, "needs a row")
	})
}

func TestAPatternWithNoTorus(t *testing.T) {
	source := stdin("3o!")
	source.Stepped = true
	_, _, err := load(source)
	wantFailure(t, err, 2, "--size")

	source = stdin("3o!")
	source.To = new(int64(1e9))
	_, _, err = load(source)
	wantFailure(t, err, 2, "--size")

	for _, to := range []int64{0, 10} {
		var note string
		source = stdin("3o!")
		source.Stepped, source.To, source.Note = true, &to, func(message string) { note = message }
		if _, facts, err := load(source); facts.Sizing != pattern.SizedForPlane || !strings.Contains(note, "infinite plane") {
			t.Errorf("to %d: %+v, %q, %v", to, facts, note, err)
		}
	}
}

func TestAStreamCanBeDescribedLoadedAndReloaded(t *testing.T) {
	want, dir := soup(9, 7, 5), t.TempDir()
	for _, name := range []string{"a.rle", "a.txt", "a.life.zst"} {
		in := tiletest.Must(gridfile.Open(stdin(string(tiletest.Must(os.ReadFile(save(want, dir, name)))))))
		described := tiletest.Must(in.Describe())
		torus, loaded, err := in.Load()
		if loaded != described {
			t.Fatalf("%s is described as %+v, but loaded as %+v, %v", name, described, loaded, err)
		}
		tiletest.Must(0, torus.FillSoup(1, 1))
		if err := in.Reload(torus); err != nil || torus.Digest() != want.Digest() {
			t.Errorf("%s differs when it is read again, or: %v", name, err)
		}
		in.Close()
	}
}

func TestASnapshotInGzipKeepsItsGeneration(t *testing.T) {
	var packed strings.Builder
	w := gzip.NewWriter(&packed)
	tiletest.Must(w.Write(tiletest.Must(os.ReadFile(save(soup(9, 7, 5), t.TempDir(), "a.life.zst")))))
	tiletest.Must(0, w.Close())
	if torus, facts, err := load(stdin(packed.String())); err != nil || torus.Generation() != 5 || facts.Format != gridfile.Snapshot {
		t.Errorf("%+v, %v", facts, err)
	}
}

func TestACutSnapshotIsDamagedAtEveryLength(t *testing.T) {
	path := save(soup(9, 7, 5), t.TempDir(), "a.life.zst")
	for length := tiletest.Must(os.Stat(path)).Size() - 1; length >= 0; length-- {
		tiletest.Must(0, os.Truncate(path, length))
		_, _, err := load(gridfile.Source{Path: path})
		wantFailure(t, err, 3, "a.life.zst")
	}
}

func TestEnormousTextNeedsForce(t *testing.T) {
	empty := tiletest.Must(tile.New(40000, 40000)) // its pages are never touched
	for format, refused := range map[pattern.Format]bool{
		pattern.Matrix: true, pattern.Cells: true, pattern.PGM: false,
	} {
		for _, force := range []bool{false, true} {
			err := tiletest.Must(gridfile.NewOutput(gridfile.Target{Path: gridfile.Standard, Format: format, Force: force})).Check(empty)
			if refused && !force {
				wantFailure(t, err, 2, ".pbm")
			} else if err != nil {
				t.Errorf("%s, forced %v: %v", format, force, err)
			}
		}
	}
}

func load(source gridfile.Source) (*tile.Torus, gridfile.Facts, error) {
	in, err := gridfile.Open(source)
	if err != nil {
		return nil, gridfile.Facts{}, err
	}
	defer in.Close()
	return in.Load()
}
