// Package vfs is the file access on which a run's safety rests, behind an
// interface small enough for tests to fail or crash at every call.
package vfs

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"
)

// ErrLocked is returned while someone else holds a lock.
var ErrLocked = errors.New("locked by another process")

// HasNoLocks reports whether [FS.Lock] failed because the file system cannot
// lock, as on Lustre without its flock option or NFS without its daemon, and
// not because the lock is held or its file cannot be made.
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
	// TryLock locks the file until it is closed, or fails with [ErrLocked]. Any
	// other error means that the file system cannot lock it. An exclusive lock
	// needs a file that is open for writing, and a shared one for reading.
	TryLock(LockMode) error
}

// A LockMode says whether others may hold a lock on the same file.
type LockMode int

const (
	Shared LockMode = iota
	Exclusive
)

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

// CannotWrite says which file an error is about. Nil stays nil.
func CannotWrite(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write %s: %w", cmp.Or(name, `""`), Cause(err))
}
