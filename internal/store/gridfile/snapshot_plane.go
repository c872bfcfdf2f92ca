package gridfile

import (
	"bytes"
	"cmp"
	"errors"
	"io"

	"github.com/lifebatch/lifebatch/internal/base/units"
	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/frame"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/grid/rule"
	"github.com/lifebatch/lifebatch/internal/store/golly"
	"github.com/lifebatch/lifebatch/internal/store/macrocell"
	"github.com/lifebatch/lifebatch/internal/store/snapfile"
	"github.com/lifebatch/lifebatch/internal/store/spool"
	"github.com/lifebatch/lifebatch/snapshot/pattern"
	"github.com/lifebatch/lifebatch/tile"
)

// This file has snapshots on their way to the plane, and from it.

// holdsPlane reports whether the input is a snapshot of the plane.
func (in *Input) holdsPlane() (bool, error) {
	if !in.IsSnapshot() {
		return false, nil
	}
	header, _, err := in.snapshotHeader(false)
	return err == nil && header.IsPlane(), err
}

// asksForPlane reports whether the flags take a grid's size and edges away.
func (s Source) asksForPlane() bool {
	bounds, _ := golly.ParseBounds(s.Edges)
	return s.Plane || bounds.IsPlane
}

// asksForGrid reports whether the flags give a pattern a size or edges.
func (s Source) asksForGrid() bool {
	bounds, _ := golly.ParseBounds(s.Edges)
	return s.Size != units.Size{} || s.Edges != "" && !bounds.IsPlane
}

func (in *Input) loadSnapshotGrid() (Grid, Facts, error) {
	header, _, err := in.snapshotHeader(false)
	if err != nil {
		return Grid{}, Facts{}, err
	}
	source := in.source
	onPlane := header.IsPlane() || source.asksForPlane()
	if !onPlane || source.asksForGrid() || !source.admitsToPlane(*cmp.Or(source.Rule, &header.Rule)) {
		t, facts, err := in.Load()
		return Grid{Torus: t}, facts, err
	}
	p, header, file, err := in.readSnapshotPlane()
	if err != nil {
		return Grid{}, Facts{}, err
	}
	facts, err := in.planeFacts(header, file)
	if err != nil {
		return Grid{}, Facts{}, err
	}
	grid := Grid{Plane: p}
	if stored := header.Plane.Frame; frame.Round(header.Plane.Box, stored) == stored {
		grid.Frame = stored // unless a later run has outgrown it
	}
	if to := source.To; to != nil && *to > p.Generation {
		grid.Frame = frame.After(p, *to-p.Generation)
	}
	grid.Plane.Rule, err = rule.Parse(facts.Rule.String())
	return grid, facts, err
}

// readSnapshotPlane puts either kind of snapshot on the plane. A torus's header is
// given what a plane's would have.
func (in *Input) readSnapshotPlane() (p plane.Plane, header snapfile.Header, file string, err error) {
	read := func(onPlane func() (plane.Plane, snapfile.Header, error), onTorus func() (*tile.Torus, error)) (err error) {
		if p, header, err = onPlane(); !errors.Is(err, snapfile.ErrTorus) {
			return err
		}
		t, err := onTorus()
		if err != nil {
			return err
		}
		whole := frame.Centred(t.Width(), t.Height())
		p, err = frame.ToPlane((*cells.Grid)(t), frame.ToImage(whole).Min)
		header = snapfile.Header{Rule: t.Rule(), Chance: (*cells.Grid)(t).Chance(), Generation: t.Generation(), Plane: snapfile.PlaneHeader{Box: p.Box(), Frame: whole}}
		return err
	}
	fsys := in.source.FS
	file, err = in.withSnapshot(
		func(path string) error {
			return read(
				func() (plane.Plane, snapfile.Header, error) { return snapfile.LoadPlane(fsys, path) },
				func() (*tile.Torus, error) { return snapfile.Load(fsys, path, comm.Solo{}) })
		},
		func(r io.Reader) error {
			return read(
				func() (plane.Plane, snapfile.Header, error) { return snapfile.ReadPlane(r) },
				func() (*tile.Torus, error) { return snapfile.Read(in.snapshotStream()) })
		})
	return p, header, file, err
}

// planeFacts is snapshotFacts for a snapshot that stays on the plane.
func (in *Input) planeFacts(header snapfile.Header, file string) (Facts, error) {
	if in.source.Invert {
		return Facts{}, in.blame(notPicture(Snapshot))
	}
	within := frame.ToImage(frame.Round(header.Plane.Box, header.Plane.Frame))
	return Facts{File: file, Chance: header.Chance, Info: pattern.Info{
		Format: Snapshot, Width: within.Dx(), Height: within.Dy(), Corner: within.Min, Sizing: pattern.SizedToBox,
		Rule: *cmp.Or(in.source.Rule, &header.Rule), Generation: header.Generation,
	}}, nil
}

// asPattern calls use with the Macrocell file that a snapshot of the plane holds, so
// that it comes onto a torus as any pattern does.
func (in *Input) asPattern(use func(*Input) (Facts, error)) (Facts, error) {
	p, _, file, err := in.readSnapshotPlane()
	if err != nil {
		return Facts{}, err
	}
	facts, err := in.source.withMacrocell(p, use)
	facts.Format, facts.File = Snapshot, file
	return facts, err
}

// withMacrocell calls use with an input that has a plane's cells, under the source's flags.
func (s Source) withMacrocell(p plane.Plane, use func(*Input) (Facts, error)) (Facts, error) {
	var text bytes.Buffer
	if err := macrocell.Write(&text, p); err != nil {
		return Facts{}, err
	}
	data, err := spool.New(bytes.NewReader(text.Bytes()))
	if err != nil {
		return Facts{}, err
	}
	defer data.Close()
	return use(&Input{source: s, data: data})
}
