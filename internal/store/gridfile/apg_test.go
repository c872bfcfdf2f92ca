package gridfile

import (
	"errors"
	"testing"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/store/vfs/vfstest"
)

// FuzzApg wants a refusal, or just the cells that the name stands for.
func FuzzApg(f *testing.F) {
	for _, name := range []string{"xq4_153", "xs0_0", "xp2_zzyz07", "xs5_33", "xs4_33/b3s23", "ov_s5", "C1/benchseed0", "d8_4/a/b", "C2_2/l_1", "1x256/\xff", "C1", ""} {
		f.Add(name)
	}
	f.Fuzz(func(t *testing.T, name string) {
		want, refusal := apgCells(name)
		grid, _, err := LoadGrid(Source{Path: apgPrefix + name, FS: vfstest.New()})
		if refusal != nil && errors.Is(err, exit.ErrInput) {
			return
		} else if refusal != nil || err != nil {
			t.Fatalf("the name gives %v, and loading it %v", refusal, err)
		}
		got := grid.Plane.First(len(want) + 1)
		if len(got) != len(want) {
			t.Fatalf("got %v, want %v", got, want)
		}
		for i, c := range got {
			if moved := (plane.Point{X: c.X - got[0].X + want[0].X, Y: c.Y - got[0].Y + want[0].Y}); moved != want[i] {
				t.Fatalf("got %v, want %v", got, want)
			}
		}
	})
}
