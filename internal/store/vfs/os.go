package vfs

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"runtime"
	"syscall"

	"github.com/gofrs/flock"
)

// OS is the real file system.
type OS struct{}

func (OS) OpenFile(name string, flag int) (File, error) {
	file, err := os.OpenFile(name, flag, 0o666)
	if err != nil {
		return nil, err
	}
	return file, nil
}

func (OS) Stat(name string) (fs.FileInfo, error) { return os.Stat(name) }
func (OS) Readlink(name string) (string, error)  { return os.Readlink(name) }
func (OS) Mkdir(dir string) error                { return os.Mkdir(dir, 0o777) }
func (OS) Rename(from, to string) error          { return os.Rename(from, to) }
func (OS) Remove(name string) error              { return os.Remove(name) }

func (OS) List(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names, err
}

// SyncDir succeeds where folders cannot be synced at all: on Windows, on some
// network file systems, and in a folder that may be written but not read.
func (OS) SyncDir(dir string) error {
	if runtime.GOOS == "windows" {
		return nil
	}
	folder, err := os.Open(dir)
	if err == nil {
		defer folder.Close()
		err = folder.Sync()
	}
	if errors.Is(err, syscall.EINVAL) || errors.Is(err, errors.ErrUnsupported) || errors.Is(err, fs.ErrPermission) {
		return nil
	}
	return err
}

func (OS) Lock(name string) (io.Closer, error) {
	// NFS grants an exclusive lock only on a file that is open for writing.
	lock := flock.New(name, flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o666))
	switch taken, err := lock.TryLock(); {
	case err != nil:
		return nil, err
	case !taken:
		return nil, ErrLocked
	}
	return lock, nil
}
