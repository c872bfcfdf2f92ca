package vfs

import (
	"errors"
	"math"

	"golang.org/x/sys/windows"
)

// lockDescriptor locks one byte far past the end of the file, because Windows
// lets no one else read the bytes that are locked.
func lockDescriptor(fd uintptr, mode LockMode) error {
	flags := uint32(windows.LOCKFILE_FAIL_IMMEDIATELY)
	if mode == Exclusive {
		flags |= windows.LOCKFILE_EXCLUSIVE_LOCK
	}
	err := windows.LockFileEx(windows.Handle(fd), flags, 0, 1, 0, &windows.Overlapped{OffsetHigh: math.MaxInt32})
	if errors.Is(err, windows.ERROR_LOCK_VIOLATION) {
		return ErrLocked
	}
	return err
}
