//go:build !race

package memory

import "golang.org/x/sys/unix"

const leastMapped = 1 << 20

// remap resizes a mapping, or makes one, to at least size bytes.
func remap(old []byte, size int) (mapped []byte, err error) {
	const hugePage = 2 << 20 // Linux aligns a mapping whose size is a multiple
	size = max(size+hugePage-1, hugePage) &^ (hugePage - 1)
	if old != nil {
		return unix.Mremap(old, size, unix.MREMAP_MAYMOVE)
	}
	if mapped, err = unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS); err == nil {
		_ = unix.Madvise(mapped, unix.MADV_HUGEPAGE) // only advice
	}
	return mapped, err
}

func unmap(mapped []byte) { _ = unix.Munmap(mapped) } // fails only for what is no mapping
