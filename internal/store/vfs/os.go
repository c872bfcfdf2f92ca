package vfs

import (
	"errors"
	"fmt"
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
	return osFile{file}, nil
}

type osFile struct{ *os.File }

// TryLock does without package flock, which opens a descriptor of its own: on
// Windows and on SMB its lock would shut out this one.
func (f osFile) TryLock(mode LockMode) error { return lockDescriptor(f.Fd(), mode) }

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

// Lock fails in the lock itself with an error that [HasNoLocks] accepts,
// whatever the number: file systems have their own, such as 524 on Cray's DVS.
func (OS) Lock(name string) (io.Closer, error) {
	// NFS grants an exclusive lock only on a file that is open for writing.
	const flag = os.O_CREATE | os.O_RDWR
	file, err := os.OpenFile(name, flag, 0o666)
	if err != nil {
		return nil, err
	}
	file.Close()
	lock := flock.New(name, flock.SetFlag(flag), flock.SetPermissions(0o666))
	switch taken, err := lock.TryLock(); {
	case err != nil:
		return nil, fmt.Errorf("%w: %w", errors.ErrUnsupported, err)
	case !taken:
		return nil, ErrLocked
	}
	return lock, nil
}
