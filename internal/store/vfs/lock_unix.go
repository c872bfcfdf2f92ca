//go:build unix && !aix

package vfs

import (
	"errors"

	"golang.org/x/sys/unix"
)

func lockDescriptor(fd uintptr, mode LockMode) error {
	how := unix.LOCK_SH
	if mode == Exclusive {
		how = unix.LOCK_EX
	}
	err := unix.Flock(int(fd), how|unix.LOCK_NB)
	if errors.Is(err, unix.EWOULDBLOCK) {
		return ErrLocked
	}
	return err
}
