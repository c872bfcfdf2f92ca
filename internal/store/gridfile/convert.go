package gridfile

import (
	"context"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/frame"
	"github.com/lifebatch/lifebatch/internal/store/bitrow"
	"github.com/lifebatch/lifebatch/internal/store/matfile"
	"github.com/lifebatch/lifebatch/snapshot/pattern"
	"github.com/lifebatch/lifebatch/tile"
)

// Convert rewrites a source, with any edits. A pattern of the plane stays one, where the format
// allows, and keeps its position. Invert needs either the input or the output to be
// a picture, and Variable needs either to be a MAT file.
func Convert(source Source, target Target, edit Edit) error {
	target.Inputs, target.Comm, target.Note = source.Paths(), source.Comm, source.Note
	out, err := NewOutput(target)
	if err != nil {
		return err
	}
	if out.format == pattern.MAT {
		if err := matfile.CheckName(source.Variable); err != nil {
			return exit.Input(err)
		}
		source.variableIsShared = true
	}
	invertOutput := source.Invert && isPicture(out.format)
	source.Invert = source.Invert && !invertOutput
	in, err := Open(source)
	if err != nil {
		return err
	}
	defer in.Close()
	grid, facts, err := edit.load(in)
	if err == nil && invertOutput && grid.Torus == nil {
		var whole *cells.Grid
		whole, err = frame.ToGrid(grid.Plane, frame.Of(grid.Plane, grid.Frame))
		grid.Torus = (*tile.Torus)(whole)
	}
	if err != nil {
		return err
	}
	if out.format == pattern.MAT {
		out.NameMatrix(in.MatrixName())
	}
	if invertOutput {
		invert(grid.Torus)
	}
	if facts.Format == Snapshot && out.format == pattern.RLE && !source.asksForPlane() && !edit.crops() {
		grid.Frame = withoutMargins(grid.Frame) // as a run writes it
	}
	if err := out.convert(grid); err != nil {
		return err
	}
	if edit.Generation != nil && !keepsRule(out.format) {
		source.notef("warning: the %s format does not keep the generation, so --generation has no effect", out.format)
	}
	return nil
}

func (out *Output) convert(grid Grid) error {
	if grid.Torus == nil {
		if err := out.CheckPlane(grid.Plane, grid.Frame); err != nil {
			return err
		}
		return out.writePlane(context.Background(), grid.Plane, grid.Frame)
	}
	if err := out.Check(grid.Torus); err != nil {
		return err
	}
	return out.Write(context.Background(), grid.Torus)
}

func invert(t *tile.Torus) {
	grid := (*cells.Grid)(t)
	buffer := grid.NewPieceBuffer()
	for y, end := grid.Band(); y < end; y++ {
		offset := 0
		for piece := range grid.Pieces(y, buffer) {
			bitrow.Invert(piece)
			grid.UnpackPiece(y, offset, piece)
			offset += len(piece)
		}
	}
}
