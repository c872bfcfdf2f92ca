//go:build (amd64 || arm64) && !purego

package memory

import "unsafe"

//go:noescape
func prefetch(items unsafe.Pointer, size uintptr, places []uint32)

//go:noescape
func prefetchToWrite(items unsafe.Pointer, size uintptr, places []uint32)
