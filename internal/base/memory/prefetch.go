package memory

import "unsafe"

// Prefetch asks the CPU to bring some items into its cache, and does not wait. It
// fetches each one's first and last bytes, which is all of an item no larger than a
// cache line. Go has no way to say this but assembly; without that it does nothing.
func Prefetch[T any](items []T, places []uint32) {
	var item T
	prefetch(unsafe.Pointer(unsafe.SliceData(items)), unsafe.Sizeof(item), places)
}

// PrefetchToWrite is [Prefetch] for items that are about to be written, and that other
// CPUs may have cached. It fetches only their last bytes.
func PrefetchToWrite[T any](items []T, places []uint32) {
	var item T
	prefetchToWrite(unsafe.Pointer(unsafe.SliceData(items)), unsafe.Sizeof(item), places)
}
