package gridfile

import (
	"cmp"
	"image"
	"strings"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/base/units"
	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/edge"
	"github.com/lifebatch/lifebatch/internal/grid/frame"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/grid/rule"
	"github.com/lifebatch/lifebatch/internal/store/golly"
	"github.com/lifebatch/lifebatch/internal/store/spool"
	"github.com/lifebatch/lifebatch/snapshot/pattern"
	"github.com/lifebatch/lifebatch/tile"
)

// This file loads an input with its pastes. To a run they are part of the input, so the
// digest of its first generation tells one set of pastes from another.

// openBlank makes the input a pattern with no cells, to which the flags give a size.
// Unless they give a rule or a soup, it has the first that a pasted file states.
func (in *Input) openBlank() (err error) {
	source := &in.source
	switch {
	case source.Invert:
		return exit.Inputf("--invert is for the input, and there is none; convert the pasted file with it first")
	case source.needsMAT():
		return exit.Inputf("there is no input, and no pasted file has the variable %.64q", source.Variable)
	case source.Soup != nil && source.Size == units.Size{}:
		return exit.Inputf("--soup needs --size, such as --size 1024 or --size 800x600")
	case source.Soup != nil && source.Plane && source.Edges != "" && source.Edges != golly.PlaneSuffix:
		return exit.Inputf("the infinite plane has no edges; give either --plane or those")
	case source.Soup != nil && source.asksForPlane():
		in.soupSize, source.Size = source.Size, units.Size{}
	}
	for _, c := range in.clippings {
		if source.Soup == nil {
			source.Rule = cmp.Or(source.Rule, c.rule)
		}
	}
	in.data, err = noCells()
	return err
}

func noCells() (*spool.Spool, error) { return spool.New(strings.NewReader("x = 0, y = 0\n!\n")) }

// bare returns the input as it is before its pastes, and before any torus stands in for the plane.
func (in *Input) bare() *Input {
	bare := *in
	bare.clippings, bare.source.To, bare.source.Stepped = nil, nil, false
	return &bare
}

// loadPasted is [Input.LoadGrid], or unless the plane is allowed, [Input.Load].
func (in *Input) loadPasted(allowsPlane bool) (Grid, Facts, error) {
	source := in.source
	grid, facts, err := in.pasteOnBare()
	switch isStepped := source.To == nil && source.Stepped || source.To != nil && *source.To > facts.Generation; {
	case err != nil:
		return grid, facts, err
	case isStepped && facts.Unsteppable != nil:
		return grid, facts, facts.Unsteppable
	case grid.Torus != nil:
		return grid, facts, nil
	case !allowsPlane || !source.admitsToPlane(facts.Rule):
		facts, err = source.withPasted(grid.Plane, facts.Rule, func(in *Input) (facts Facts, err error) {
			grid.Torus, facts, err = in.Load()
			return facts, err
		})
	case source.To != nil:
		grid.Frame = frame.After(grid.Plane, max(0, *source.To-facts.Generation))
	case source.Stepped:
		grid.Frame = plane.Rect{}
	}
	return grid, facts, err
}

func (in *Input) pasteOnBare() (Grid, Facts, error) {
	if in.IsSnapshot() {
		// Its header is enough to refuse a paste, before a large grid is read.
		if err := in.checkHeader(in.checkClippings); err != nil {
			return Grid{}, Facts{}, err
		}
	}
	grid, facts, err := in.bare().loadCells()
	if err != nil {
		return grid, facts, err
	}
	for _, c := range in.clippings {
		if c.rule != nil && *c.rule != facts.Rule {
			in.source.notef("warning: %s has the rule %v, and is pasted on a grid that has %v; --rule gives the grid another", c.Path, *c.rule, facts.Rule)
		}
	}
	if grid.Torus != nil {
		err = in.pasteOnTorus(grid.Torus)
	} else {
		err = in.pasteOnPlane(&grid)
	}
	return grid, facts, comm.FirstError(in.source.Comm, err)
}

func (in *Input) checkClippings(size image.Point, topology edge.Topology) error {
	for _, c := range in.clippings {
		if err := c.check(size, topology); err != nil {
			return err
		}
	}
	return nil
}

func (in *Input) pasteOnTorus(t *tile.Torus) error {
	grid := (*cells.Grid)(t)
	if err := in.checkClippings(image.Pt(t.Width(), t.Height()), grid.Topology()); err != nil {
		return err
	}
	if soup := in.source.Soup; soup != nil {
		if err := t.FillSoup(soup.Density, soup.Seed); err != nil {
			return exit.Input(err)
		}
	}
	for _, c := range in.clippings {
		c.addToGrid(grid)
	}
	return nil
}

func (in *Input) pasteOnPlane(grid *Grid) error {
	if in.source.Path == "" {
		grid.Frame = plane.Rect{}
	}
	if soup := in.source.Soup; soup != nil {
		size := in.soupSize
		whole, err := cells.NewWhole(size.Width, size.Height)
		if err != nil {
			return err
		}
		whole.FillSoup(soup.Density, soup.Seed)
		whole.SetRule(grid.Plane.Rule)
		grid.Frame = frame.Centred(size.Width, size.Height)
		if grid.Plane, err = frame.ToPlane(whole, frame.ToImage(grid.Frame).Min); err != nil {
			return err
		}
	}
	pasted, err := joinOnPlane(in.clippings)
	if err == nil {
		grid.Plane, err = grid.Plane.With(pasted)
	}
	var boxes image.Rectangle
	for _, c := range in.clippings {
		boxes = boxes.Union(c.onPlane())
	}
	grid.widen(boxes)
	return exit.Input(err)
}

// reloadPasted is [Input.Reload].
func (in *Input) reloadPasted(t *tile.Torus) error {
	bare := in.bare()
	facts, err := bare.Describe()
	if err != nil {
		return err
	}
	if facts.Sizing != pattern.SizedToBox {
		if err := bare.Reload(t); err != nil {
			return err
		}
		return comm.FirstError(in.source.Comm, in.pasteOnTorus(t))
	}
	grid, _, err := in.pasteOnBare()
	if err != nil {
		return err
	}
	_, err = in.source.withPasted(grid.Plane, facts.Rule, func(in *Input) (Facts, error) { return Facts{}, in.Reload(t) })
	return err
}

// withPasted calls use with a plane that has had its pastes, as an input of its own, so
// that a torus can stand in for it. The flags for reading the file are already applied.
func (s Source) withPasted(p plane.Plane, own tile.Rule, use func(*Input) (Facts, error)) (Facts, error) {
	s.Invert, s.Variable, s.Edges = false, "", ""
	p.Rule, s.Rule = rule.Life, &own // a file that stated B0 would be warned of, as one of Golly's
	return s.withMacrocell(p, use)
}
