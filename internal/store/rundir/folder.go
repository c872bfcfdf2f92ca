package rundir

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/store/atomicfile"
	"github.com/lifebatch/lifebatch/internal/store/snapfile"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
)

// A Folder is a run's folder, locked for writing. Rank 0 holds the lock and
// changes names; every rank reads and writes its part of a snapshot. Methods
// that can fail are collective.
type Folder struct {
	view
	notef   Notef
	lock    io.Closer
	created []string // the folders that Open made, outermost first

	unpublish func() // ends what Publish began; or nil
}

// Open locks a folder, which it makes if need be. It is collective.
func Open(fsys vfs.FS, dir string, ranks comm.Comm, notef Notef) (*Folder, error) {
	f := &Folder{view: view{fsys: fsys, dir: dir, ranks: ranks}, notef: notef}
	settings, err := fromFirstRank(ranks, f.open)
	if err != nil {
		f.release(len(f.created) > 0)
		return nil, err
	}
	f.settings = settings
	return f, nil
}

// OpenNew makes and locks a folder with a name of its own, in the current
// folder or else among the temporary files. It is collective.
func OpenNew(fsys vfs.FS, ranks comm.Comm, notef Notef) (*Folder, error) {
	var dir string
	err := comm.OnFirstRank(ranks, func() (err error) {
		name := "lifebatch-run-" + time.Now().Format("20060102-150405")
		dir, err = makeUnique(fsys, name)
		if errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS) {
			dir, err = makeUnique(fsys, filepath.Join(os.TempDir(), name))
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	dir = string(comm.Broadcast(ranks, []byte(dir)))
	f, err := Open(fsys, dir, ranks, notef)
	switch {
	case err == nil:
		f.created = []string{dir}
	case ranks.Rank() == 0:
		_ = fsys.Remove(dir) // only tidying
	}
	return f, err
}

func makeUnique(fsys vfs.FS, name string) (string, error) {
	for n, dir := 2, name; ; n, dir = n+1, fmt.Sprintf("%s-%d", name, n) {
		if err := fsys.Mkdir(dir); !errors.Is(err, fs.ErrExist) {
			return dir, err
		}
	}
}

func (f *Folder) open() (*Settings, error) {
	err := f.makeAll(filepath.Clean(f.dir))
	if err == nil {
		f.lock, err = f.fsys.Lock(filepath.Join(f.dir, lockName))
	}
	switch {
	case errors.Is(err, vfs.ErrLocked):
		return nil, exit.Inputf("%s is locked: it is in use by another lifebatch that is still running; stop that one, or choose another folder", f.dir)
	case vfs.HasNoLocks(err):
		f.notef("warning: the file system of %s has no locks; take care to start only one run there", f.dir)
	case err != nil:
		return nil, exit.Unusable(fmt.Errorf("cannot use %s as the run's folder: %w", f.dir, vfs.Cause(err)))
	}
	// This run will rely on names that a killed one may have left unsynced.
	if err := f.fsys.SyncDir(f.dir); err != nil {
		return nil, err
	}
	settings, err := ReadSettings(f.fsys, f.dir)
	if errors.Is(err, ErrNoRun) {
		return nil, f.fsys.SyncDir(filepath.Join(f.dir, ".."))
	}
	return settings, err
}

// makeAll is os.MkdirAll, made durable.
func (f *Folder) makeAll(dir string) error {
	info, err := f.fsys.Stat(dir)
	parent := filepath.Dir(dir)
	switch {
	case err == nil && !info.IsDir():
		return errors.New("it is a file")
	case !errors.Is(err, fs.ErrNotExist) || parent == dir:
		return err
	}
	if err := f.makeAll(parent); err != nil {
		return err
	}
	// The jobs of an array all make the same parent at once.
	if err := f.fsys.Mkdir(dir); err == nil {
		f.created = append(f.created, dir)
	} else if !errors.Is(err, fs.ErrExist) {
		return err
	}
	return f.fsys.SyncDir(parent)
}

// Dir returns the folder's path.
func (f *Folder) Dir() string { return f.dir }

// Settings returns what the folder holds. It returns nil if the folder has no
// run yet, or if f is nil.
func (f *Folder) Settings() *Settings {
	if f == nil {
		return nil
	}
	return f.settings
}

// CheckWritable reports whether every rank could write to a new file here.
func (f *Folder) CheckWritable() error {
	return snapfile.CheckShared(f.fsys, f.ranks, filepath.Join(f.dir, settingsName))
}

// Store makes the settings durable. It writes nothing if they are unchanged.
func (f *Folder) Store(s Settings) error {
	err := comm.OnFirstRank(f.ranks, func() error {
		text, err := s.encode(f.dir)
		if err != nil {
			return err
		}
		if f.settings != nil {
			if old, err := f.settings.encode(f.dir); err == nil && bytes.Equal(old, text) {
				return nil
			}
		}
		return atomicfile.Write(f.fsys, filepath.Join(f.dir, settingsName), func(w io.Writer) error {
			_, err := w.Write(text)
			return err
		})
	})
	if err == nil {
		f.settings = &s
	}
	return err
}

// Tidy removes what a crash left half written. It is not collective.
func (f *Folder) Tidy() {
	if f.ranks.Rank() == 0 {
		atomicfile.RemoveDrafts(f.fsys, f.dir, isReserved)
	}
}

// Close releases the lock, unless f is nil. If no run was stored, it leaves no trace.
func (f *Folder) Close() {
	if f != nil {
		f.release(f.settings == nil)
	}
}

// release ignores errors, since it only tidies: a lock ends with its process.
func (f *Folder) release(erase bool) {
	if f.unpublish != nil {
		f.unpublish()
		f.unpublish = nil
	}
	if f.lock != nil {
		if erase {
			_ = f.fsys.Remove(filepath.Join(f.dir, lockName))
		}
		_ = f.lock.Close()
	}
	if erase && f.ranks.Rank() == 0 {
		for _, dir := range slices.Backward(f.created) {
			_ = f.fsys.Remove(dir) // fails unless it is empty
		}
	}
}
