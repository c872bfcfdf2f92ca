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

	hasVariable bool // the one that --variable names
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
		in.source.variableIsShared = in.source.variableIsShared || c.hasVariable
		read[paste.Path], in.clippings = c, append(in.clippings, c)
	}
	return nil
}

func (s Source) readClipping(path string) (c clipping, err error) {
	in, err := Open(Source{
		Path: path, Stdin: s.Stdin, Rule: s.Rule, Plane: true, Comm: comm.Solo{}, FS: s.FS, Note: s.Note,
		Variable: s.Variable, variableIsShared: true,
	})
	if err != nil {
		return c, err
	}
	defer in.Close()
	grid, facts, hasVariable, err := in.loadAmongOthers()
	if err != nil {
		return c, err
	}
	if onPlane, err := in.holdsPlane(); err != nil {
		return c, err
	} else if onPlane {
		grid.Frame = plane.Rect{} // that of a run is as wide as the run was long
	}
	c = clipping{cells: grid.Plane, box: frame.Of(grid.Plane, grid.Frame), hasVariable: hasVariable}
	if keepsRule(facts.Format) && !in.source.isApg() || facts.Rule != tile.Life() {
		c.rule = &facts.Rule
	}
	return c, nil
}

// blame makes an error, if there is one, the paste's.
func (c clipping) blame(err error) error {
	if err == nil {
		return nil
	}
	return exit.Inputf("--paste %s@%d,%d: %w", c.Path, c.At.X, c.At.Y, err)
}

// onGrid returns where a rectangle of the clipping goes on a grid, before any wrapping.
func (c clipping) onGrid(part plane.Rect, size image.Point) image.Rectangle {
	box := frame.ToImage(c.Turn.Rect(c.box))
	return frame.ToImage(c.Turn.Rect(part)).Sub(box.Min).Add(c.At.Mod(image.Rectangle{Max: size}))
}

// check reports why the live cells do not fit on a grid. Dead margins need not.
func (c clipping) check(size image.Point, topology edge.Topology) error {
	live := c.onGrid(c.cells.Box(), size)
	if topology == edge.Plain {
		live = live.Sub(live.Min) // it wraps, wherever it starts
	}
	err := topology.CheckRegion(size, "the pattern", oneCell(c.At))
	if err == nil && !live.Empty() {
		err = topology.CheckRegion(size, "the pattern", live)
	}
	return c.blame(err)
}

func (c clipping) addToGrid(grid *cells.Grid) {
	whole := image.Rect(0, 0, grid.Width(), grid.Height())
	for corner, square := range c.cells.Squares(plane.Everywhere()) {
		c.Turn.Square(square)
		to := c.onGrid(plane.Empty(plane.SquareLevel).Rect(corner), whole.Max).Min.Mod(whole)
		for dy, word := range square {
			grid.AddWord(to.X, (to.Y+dy)%whole.Max.Y, word)
		}
	}
}

// onPlane returns where the box goes on the plane.
func (c clipping) onPlane() image.Rectangle {
	return image.Rectangle{Max: frame.ToImage(c.Turn.Rect(c.box)).Size()}.Add(c.At)
}

// joinOnPlane returns the cells of one or more clippings, each in its place. It joins them
// by halves, since a union costs as much as both its parts.
func joinOnPlane(clippings []clipping) (plane.Plane, error) {
	if len(clippings) == 1 {
		c := clippings[0]
		moved, err := c.cells.Moved(c.box, c.Turn, plane.Point{X: int64(c.At.X), Y: int64(c.At.Y)})
		return moved, c.blame(cmp.Or(err, checkOnPlane(c.onPlane())))
	}
	first, err := joinOnPlane(clippings[:len(clippings)/2])
	if err != nil {
		return first, err
	}
	second, err := joinOnPlane(clippings[len(clippings)/2:])
	if err != nil {
		return second, err
	}
	return first.With(second)
}

func oneCell(cell image.Point) image.Rectangle {
	return image.Rectangle{cell, cell.Add(image.Pt(1, 1))}
}
