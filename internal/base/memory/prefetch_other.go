//go:build !(amd64 || arm64) || purego

package memory

import "unsafe"

func prefetch(unsafe.Pointer, uintptr, []uint32) {}

func prefetchToWrite(unsafe.Pointer, uintptr, []uint32) {}
