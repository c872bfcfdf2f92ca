package rundir

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/store/snapfile"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
)

// A State is what a run's snapshots hold: a torus, or a pattern on the plane.
type State interface {
	Generation() int64
	// Save writes a snapshot file with a value for [snapfile.Header.Run].
	Save(fsys vfs.FS, path string, run uint64) error
	// Restore reads one of the run's. After an error the state may be anything.
	Restore(fsys vfs.FS, path string) error
}

// Snapshots lists the files with snapshots' names, the oldest first.
func (f *Folder) Snapshots() ([]Snapshot, error) { return f.snapshots() }

// HasTorusForPlane reports whether the folder's run put a pattern with no size on
// a torus, as the first release did. Without settings, any torus counts. It is
// false if f is nil.
func (f *Folder) HasTorusForPlane() bool {
	if f == nil {
		return false
	} else if f.settings != nil {
		return f.settings.Origin.PlaneUntil != nil && !f.settings.Origin.IsPlane()
	}
	// A fault is met again, and reported, when the snapshots are read.
	found, _ := fromFirstRank(f.ranks, func() (bool, error) {
		listing, err := List(f.fsys, f.dir)
		return slices.ContainsFunc(listing.Snapshots, func(s Snapshot) bool {
			h, err := snapfile.Peek(f.fsys, s.Path)
			return err == nil && !h.IsPlane()
		}), err
	})
	return found
}

// Recover is [Newest] for the folder's holder, who sets damaged snapshots
// aside. It returns the zero Snapshot if the run has never saved one.
func (f *Folder) Recover(origin Origin, read func(Snapshot) error) (Snapshot, error) {
	v := f.view
	v.settings = &Settings{Origin: origin}
	fellBack := false
	s, err := v.newest(f.notef, read, func(s Snapshot, damage error) error {
		fellBack = true
		return comm.OnFirstRank(f.ranks, func() error { return f.setAside(s, damage) })
	})
	switch {
	case err != nil:
	case s.Path == "" && f.settings != nil && f.settings.Saved:
		err = noneLeft(f.dir)
	case s.Path != "" && fellBack:
		f.notef("falling back to the snapshot of generation %d", s.Generation)
	}
	return s, err
}

func (f *Folder) setAside(s Snapshot, damage error) error {
	for n, path := 2, s.Path+damagedSuffix; ; n, path = n+1, fmt.Sprintf("%s%s-%d", s.Path, damagedSuffix, n) {
		if _, err := f.fsys.Stat(path); err == nil {
			continue
		} else if !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if err := f.fsys.Rename(s.Path, path); err != nil {
			return err
		}
		f.notef("warning: %v; set aside as %s", damage, filepath.Base(path))
		return f.fsys.SyncDir(f.dir)
	}
}

// Restore loads one of the run's own snapshots.
func (f *Folder) Restore(generation int64, state State) error {
	s := snapshotAt(f.dir, generation)
	if err := comm.OnFirstRank(f.ranks, func() error { return f.identify(s) }); err != nil {
		return err
	}
	return state.Restore(f.fsys, s.Path)
}

// Save adds a snapshot, after [Folder.Store].
func (f *Folder) Save(state State) error {
	s := snapshotAt(f.dir, state.Generation())
	err := comm.OnFirstRank(f.ranks, func() error {
		switch err := f.identify(s); {
		case err == nil, errors.Is(err, fs.ErrNotExist):
			return nil
		case errors.Is(err, exit.ErrDamaged):
			return f.setAside(s, err)
		default:
			return fmt.Errorf("%v; move it away to make room", err)
		}
	})
	if err == nil {
		err = state.Save(f.fsys, s.Path, f.settings.Origin.RunID())
	}
	if err != nil || f.settings.Saved {
		return err
	}
	settings := *f.settings
	settings.Saved = true
	return f.Store(settings)
}

// Prune removes all but the newest of the run's own snapshots, as many as its
// plan keeps. It spares those of the given generations too.
func (f *Folder) Prune(spared ...int64) error {
	keep := f.settings.Plan.Keep
	if keep == KeepAll {
		return nil
	}
	return f.remove(func(s Snapshot) bool {
		keep--
		return keep < 0 && !slices.Contains(spared, s.Generation)
	})
}

// RemoveAfter removes the run's own snapshots of later generations.
func (f *Folder) RemoveAfter(generation int64) error {
	return f.remove(func(s Snapshot) bool { return s.Generation > generation })
}

// remove asks unwanted about each of the run's own snapshots, the newest first.
func (f *Folder) remove(unwanted func(Snapshot) bool) error {
	return comm.OnFirstRank(f.ranks, func() error {
		listing, err := List(f.fsys, f.dir)
		if err != nil {
			return err
		}
		var doomed []string
		for _, s := range slices.Backward(listing.Snapshots) {
			switch err := f.identify(s); {
			case errors.Is(err, exit.ErrInput), errors.Is(err, exit.ErrDamaged):
			case err != nil:
				return err
			case unwanted(s):
				doomed = append(doomed, s.Path)
			}
		}
		if len(doomed) == 0 {
			return nil
		}
		for _, path := range doomed {
			if err := f.fsys.Remove(path); err != nil {
				return err
			}
		}
		return f.fsys.SyncDir(f.dir)
	})
}
