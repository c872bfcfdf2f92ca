package atomicfile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"github.com/lifebatch/lifebatch/internal/store/vfs"
)

// A Draft is a file on its way to replacing another. It is locked while it is
// open, which tells it from one that a killed process left behind.
type Draft struct {
	File vfs.File
	Name string // where File is, for others who help to write it

	fsys      vfs.FS
	target    string // for a stream, the same as Name
	closed    bool
	committed bool
}

// Create starts a draft of the file at path. The caller must call [Draft.Discard].
func Create(fsys vfs.FS, path string) (*Draft, error) {
	old, err := fsys.Stat(path)
	switch {
	case path == "":
		return nil, errors.New("the name is empty")
	case errors.Is(err, fs.ErrNotExist):
		old = nil
	case err != nil:
		return nil, err
	case old.IsDir():
		return nil, errors.New("it is a folder")
	case IsStream(old):
		file, err := fsys.OpenFile(path, os.O_WRONLY)
		if err != nil {
			return nil, err
		}
		return &Draft{File: file, Name: path, fsys: fsys, target: path}, nil
	case old.Mode().Perm()&0o222 == 0:
		return nil, errors.New("it is read-only")
	}

	d, err := createLocked(fsys, vfs.FollowLinks(fsys, path))
	if err == nil && old != nil {
		// Some file systems have no permissions to set, which is no reason to fail.
		_ = d.File.Chmod(old.Mode().Perm())
	}
	return d, err
}

func createLocked(fsys vfs.FS, target string) (*Draft, error) {
	dir, base := filepath.Split(target)
	for tries := 1; ; tries++ {
		name := dir + newDraftName(base)
		file, err := fsys.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("there is no folder %s", filepath.Clean(dir))
		} else if err != nil {
			return nil, err
		}
		d := &Draft{File: file, Name: name, fsys: fsys, target: target}

		// Until it is locked, another writer may take it for abandoned.
		lockErr := file.TryLock(vfs.Exclusive)
		_, statErr := fsys.Stat(name)
		const maxTries = 5
		if !errors.Is(lockErr, vfs.ErrLocked) && !errors.Is(statErr, fs.ErrNotExist) || tries == maxTries {
			return d, nil
		}
		d.Discard()
	}
}

// Commit makes the draft durable, and gives it the file's name.
func (d *Draft) Commit() error {
	if d.isStream() {
		return d.close()
	}
	if err := d.File.Sync(); err != nil {
		return err
	}
	if err := d.rename(); err != nil {
		return err
	}
	_ = d.close() // it has no error to add to those of Sync
	return d.fsys.SyncDir(vfs.Dir(d.target))
}

// Publish gives the draft the file's name at once. Until the caller syncs the file and
// its folder, a power cut may leave anything there.
func (d *Draft) Publish() error {
	if d.isStream() {
		return d.close()
	}
	return cmp.Or(d.rename(), d.close())
}

func (d *Draft) rename() error {
	// Closing ends the lock, so it comes after the rename wherever the system allows that.
	if runtime.GOOS == "windows" {
		if err := d.close(); err != nil {
			return err
		}
	}
	if err := d.fsys.Rename(d.Name, d.target); err != nil {
		return err
	}
	d.committed = true
	return nil
}

// Discard removes the draft, unless it was committed.
func (d *Draft) Discard() {
	_ = d.close()
	if !d.committed && !d.isStream() {
		_ = d.fsys.Remove(d.Name) // at worst a hidden file stays until the next writer comes
	}
}

func (d *Draft) isStream() bool { return d.Name == d.target }

func (d *Draft) close() error {
	if d.closed {
		return nil
	}
	d.closed = true
	return d.File.Close()
}
