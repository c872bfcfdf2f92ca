package gridfile

import (
	"errors"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/store/matfile"
	"github.com/lifebatch/lifebatch/snapshot/pattern"
)

// This file has the checks that only MATLAB's files need.

func (s Source) needsMAT() bool { return s.Variable != "" && !s.variableIsShared }

func notMAT(format pattern.Format) error {
	return exit.Inputf("--variable is for the MAT files of save -v7 or -v6, and the format is %s", format)
}

func (in *Input) checkSnapshotVariable() error {
	if in.source.needsMAT() && in.snapshot != notSnapshot {
		return in.blame(notMAT(Snapshot))
	}
	return nil
}

// loadAmongOthers is [Input.LoadGrid] for one of several files that share --variable. A MAT
// file that lacks that name gives its only matrix, and isNamed is then false.
func (in *Input) loadAmongOthers() (grid Grid, facts Facts, isNamed bool, err error) {
	name := in.source.Variable
	grid, facts, err = in.LoadGrid()
	if !errors.Is(err, matfile.ErrNoVariable) {
		return grid, facts, name != "" && facts.Format == pattern.MAT, err
	}
	in.source.Variable = ""
	grid, facts, errUnnamed := in.LoadGrid()
	if errUnnamed != nil {
		return grid, facts, false, err
	}
	in.source.notef("%s has no variable %.64q, so its only matrix is read", in.name(), name)
	return grid, facts, false, nil
}

// nameVariable gives a MAT file that is written the source's name for its matrix.
func (out *Output) nameVariable(source *Source) error {
	if out.format != pattern.MAT {
		return nil
	}
	if err := matfile.CheckName(source.Variable); err != nil {
		return exit.Input(err)
	}
	out.variable, source.variableIsShared = source.Variable, true
	return nil
}

// checkMAT refuses a size that the format cannot hold, even with --force.
func (out *Output) checkMAT(width, height int64) error {
	if out.format != pattern.MAT {
		return nil
	}
	return matfile.CheckSize(width, height)
}
