//go:build linux || darwin || freebsd

package vfs

import "golang.org/x/sys/unix"

// FreeSpace returns the bytes that a user may still write on a folder's disk, quotas aside.
func FreeSpace(dir string) (int64, error) {
	var disk unix.Statfs_t
	if err := unix.Statfs(dir, &disk); err != nil {
		return 0, err
	} else if disk.Blocks == 0 {
		return 0, unix.ENOTSUP // as on many file systems in user space
	}
	return int64(disk.Bavail) * int64(disk.Bsize), nil
}
