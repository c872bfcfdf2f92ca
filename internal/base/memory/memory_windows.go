package memory

import (
	"math"
	"unsafe"

	"golang.org/x/sys/windows"
)

func systemLimit() int64 {
	// MEMORYSTATUSEX, which x/sys does not wrap.
	var status struct {
		length, load  uint32
		totalPhysical uint64
		_             [6]uint64
	}
	status.length = uint32(unsafe.Sizeof(status))
	query := windows.NewLazySystemDLL("kernel32.dll").NewProc("GlobalMemoryStatusEx")
	if ok, _, _ := query.Call(uintptr(unsafe.Pointer(&status))); ok == 0 {
		return math.MaxInt64
	}
	return int64(status.totalPhysical)
}

func preferHugePages([]byte) {}
