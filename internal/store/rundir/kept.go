package rundir

import (
	"errors"
	"io/fs"
	"slices"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/store/snapfile"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
)

// A KeptSnapshot is one of the run's own. Its cells may yet prove to be damaged.
type KeptSnapshot struct {
	Snapshot
	Header snapfile.Header
}

// Kept returns a run's snapshots, the oldest first: at least one, or the error of [Newest].
// The run may be going on, and prune any of them.
func Kept(fsys vfs.FS, dir string, notef Notef) ([]KeptSnapshot, error) {
	var newest snapfile.Header
	last, err := Newest(fsys, dir, comm.Solo{}, notef, func(s Snapshot) (err error) {
		newest, err = snapfile.Peek(fsys, s.Path)
		return err
	})
	if err != nil {
		return nil, err
	}
	listing, err := List(fsys, dir)
	if err != nil {
		return nil, err
	}
	var kept []KeptSnapshot
	for _, s := range slices.DeleteFunc(listing.Snapshots, func(s Snapshot) bool { return s.Generation >= last.Generation }) {
		switch h, err := snapfile.Peek(fsys, s.Path); {
		case errors.Is(err, fs.ErrNotExist):
		case errors.Is(err, exit.ErrDamaged):
			notef("warning: %v; it is left out", err)
		case err != nil:
			return nil, err
		case h.Generation != s.Generation || h.Run != newest.Run || h.Width != newest.Width || h.Height != newest.Height:
			notef("%s %v, and is left alone", s.Path, errForeign)
		default:
			kept = append(kept, KeptSnapshot{s, h})
		}
	}
	return append(kept, KeptSnapshot{last, newest}), nil
}

// HeaderAt reads the header of the run's own snapshot of a generation. It is not collective.
func (f *Folder) HeaderAt(generation int64) (snapfile.Header, error) {
	s := snapshotAt(f.dir, generation)
	if err := f.identify(s); err != nil {
		return snapfile.Header{}, err
	}
	return snapfile.Peek(f.fsys, s.Path)
}

// SnapshotBytes returns the size of the folder's snapshots. It is not collective.
func (f *Folder) SnapshotBytes() int64 {
	return bytesIn(f.fsys, f.dir, func(name string) bool {
		match := snapshotName.FindStringSubmatch(name)
		return match != nil && match[2] == ""
	})
}
