// Package vfs is the file access on which a run's safety rests, behind an
// interface small enough for tests to fail or crash at every call.
package vfs

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// ErrLocked is returned by [FS.Lock] while someone else holds the lock.
var ErrLocked = errors.New("locked by another process")

// HasNoLocks reports whether [FS.Lock] failed because the file system cannot
// lock at all, as on Lustre without its flock option or NFS without its daemon.
func HasNoLocks(err error) bool {
	return errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.ENOLCK)
}

// An FS is a file system. A crash may undo any write that [File.Sync] has not
// followed, and any change of names that [FS.SyncDir] has not.
type FS interface {
	// OpenFile takes the flags of [os.OpenFile].
	OpenFile(name string, flag int) (File, error)
	Stat(name string) (fs.FileInfo, error)
	// Readlink returns the target of a symbolic link, and fails on other files.
	Readlink(name string) (string, error)
	// List returns the names in a folder, sorted.
	List(dir string) ([]string, error)
	Mkdir(dir string) error
	Rename(from, to string) error
	Remove(name string) error
	SyncDir(dir string) error
	// Lock takes an exclusive lock on a file, creating it if need be. The lock
	// ends when it is closed or the process dies.
	Lock(name string) (io.Closer, error)
}

// A File is an open file, as in package os.
type File interface {
	io.ReadWriteCloser
	io.ReaderAt
	io.WriterAt
	Stat() (fs.FileInfo, error)
	Chmod(fs.FileMode) error
	Truncate(size int64) error
	Sync() error
}

// ReadFile returns up to limit bytes from the start of a file.
func ReadFile(fsys FS, name string, limit int64) ([]byte, error) {
	file, err := fsys.OpenFile(name, os.O_RDONLY)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, limit))
}

// Cause strips the operation and path from an error of package os, for a
// message that names the file in the user's own words.
func Cause(err error) error {
	switch err := err.(type) {
	case *fs.PathError:
		return err.Err
	case *os.LinkError:
		return err.Err
	}
	return err
}

// SameFile reports whether two paths lead to one file, or would once it is made.
func SameFile(fsys FS, a, b string) bool {
	first, errFirst := fsys.Stat(a)
	second, errSecond := fsys.Stat(b)
	switch {
	case filepath.Clean(a) == filepath.Clean(b):
		return true
	case errFirst == nil && errSecond == nil:
		return os.SameFile(first, second)
	}
	return errFirst != nil && errSecond != nil &&
		filepath.Base(a) == filepath.Base(b) && SameFile(fsys, filepath.Dir(a), filepath.Dir(b))
}
