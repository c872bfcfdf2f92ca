package memory

import (
	"math/bits"
	"os"
	"path/filepath"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Nodes returns the number of the machine's memory (NUMA) nodes.
var Nodes = sync.OnceValue(func() int {
	nodes, _ := filepath.Glob("/sys/devices/system/node/node[0-9]*")
	return max(len(nodes), 1)
})

// MoveHere moves a buffer's pages to the memory node of the calling thread, as if
// it had been the first to touch them. It is only a hint: the system may refuse.
func MoveHere(buffer []byte) {
	const preferred, byDefault, move = 1, 0, 2 // MPOL_PREFERRED, MPOL_DEFAULT and MPOL_MF_MOVE
	if buffer = wholePages(buffer); len(buffer) == 0 {
		return
	}
	size := uintptr(len(buffer))

	var node uint32
	var mask [16]uint
	if _, _, failure := unix.RawSyscall(unix.SYS_GETCPU, 0, uintptr(unsafe.Pointer(&node)), 0); failure != 0 || node >= uint32(len(mask)*bits.UintSize) {
		return
	}
	mask[node/bits.UintSize] = 1 << (node % bits.UintSize)
	unix.Syscall6(unix.SYS_MBIND, uintptr(unsafe.Pointer(&buffer[0])), size, preferred, uintptr(unsafe.Pointer(&mask)), uintptr(len(mask)*bits.UintSize+1), move)
	// Go will use these addresses for other things, so the preference must not last.
	unix.Syscall6(unix.SYS_MBIND, uintptr(unsafe.Pointer(&buffer[0])), size, byDefault, 0, 0, 0)
}

// Discard gives a buffer's pages back to the system, and leaves its bytes unknown.
// Only the pages that are touched again take memory again.
func Discard(buffer []byte) {
	if buffer = wholePages(buffer); len(buffer) > 0 {
		_ = unix.Madvise(buffer, unix.MADV_NOHUGEPAGE) // both are only savings
		_ = unix.Madvise(buffer, unix.MADV_DONTNEED)
	}
}

func wholePages(buffer []byte) []byte {
	page := os.Getpagesize()
	if len(buffer) < 2*page {
		return nil
	}
	buffer = buffer[-uintptr(unsafe.Pointer(&buffer[0]))%uintptr(page):]
	return buffer[:len(buffer)/page*page]
}
