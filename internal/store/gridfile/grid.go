package gridfile

import (
	"errors"
	"io"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/grid/frame"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/store/golly"
	"github.com/lifebatch/lifebatch/snapshot/pattern"
	"github.com/lifebatch/lifebatch/tile"
)

// A Grid is what an input holds: a torus, or else a pattern on the plane.
type Grid struct {
	Torus *tile.Torus // nil on the plane
	Plane plane.Plane

	// Frame is the rectangle of the plane that outputs show while it holds every live
	// cell; see [frame.Of]. It is the input's own box, or with [Source.To] the torus on
	// which nothing could wrap by then. It is zero if that would not fit in memory.
	Frame plane.Rect
}

// A Box is the live cells' rectangle, as reports give it. It is zero if there are none.
type Box struct {
	X      int64 `json:"x"`
	Y      int64 `json:"y"`
	Width  int64 `json:"width"`
	Height int64 `json:"height"`
}

// LoadGrid opens a source, reads it and closes it.
func LoadGrid(source Source) (Grid, Facts, error) {
	in, err := Open(source)
	if err != nil {
		return Grid{}, Facts{}, err
	}
	defer in.Close()
	return in.LoadGrid()
}

// LoadGrid puts the input on the plane if it has no size, or if the source says so,
// and otherwise is [Input.Load].
//
// Every rank gets the whole of a plane. Under a rule with B0, or if it is too large for the
// plane, a pattern with no size gets the torus that acts as the plane until [Source.To].
func (in *Input) LoadGrid() (Grid, Facts, error) {
	grid, facts, err := in.loadCells()
	if err == nil {
		err = in.source.applyChance(grid, &facts)
	}
	return grid, facts, err
}

func (in *Input) loadCells() (Grid, Facts, error) {
	if err := in.source.checkPlane(); err != nil {
		return Grid{}, Facts{}, err
	}
	if len(in.clippings) > 0 {
		return in.loadPasted(true)
	}
	if in.IsSnapshot() {
		return in.loadSnapshotGrid()
	}
	p, found, err := in.readPlane()
	if in.source.prefersTorus(p, err) {
		p = plane.Plane{} // to free its memory
		if t, facts, err := in.Load(); err == nil {
			in.source.notef("the pattern is too large to step on the plane in this process's memory")
			return Grid{Torus: t}, facts, nil
		}
		if err == nil { // no torus fits, but the plane did
			p, found, err = in.readPlane()
		}
	}
	switch {
	case err == nil && in.source.admitsToPlane(found.Rule):
		in.warn(found.warnings)
		return Grid{Plane: p, Frame: in.source.frameOf(found.Info)}, found.Facts, nil
	case err != nil && !errors.Is(err, golly.ErrBounded):
		return Grid{}, Facts{}, err
	}
	t, facts, err := in.Load()
	return Grid{Torus: t}, facts, err
}

// prefersTorus reports whether a pattern that was read is too large for the plane's engines, and
// may go on the torus that acts as the plane until [Source.To]. Chaos takes less memory there.
func (s Source) prefersTorus(p plane.Plane, readErr error) bool {
	return s.To != nil && !s.Plane && comm.Any(s.Comm, errors.Is(readErr, plane.ErrMemory) || p.Bytes() > plane.MostBytes())
}

// checkPlane refuses flags that contradict --plane.
func (s Source) checkPlane() error {
	switch {
	case !s.Plane:
	case s.asksForGrid():
		return exit.Inputf("the infinite plane has no size or edges; give either --plane or those")
	case s.Comm.Size() > 1:
		return exit.Inputf("MPI ranks cannot share the infinite plane; run it as one process, or leave --plane out")
	}
	return nil
}

// admitsToPlane is false for a pattern that is to be stepped under B0, and so needs a torus.
// With --plane it is left to the engine to refuse the rule.
func (s Source) admitsToPlane(rule tile.Rule) bool {
	return s.Plane || s.To == nil && !s.Stepped || golly.Complements(rule) == ""
}

func (in *Input) readPlane() (p plane.Plane, found patternResult, err error) {
	source := in.source
	if source.Stepped = false; source.Plane {
		source.Edges = golly.PlaneSuffix
	}
	found, err = in.readPattern(source, func(r io.Reader, options pattern.Options) (pattern.Info, error) {
		read, info, err := pattern.ReadPlane(r, options)
		if err == nil {
			p = (*plane.Editable)(read).Load()
		}
		return info, err
	})
	if err == nil && in.source.Stepped && source.To == nil {
		err = found.Unsteppable
	}
	return p, found, err
}

// frameOf returns [Grid.Frame].
func (s Source) frameOf(info pattern.Info) plane.Rect {
	own := plane.Rect{X: int64(info.Corner.X), Y: int64(info.Corner.Y), Width: int64(info.Width), Height: int64(info.Height)}
	isStepped := s.To != nil || s.Stepped
	if isStepped && (info.Sizing != pattern.SizedForPlane || !frame.Fits(own)) {
		return plane.Rect{}
	}
	return own
}
