package snapfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"testing/iotest"

	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/comm/commtest"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/rule"
	"github.com/lifebatch/lifebatch/internal/store/vfs/vfstest"
	"github.com/lifebatch/lifebatch/tile"
)

const path = "x.life.zst"

func soup(t testing.TB, width, height int, r comm.Comm) *tile.Torus {
	grid, err := cells.New(width, height, r)
	if err != nil {
		t.Error(err)
	}
	grid.FillSoup(0.3, 7)
	grid.SetRule(rule.FromCounts(1<<3|1<<6, 1<<2|1<<3))
	grid.SetGeneration(1<<62 + 5)
	return (*tile.Torus)(grid)
}

// saved returns a snapshot of soup as so many ranks write it: a frame or more each.
func saved(t testing.TB, width, height, ranks int) []byte {
	fsys := vfstest.New()
	commtest.Run(ranks, func(r comm.Comm) {
		if err := Save(fsys, path, soup(t, width, height, r)); err != nil {
			t.Error(err)
		}
	})
	return []byte(fsys.Files()[path])
}

func holding(data []byte) *vfstest.FS {
	fsys := vfstest.New()
	fsys.Put(path, string(data))
	return fsys
}

func image(t *tile.Torus) []byte {
	pbm := fmt.Appendf(nil, "P4\n%d %d\n", t.Width(), t.Height())
	row := make([]byte, (t.Width()+7)/8)
	for y := range t.Height() {
		t.Row(y, row)
		pbm = append(pbm, row...)
	}
	return pbm
}

func TestAnyRanksLoadWhatAnyRanksSaved(t *testing.T) {
	sizes := [][2]int{{1, 1}, {1, frameBytes + 9}, {8*maxFrameBytes + 3, 2}, {4099, 3000}}
	random := rand.New(rand.NewPCG(1, 1))
	for range 20 {
		sizes = append(sizes, [2]int{1 + random.IntN(200), 1 + random.IntN(40)})
	}
	for _, size := range sizes {
		width, height := size[0], size[1]
		want := headerOf(soup(t, width, height, comm.Solo{}), 0)
		data := saved(t, width, height, 1+random.IntN(min(height, 5)))
		if got, err := Verify(bytes.NewReader(data)); err != nil || got != want {
			t.Errorf("%v: Verify gave %+v, %v; want %+v", size, got, err, want)
		}
		fsys := holding(data)
		commtest.Run(1+random.IntN(min(height, 5)), func(r comm.Comm) {
			torus, err := Load(fsys, path, r)
			if err != nil {
				t.Errorf("%v: %v", size, err)
			} else if got := headerOf(torus, 0); got != want {
				t.Errorf("%v on %d ranks: loaded %+v, want %+v", size, r.Size(), got, want)
			}
		})
	}
}

func TestStreamsComeInPieces(t *testing.T) {
	want := soup(t, 70, 30, comm.Solo{})
	var stream bytes.Buffer
	if err := Write(&stream, want); err != nil {
		t.Fatal(err)
	}
	got, err := Read(iotest.DataErrReader(iotest.OneByteReader(&stream)))
	if err != nil || !bytes.Equal(image(got), image(want)) {
		t.Errorf("the cells differ, or %v", err)
	}
}

func stockDecompress(t *testing.T, data []byte) ([]byte, error) {
	if _, err := exec.LookPath("zstd"); err != nil && os.Getenv("CI") != "true" {
		t.Skip(err)
	}
	command := exec.Command("zstd", "-d")
	command.Stdin = bytes.NewReader(data)
	return command.Output()
}

func TestStockZstdGivesTheImage(t *testing.T) {
	for _, c := range [][3]int{{1, 1, 1}, {67, 9, 4}, {4099, 3000, 2}, {8*maxFrameBytes + 3, 1, 1}} {
		got, err := stockDecompress(t, saved(t, c[0], c[1], c[2]))
		if err != nil || !bytes.Equal(got, image(soup(t, c[0], c[1], comm.Solo{}))) {
			t.Errorf("%v: zstd gave another image, or %v", c, err)
		}
	}
}

func TestFailureToReadIsNotDamage(t *testing.T) {
	data := saved(t, 67, 9, 3)
	for length := range len(data) + 1 {
		_, err := Verify(io.MultiReader(bytes.NewReader(data[:length]), iotest.ErrReader(syscall.EIO)))
		if !errors.Is(err, syscall.EIO) || errors.Is(err, ErrDamaged) {
			t.Fatalf("an error after %d bytes gave %v", length, err)
		}
	}
}

func TestRankWithoutTheFolderIsNamed(t *testing.T) {
	shared := vfstest.New()
	commtest.Run(3, func(r comm.Comm) {
		fsys := shared
		if r.Rank() == 2 {
			fsys = vfstest.New()
		}
		if err := Save(fsys, path, soup(t, 9, 9, r)); err == nil || !strings.Contains(err.Error(), "rank 2 does not see") {
			t.Errorf("rank %d got %v", r.Rank(), err)
		}
	})
	if files := shared.Files(); len(files) > 0 {
		t.Errorf("left behind: %q", files)
	}
}
