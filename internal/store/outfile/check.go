package outfile

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/store/atomicfile"
	"github.com/lifebatch/lifebatch/internal/store/rundir"
	"github.com/lifebatch/lifebatch/internal/store/sweepdir"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
)

// A Use is what a command knows about an output that the disk does not show.
type Use struct {
	Inputs      []string // the files and run folders that the output is made from
	ContinuedBy string   // the folder of the run whose statistics or frames the output is
}

// Check refuses an output that cannot be written, or that would destroy an
// input, the own files of a run, sweep or search, or what another command is writing. If
// it accepts a file, it removes the drafts of it that killed commands left.
func (d Dest) Check(use Use) error {
	switch {
	case d.IsStdout():
		return nil
	case d.IsDescriptor():
		return exit.Input(vfs.CannotWrite(d.Path, checkDescriptor(d.descriptor)))
	case d.stream:
		return nil
	}
	if err := d.CheckSpared(use); err != nil {
		return err
	}
	atomicfile.RemoveAbandoned(d.fsys, d.Path) // first, since they may be what fills the disk
	return atomicfile.Check(d.fsys, d.Path)
}

// CheckSpared is the part of [Dest.Check] that guards a file that exists. It is quick
// enough for each of many files.
func (d Dest) CheckSpared(use Use) error {
	if d.stream {
		return nil
	}
	return cmp.Or(d.checkInputs(use), d.checkOwners(use), d.checkWriters())
}

// CheckPlace is the rest: that the name is no run's or sweep's, and that such a file can be made.
func (d Dest) CheckPlace() error {
	return cmp.Or(d.checkOwners(Use{}), atomicfile.Check(d.fsys, d.Path))
}

// CheckBinary refuses to write a binary format to a terminal.
func (d Dest) CheckBinary(format string) error {
	if d.IsTerminal() {
		return exit.Inputf("%s is binary, and %v is a terminal; redirect it, name a file, or give --force", format, d)
	}
	return nil
}

// Collides reports whether two outputs of one command would spoil each other.
// A device, such as /dev/null, may take both.
func (d Dest) Collides(other Dest) bool {
	if d.IsDescriptor() && other.IsDescriptor() {
		return d.descriptor == other.descriptor
	}
	return !(d.stream && other.stream) && d.Path != Standard && other.Path != Standard && vfs.SameFile(d.fsys, d.Path, other.Path)
}

func (d Dest) checkInputs(use Use) error {
	written, err := d.fsys.Stat(d.Path)
	if err != nil {
		return nil
	}
	for _, input := range use.Inputs {
		for _, file := range d.filesOf(input) {
			if read, err := d.fsys.Stat(file); err == nil && read.Mode().IsRegular() && os.SameFile(read, written) {
				return exit.Inputf("%s is the input, which is never overwritten; choose another name", d.Path)
			}
		}
	}
	return nil
}

// filesOf lists the files behind an input: itself, or a run's snapshots and the
// files that it began with.
func (d Dest) filesOf(input string) (files []string) {
	if input == Standard {
		return nil
	}
	if info, err := d.fsys.Stat(input); err != nil || !info.IsDir() {
		return []string{input}
	}
	if settings, err := rundir.ReadSettings(d.fsys, input); err == nil {
		files = append(settings.Pasted, settings.InputPath(d.fsys))
	}
	listing, _ := rundir.List(d.fsys, input)
	for _, s := range listing.Snapshots {
		files = append(files, s.Path)
	}
	return files
}

func (d Dest) checkOwners(use Use) error {
	runs := slices.Clone(use.Inputs)
	for name := range vfs.Links(d.fsys, d.Path) {
		dir := vfs.Dir(name)
		switch {
		case rundir.Reserves(d.fsys, name):
			return exit.Inputf("the run in %s needs the name %s for itself; choose another", filepath.Clean(dir), filepath.Base(name))
		case sweepdir.Search.Owns(d.fsys, name):
			return exit.Inputf("%s belongs to a search; choose another name, or delete it first", d.Path)
		case sweepdir.Sweep.Owns(d.fsys, name):
			return exit.Inputf("%s belongs to a sweep; choose another name, or delete it first", d.Path)
		}
		runs = append(runs, dir)
	}
	if _, err := d.fsys.Stat(d.Path); err != nil {
		return nil
	}
	// A run's statistics and frames have no fixed name, so only its settings can tell.
	for _, dir := range runs {
		if use.ContinuedBy != "" && vfs.SameFile(d.fsys, dir, use.ContinuedBy) {
			continue
		}
		settings, err := rundir.ReadSettings(d.fsys, dir)
		if err != nil {
			continue
		}
		for content, path := range map[string]string{"statistics": settings.Plan.Stats, "frames": settings.Plan.Frames.Path} {
			if path != "" && vfs.SameFile(d.fsys, path, d.Path) {
				return exit.Inputf("%s holds the %s of the run in %s; choose another name, or delete it first", d.Path, content, filepath.Clean(dir))
			}
		}
	}
	return nil
}

// checkWriters looks for the lock of [OpenLocked].
func (d Dest) checkWriters() error {
	file, err := d.fsys.OpenFile(d.Path, os.O_RDONLY)
	if err != nil {
		return nil
	}
	defer file.Close()
	if errors.Is(file.TryLock(vfs.Shared), vfs.ErrLocked) {
		return inUse(d.Path)
	}
	return nil
}

func inUse(path string) error {
	return exit.Inputf("%s is in use: another program, such as a run that is still going, holds its lock; wait for it, or choose another file", path)
}
