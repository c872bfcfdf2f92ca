package gridfile

import (
	"context"
	"image"

	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/snapshot/pattern"
	"github.com/lifebatch/lifebatch/tile"
)

// Convert rewrites a source. A pattern that has no torus is written without
// one, where the format allows, and keeps its position. Invert is satisfied by
// a picture at either end.
func Convert(source Source, target Target) error {
	target.Inputs, target.Comm, target.Note = []string{source.Path}, source.Comm, source.Note
	out, err := NewOutput(target)
	if err != nil {
		return err
	}
	invertOutput := source.Invert && isPicture(out.format)
	source.Invert = source.Invert && !invertOutput
	t, facts, err := Load(source)
	if err != nil {
		return err
	}
	if err := out.Check(t); err != nil {
		return err
	}
	if invertOutput {
		invert(t)
	}
	var corner *image.Point
	if facts.Sizing == pattern.SizedToBox {
		corner = &facts.Corner
	}
	if err := out.write(context.Background(), t, corner); err != nil {
		return err
	}
	if out.format == pattern.RLE || out.format == Snapshot {
		return nil
	}
	if facts.Edges != "" {
		source.notef("the %s format does not keep the rule or the edges; give --rule '%v:%s' when you run the file", out.format, t.Rule(), facts.Edges)
	} else if t.Rule() != tile.Life() {
		source.notef("the %s format does not keep the rule; give --rule %v when you run the file", out.format, t.Rule())
	}
	return nil
}

func invert(t *tile.Torus) {
	grid := (*cells.Grid)(t)
	buffer := grid.NewPieceBuffer()
	for y, end := grid.Band(); y < end; y++ {
		offset := 0
		for piece := range grid.Pieces(y, buffer) {
			for i := range piece {
				piece[i] = ^piece[i]
			}
			grid.UnpackPiece(y, offset, piece)
			offset += len(piece)
		}
	}
}
