//go:build unix

package jit

import "golang.org/x/sys/unix"

// On Arm, the system brings the instruction cache up to date when a page becomes executable.
func mapExecutable(code []byte) ([]byte, error) {
	pages, err := unix.Mmap(-1, 0, len(code), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		return nil, err
	}
	copy(pages, code)
	if err := unix.Mprotect(pages, unix.PROT_READ|unix.PROT_EXEC); err != nil {
		unmap(pages)
		return nil, err
	}
	return pages, nil
}

func unmap(pages []byte) { _ = unix.Munmap(pages) } // a failure only wastes them
