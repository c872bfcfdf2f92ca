package memory

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"runtime"
	"strconv"

	"golang.org/x/sys/unix"
)

const (
	// arenaSize is the unit in which Go reserves addresses for its heap, and the C
	// library for each thread's.
	arenaSize = 64 << 20
	// workingRoom is for what is too small to be checked, such as a snapshot's
	// buffers and the collector's tables.
	workingRoom = 32 << 20
	// smallJob is allowed under any limit: it is likely to fit in the arena that
	// the process already has.
	smallJob = 16 << 20
)

// resourceLimit returns the most that the heap can hold under ulimit -v and -d.
func resourceLimit() int64 {
	addresses, data := softLimit(unix.RLIMIT_AS), softLimit(unix.RLIMIT_DATA)
	if min(addresses, data) == math.MaxInt64 {
		return math.MaxInt64
	}
	status, _ := os.ReadFile("/proc/self/status")
	// Go reserves over a gigabyte of addresses before the program starts.
	addresses -= statusField(status, "VmSize") << 10
	data -= statusField(status, "VmData") << 10
	// Go's own threads have small stacks in its heap. The C library's do not.
	if maps, _ := os.ReadFile("/proc/self/maps"); bytes.Contains(maps, []byte("/libc.so")) {
		const idleThreads, usualStack = 5, 8 << 20
		threads := max(int64(runtime.GOMAXPROCS(0))+idleThreads-statusField(status, "Threads"), 1)
		stack := softLimit(unix.RLIMIT_STACK)
		if stack == math.MaxInt64 {
			stack = usualStack
		}
		arenas := threads
		if most, err := strconv.ParseInt(os.Getenv("MALLOC_ARENA_MAX"), 10, 64); err == nil && most > 0 {
			arenas = min(arenas, most-1) // the first is the main heap
		}
		addresses -= threads*stack + arenas*arenaSize
		data -= threads * stack
	}
	return heapWithin(addresses, data)
}

// heapWithin returns the heap that fits in what is left of the two limits. Only
// whole arenas can be had, and rounding large buffers up to them wastes about one.
func heapWithin(addresses, data int64) int64 {
	return max(min((addresses/arenaSize-1)*arenaSize, data-workingRoom), smallJob)
}

func softLimit(resource int) int64 {
	var limit unix.Rlimit
	if unix.Getrlimit(resource, &limit) != nil {
		return math.MaxInt64
	}
	return int64(min(limit.Cur, math.MaxInt64))
}

// statusField returns a number in /proc/self/status, or 0.
func statusField(status []byte, name string) (value int64) {
	_, rest, _ := bytes.Cut(status, []byte("\n"+name+":"))
	_, _ = fmt.Sscan(string(rest), &value)
	return value
}
