package gridfile

import (
	"cmp"
	"fmt"
	"image"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/edge"
	"github.com/lifebatch/lifebatch/internal/grid/frame"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/tile"
)

// A clipping is a paste whose file has been read.
type clipping struct {
	Paste
	cells plane.Plane
	box   plane.Rect // with the dead margins that the file states
	rule  *tile.Rule // nil unless the format has one
}

// readClippings reads each pasted file once, on every rank.
func (in *Input) readClippings() error {
	source := in.source
	read := map[string]clipping{}
	for _, paste := range source.Pastes {
		if paste.Path == Standard && (source.Path == Standard || source.Comm.Size() > 1) {
			return exit.Inputf("--paste cannot read standard input if the input does too, or on several ranks; put the pattern in a file")
		}
		c, known := read[paste.Path]
		if !known {
			var err error
			if c, err = source.readClipping(paste.Path); err != nil {
				return fmt.Errorf("--paste: %w", err)
			}
		}
		c.Paste = paste
		read[paste.Path], in.clippings = c, append(in.clippings, c)
	}
	return nil
}

func (s Source) readClipping(path string) (c clipping, err error) {
	in, err := Open(Source{Path: path, Stdin: s.Stdin, Rule: s.Rule, Plane: true, Comm: comm.Solo{}, FS: s.FS, Note: s.Note})
	if err != nil {
		return c, err
	}
	defer in.Close()
	grid, facts, err := in.LoadGrid()
	if err != nil {
		return c, err
	}
	if onPlane, err := in.holdsPlane(); err != nil {
		return c, err
	} else if onPlane {
		grid.Frame = plane.Rect{} // that of a run is as wide as the run was long
	}
	c = clipping{cells: grid.Plane, box: frame.Of(grid.Plane, grid.Frame)}
	if keepsRule(facts.Format) && !in.source.isApg() || facts.Rule != tile.Life() {
		c.rule = &facts.Rule
	}
	return c, nil
}

// target returns the cells that the box is to cover, as the flag gives them.
func (c clipping) target() image.Rectangle {
	return image.Rectangle{Max: frame.ToImage(c.Turn.Rect(c.box)).Size()}.Add(c.At)
}

func (c clipping) movedTo(corner image.Point) (plane.Plane, error) {
	return c.cells.Moved(c.box, c.Turn, plane.Point{X: int64(corner.X), Y: int64(corner.Y)})
}

// blame makes an error, if there is one, the paste's.
func (c clipping) blame(err error) error {
	if err == nil {
		return nil
	}
	return exit.Inputf("--paste %s@%d,%d: %w", c.Path, c.At.X, c.At.Y, err)
}

// fit returns the live cells in a grid's coordinates, or why they do not fit. On a plain
// torus they may lie beyond the far edges. Dead margins may do so on any grid.
func (c clipping) fit(size image.Point, topology edge.Topology) (plane.Plane, error) {
	whole := image.Rectangle{Max: size}
	if err := topology.CheckRegion(size, "the pattern", oneCell(c.At)); err != nil {
		return plane.Plane{}, c.blame(err)
	}
	moved, err := c.movedTo(c.At.Mod(whole))
	live := frame.ToImage(moved.Box())
	if topology == edge.Plain {
		live = live.Sub(live.Min)
	}
	if err == nil && !live.Empty() {
		err = topology.CheckRegion(size, "the pattern", live)
	}
	return moved, c.blame(err)
}

func (c clipping) addToGrid(grid *cells.Grid) error {
	moved, err := c.fit(image.Pt(grid.Width(), grid.Height()), grid.Topology())
	if err != nil {
		return err
	}
	for corner, square := range moved.Squares(plane.Everywhere()) {
		x := int(corner.X % int64(grid.Width()))
		for dy, word := range square {
			if word != 0 {
				grid.AddWord(x, int((corner.Y+int64(dy))%int64(grid.Height())), word)
			}
		}
	}
	return nil
}

// addToPlane pastes at a rectangle in Golly's coordinates, and widens the frame to hold it.
func (c clipping) addToPlane(grid *Grid, target image.Rectangle) error {
	moved, err := c.movedTo(target.Min)
	if err == nil {
		grid.Plane, err = grid.Plane.With(moved)
	}
	grid.widen(target)
	return c.blame(cmp.Or(err, checkOnPlane(target)))
}

func oneCell(cell image.Point) image.Rectangle {
	return image.Rectangle{cell, cell.Add(image.Pt(1, 1))}
}
