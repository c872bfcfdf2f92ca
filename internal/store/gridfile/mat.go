package gridfile

import (
	"errors"
	"io"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/store/matfile"
	"github.com/lifebatch/lifebatch/internal/store/wrapper"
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

// MatrixName returns the name that the input's cells are to have in a MAT file: --variable,
// or else that of its own matrix. It is empty if there is none that can be written.
func (in *Input) MatrixName() string {
	name := in.source.Variable
	if name == "" && !in.IsSnapshot() {
		// Any other kind of file fails at its header.
		matrix, _ := matfile.Find(func(use func(io.Reader) error) error { return wrapper.Read(in.data.Reader(), use) }, "")
		name = matrix.Name()
	}
	if matfile.CheckName(name) != nil {
		return ""
	}
	return name
}

// NameMatrix takes the result of [Input.MatrixName]. Other formats than MAT ignore it.
func (out *Output) NameMatrix(name string) { out.variable = name }

// checkMAT refuses a size that the format cannot hold, even with --force.
func (out *Output) checkMAT(width, height int64) error {
	if out.format != pattern.MAT {
		return nil
	}
	return matfile.CheckSize(width, height)
}
