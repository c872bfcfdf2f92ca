// Package memory tells how much memory the process may use, and allocates the
// large buffers that the engine streams through.
package memory

import (
	"cmp"
	"math"
	"sync"
	"sync/atomic"
	"unsafe"
)

// CacheLine is the alignment of what [Allocate] returns.
const CacheLine = 64

// Limit returns the most bytes that the process can hold: its share of the
// machine's memory or of its cgroup's, or less under a resource limit.
func Limit() int64 { return min(sharedLimit()/(others.Load()+1), ownLimit(), math.MaxInt) }

// ForEngine returns the bytes that an engine may hold, if it is asked to keep within so
// many, or 0 for the default. The rest of the limit is for saving its pattern.
func ForEngine(asked int64) int64 { return min(cmp.Or(asked, Limit()/2), Limit()/4*3) }

// Unreserved returns what is left now under a resource limit, if there is one. That limit
// counts addresses, and Go's heap never gives those back for an [Array] to use.
func Unreserved() int64 { return resourceLimit() }

// ShareAmong divides the machine's memory among that many processes. A resource
// limit is for each process, and is not divided.
func ShareAmong(processes int) { others.Store(int64(processes - 1)) }

var (
	others      atomic.Int64 // processes that share the machine's memory with this one
	sharedLimit = sync.OnceValue(systemLimit)
	ownLimit    = sync.OnceValue(resourceLimit)
)

// Allocate returns zeroed, cache-aligned bytes. Pages of a large buffer are
// left untouched, so that those filled in parallel spread over the machine's
// memory nodes.
func Allocate(size int) []byte {
	buffer := make([]byte, size+CacheLine)
	skip := int(-uintptr(unsafe.Pointer(&buffer[0])) % CacheLine)
	buffer = buffer[skip : skip+size : skip+size]
	preferHugePages(buffer)
	return buffer
}
