package gridfile

import (
	"errors"
	"fmt"
	"io"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/store/golly"
	"github.com/lifebatch/lifebatch/snapshot/pattern"
	"github.com/lifebatch/lifebatch/tile"
)

// This file reads the formats of package pattern, and words its errors in terms of flags.

func boundaryCellsError(rule tile.Rule) error {
	return exit.Inputf("%w; give --rule %v to step the pattern without them", golly.ErrBoundaryCells, rule)
}

// A patternResult is what one reading of a pattern gives.
type patternResult struct {
	Facts
	warnings []error
}

// A patternReader reads a pattern in one way or another, and keeps the cells if it wants them.
type patternReader func(io.Reader, pattern.Options) (pattern.Info, error)

// intoTorus returns the reader that puts in *t a torus from newTorus.
func intoTorus(t **tile.Torus, newTorus func(width, height int) (*tile.Torus, error)) patternReader {
	return func(r io.Reader, options pattern.Options) (info pattern.Info, err error) {
		options.New = newTorus
		*t, info, err = pattern.Read(r, options)
		return info, err
	}
}

func (in *Input) loadPattern() (t *tile.Torus, facts Facts, err error) {
	found, err := in.readPattern(in.source, intoTorus(&t, func(width, height int) (*tile.Torus, error) {
		grid, err := cells.New(width, height, in.source.Comm)
		return (*tile.Torus)(grid), err
	}))
	if err != nil {
		return nil, Facts{}, err
	}
	in.warn(found.warnings)
	if found.Sizing == pattern.SizedForPlane {
		in.notePlane(found.Facts)
	}
	return t, found.Facts, nil
}

func (in *Input) warn(warnings []error) {
	for _, warning := range warnings {
		in.source.notef("warning: %v", in.blame(warning))
	}
}

// readPattern reads the input under the flags of a source.
func (in *Input) readPattern(source Source, reader patternReader) (found patternResult, err error) {
	options := pattern.Options{
		Width: source.Size.Width, Height: source.Size.Height, Edges: source.Edges, Rule: source.Rule, Invert: source.Invert, Variable: source.Variable,
		Warn: func(warning error) { found.warnings = append(found.warnings, warning) },
	}
	if source.To != nil {
		options.To = max(1, *source.To) // 0 would mean none
	}
	read := func() (err error) {
		found.Info, err = reader(in.data.Reader(), options)
		return err
	}
	if err = read(); errors.Is(err, golly.ErrBoundaryCells) {
		// Unstepped, the file can be read for its rule.
		if found.Info, err = reader(in.data.Reader(), pattern.Options{Width: options.Width, Height: options.Height, Edges: options.Edges}); err == nil {
			err = golly.ErrBoundaryCells
		}
	}
	if errors.Is(err, golly.ErrBoundaryCells) && *source.To == 0 {
		// The step that was refused is one that --to 0 does not take.
		options.Rule, found.warnings = new(found.Rule), []error{golly.ErrBoundaryCells}
		err = read()
	}
	found.File = source.Path
	if errors.Is(errors.Join(found.warnings...), golly.ErrBoundaryCells) {
		found.Unsteppable = in.blame(boundaryCellsError(found.Rule))
	}
	return found, comm.FirstError(source.Comm, in.blame(source.checkPattern(found.Facts, err)), golly.ErrBounded)
}

// checkPattern returns the command's error for the outcome of reading a pattern.
func (s Source) checkPattern(facts Facts, err error) error {
	switch {
	case errors.Is(err, golly.ErrBoundaryCells):
		return boundaryCellsError(facts.Rule)
	case errors.Is(err, pattern.ErrInvalid):
		return exit.Input(err)
	case errors.Is(err, plane.ErrMemory) && !s.Plane:
		return fmt.Errorf("%w, or put it on a grid with --size", err)
	case errors.Is(err, tile.ErrSize) && !errors.Is(err, plane.ErrMemory) && s.To != nil:
		return fmt.Errorf("%w; --size chooses the grid for a pattern", err)
	case err != nil:
		return err
	case s.Invert && !s.invertIsShared && !isPicture(facts.Format):
		return notPicture(facts.Format)
	case s.needsMAT() && facts.Format != pattern.MAT:
		return notMAT(facts.Format)
	case s.Stepped && facts.Sizing == pattern.SizedToBox:
		return exit.Inputf("the pattern states no torus; give --size, or give --to for a torus that acts as the infinite plane until then")
	case s.Stepped && s.To == nil && facts.Unsteppable != nil:
		return boundaryCellsError(facts.Rule)
	}
	return nil
}

func notPicture(format pattern.Format) error {
	return exit.Inputf("--invert is for pictures, and the format is %s", format)
}

func (in *Input) notePlane(facts Facts) {
	in.source.notef("%s states no torus: using %dx%d, which acts as the infinite plane until generation %d",
		in.name(), facts.Width, facts.Height, *in.source.To)
	if facts.Corner.X != -facts.Width/2 || facts.Corner.Y != -facts.Height/2 {
		in.source.notef("the pattern lies far from the origin, and has been moved to the centre")
	}
}
