package rundir

import (
	"errors"
	"io/fs"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/comm"
)

// SaveAhead saves the last generation of a run whose statistics cannot be
// written, and returns the file's path. A run that resumed from it would leave a
// gap in the rows, so it has a name of its own, which [Folder.Recover] passes over.
func (f *Folder) SaveAhead(state State) (path string, err error) {
	path = snapshotAt(f.dir, state.Generation()).Path + aheadSuffix
	if err = state.Save(f.fsys, path, f.settings.Origin.RunID()); err == nil {
		f.RemoveAhead(state.Generation() - 1)
	}
	return path, err
}

// AdoptAhead makes ordinary snapshots of those that SaveAhead made, up to a generation.
// Damaged ones are among them, so that [Folder.Recover] reports them and sets them aside.
func (f *Folder) AdoptAhead(through int64) error {
	return f.eachAhead(through, func(s Snapshot) error {
		if err := f.identify(s); errors.Is(err, exit.ErrInput) {
			return nil // another run's, or of a newer format
		} else if err != nil && !errors.Is(err, exit.ErrDamaged) {
			return err
		}
		path := snapshotAt(f.dir, s.Generation).Path
		if _, err := f.fsys.Stat(path); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if err := f.fsys.Rename(s.Path, path); err != nil {
			return err
		}
		return f.fsys.SyncDir(f.dir)
	})
}

// RemoveAhead removes those that SaveAhead made, up to a generation. It is
// collective. It only tidies, and so reports no errors.
func (f *Folder) RemoveAhead(through int64) {
	_ = f.eachAhead(through, func(s Snapshot) error {
		if f.identify(s) != nil {
			return nil
		}
		return f.fsys.Remove(s.Path)
	})
}

// eachAhead visits the files with such names, on the first rank.
func (f *Folder) eachAhead(through int64, visit func(Snapshot) error) error {
	return comm.OnFirstRank(f.ranks, func() error {
		listing, err := List(f.fsys, f.dir)
		for _, s := range listing.Ahead {
			if err == nil && s.Generation <= through {
				err = visit(s)
			}
		}
		return err
	})
}
