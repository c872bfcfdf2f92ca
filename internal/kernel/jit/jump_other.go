//go:build !(amd64 || arm64) || purego

package jit

import "unsafe"

// No code is made for these builds, whose only kernel is in Go.
func jump(unsafe.Pointer, int, int, int, *byte) { panic("jit: this build runs no machine code") }
