//go:build (amd64 || arm64) && !purego

package jit

import "unsafe"

// jump leaves its first four arguments on the stack for the code.
//
//go:noescape
func jump(pointer unsafe.Pointer, x, y, z int, code *byte)
