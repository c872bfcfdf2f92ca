package gridfile

import (
	"cmp"
	"io"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/chance"
	"github.com/lifebatch/lifebatch/internal/store/snapfile"
	"github.com/lifebatch/lifebatch/tile"
)

// IsSnapshot reports whether [Input.Describe] needs to read only a header.
func (in *Input) IsSnapshot() bool { return in.snapshot != notSnapshot }

// Reload reads the input again, into the torus that [Input.Load] made of it,
// so that no second grid is needed. The file may have changed since.
func (in *Input) Reload(t *tile.Torus) error {
	if len(in.clippings) > 0 {
		return in.reloadPasted(t)
	}
	if onPlane, err := in.holdsPlane(); err != nil {
		return err
	} else if onPlane {
		_, err := in.asPattern(func(in *Input) (Facts, error) { return Facts{}, in.Reload(t) })
		return err
	}
	if in.IsSnapshot() {
		grid := (*cells.Grid)(t)
		rule, edges, odds := t.Rule(), t.Edges(), grid.Chance() // flags may have replaced the snapshot's
		_, err := in.withSnapshot(
			func(path string) error { return snapfile.Restore(in.source.FS, path, t) },
			func(r io.Reader) error { return snapfile.ReadInto(r, t) })
		t.SetRule(rule)
		return cmp.Or(err, grid.SetChance(chance.None), t.SetEdges(edges), grid.SetChance(odds))
	}
	_, err := in.readPattern(in.source, intoTorus(new(*tile.Torus), func(width, height int) (*tile.Torus, error) {
		if width != t.Width() || height != t.Height() {
			return nil, exit.Inputf("it has changed since it was first read")
		}
		grid := (*cells.Grid)(t)
		clear(grid.Lines(0, grid.Rows()))
		t.SetGeneration(0)
		return t, nil
	}))
	return err
}
