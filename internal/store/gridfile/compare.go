package gridfile

import (
	"slices"
	"strconv"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/base/units"
	"github.com/lifebatch/lifebatch/internal/grid/frame"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/snapshot/pattern"
	"github.com/lifebatch/lifebatch/tile"
)

// A side is one of two inputs that are compared.
type side struct {
	Grid
	facts Facts
	name  string

	hasVariable bool // the one that --variable names
}

// LoadPair reads two files under the same flags, and lines their cells up: as two grids
// of one size, or else both on the plane. Invert and Variable need to suit only one.
func LoadPair(flags Source, pathA, pathB string) (a, b Grid, err error) {
	if pathA == Standard && pathB == Standard {
		return a, b, exit.Inputf("only one of the two inputs can be standard input")
	}
	if flags.Size != (units.Size{}) && flags.Edges == "" {
		flags.Edges = "wrap" // edges are not compared, so to lose a file's is worth no warning
	}
	var sides [2]side
	for i, path := range []string{pathA, pathB} {
		if sides[i], err = loadSide(flags, path); err != nil {
			return a, b, err
		}
	}
	first, second := &sides[0], &sides[1]
	switch formats := []pattern.Format{first.facts.Format, second.facts.Format}; {
	case flags.Invert && !slices.ContainsFunc(formats, isPicture):
		err = exit.Inputf("--invert is for pictures, and neither input is one")
	case flags.Variable != "" && !slices.Contains(formats, pattern.MAT):
		err = exit.Inputf("--variable is for MAT files, and neither input is one")
	case flags.Variable != "" && !first.hasVariable && !second.hasVariable:
		err = exit.Inputf("neither input has the variable %.64q", flags.Variable)
	case first.Torus != nil && second.Torus != nil:
		err = checkSameSize(first, second)
	case first.Torus != nil:
		err = flags.putOnGrid(second, first)
	case second.Torus != nil:
		err = flags.putOnGrid(first, second)
	case first.hasNoPosition() && !flags.Plane:
		err = flags.alignFrames(first, second)
	case second.hasNoPosition() && !flags.Plane:
		err = flags.alignFrames(second, first)
	}
	if err == nil {
		flags.noteOtherFacts(first, second)
	}
	return first.Grid, second.Grid, err
}

func loadSide(source Source, path string) (s side, err error) {
	source.Path, source.invertIsShared, source.variableIsShared = path, true, true
	in, err := Open(source)
	if err != nil {
		return s, err
	}
	defer in.Close()
	if in.IsSnapshot() {
		in.source.Invert = false
	} else if in.data.Size() == 0 && source.Size != (units.Size{}) {
		source.notef("warning: %s is empty, and is read as a list of no live cells", in.name())
		in.data.Close()
		if in.data, err = noCells(); err != nil {
			return s, err
		}
	}
	s.name = in.name()
	s.Grid, s.facts, s.hasVariable, err = in.loadAmongOthers()
	if err == nil && s.Torus != nil && s.hasNoPosition() {
		in.noteCentring(s.Torus)
	}
	return s, err
}

// noteCentring is for a drawing that is smaller than its grid, as when an editor has
// stripped the spaces from the ends of its lines.
func (in *Input) noteCentring(t *tile.Torus) {
	own, err := pattern.Inspect(in.data.Reader(), pattern.Options{Rule: in.source.Rule})
	left, top := t.Width()/2-own.Width/2, t.Height()/2-own.Height/2
	if err == nil && own.Width <= t.Width() && own.Height <= t.Height() && left+top > 0 {
		in.source.notef("%s is a drawing of %dx%d with no position, so it is centred on the %dx%d grid, from column %d and row %d; to start it at the top left, pad it to that size",
			in.name(), own.Width, own.Height, t.Width(), t.Height(), left, top)
	}
}

func (s *side) frame() plane.Rect { return frame.Of(s.Plane, s.Frame) }

func (s *side) hasNoPosition() bool {
	return s.facts.Format == pattern.Cells || s.facts.Format == pattern.Stars
}

func checkSameSize(a, b *side) error {
	sizeA, sizeB := units.Size{Width: a.Torus.Width(), Height: a.Torus.Height()}, units.Size{Width: b.Torus.Width(), Height: b.Torus.Height()}
	wayOut := "crop one with convert --region, or give --plane to compare them with their middles at 0,0"
	switch sizeA {
	case sizeB:
		return nil
	case units.Size{Width: sizeB.Height, Height: sizeB.Width}:
		wayOut = "one may have its rows and columns swapped, as a size is the width and then the height"
	}
	return exit.Inputf("the sizes differ, so the cells cannot be paired: %s is %v and %s is %v; %s", a.name, sizeA, b.name, sizeB, wayOut)
}

// putOnGrid gives a pattern with no size that of the other side. Unless its frame has that
// size already, it lies where Golly would put it. It never wraps.
func (s Source) putOnGrid(loose, sized *side) error {
	window, box := frame.Centred(sized.Torus.Width(), sized.Torus.Height()), loose.Plane.Box()
	switch own := loose.frame(); {
	case own.Width == window.Width && own.Height == window.Height:
		window = own
	case box.Intersect(window) != box:
		return exit.Inputf("the sizes differ: %s has no size, and its live cells (%dx%d, from %d,%d) reach beyond the %dx%d of %s, centred on 0,0; give --plane to compare both on the plane",
			loose.name, box.Width, box.Height, box.X, box.Y, window.Width, window.Height, sized.name)
	default:
		s.notef("%s has no size, so it is placed on the %dx%d of %s as --size would place it, with its 0,0 in column %d and row %d",
			loose.name, window.Width, window.Height, sized.name, -window.X, -window.Y)
	}
	grid, err := frame.ToGrid(loose.Plane, window)
	loose.Torus = (*tile.Torus)(grid)
	return err
}

// alignFrames moves a drawing, which cannot hold a position, onto a frame of its own size.
func (s Source) alignFrames(drawing, other *side) (err error) {
	switch from, to := drawing.frame(), other.frame(); {
	case from == to:
	case from.Width == to.Width && from.Height == to.Height:
		s.notef("%s has no position, so it is laid on the frame of %s, which has the same size", drawing.name, other.name)
		drawing.Plane, err = drawing.Plane.Moved(from, 0, plane.Point{X: to.X, Y: to.Y})
	default:
		s.notef("%s has no position, so its %dx%d cells are centred on 0,0", drawing.name, from.Width, from.Height)
	}
	return err
}

// noteOtherFacts tells what differs besides the cells, where both formats keep it.
func (s Source) noteOtherFacts(a, b *side) {
	if !keepsRule(a.facts.Format) || !keepsRule(b.facts.Format) {
		return
	}
	note := func(name, inA, inB string) {
		if inA != inB {
			s.notef("only the cells are compared, but %s has %s %s and %s has %s", a.name, name, inA, b.name, inB)
		}
	}
	note("the rule", a.facts.Rule.String(), b.facts.Rule.String())
	note("the topology", a.facts.Topology(), b.facts.Topology())
	note("generation", strconv.FormatInt(a.facts.Generation, 10), strconv.FormatInt(b.facts.Generation, 10))
}
