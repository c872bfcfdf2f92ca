// Package jit runs machine code that was made while the program runs.
//
// The code is written to new pages, which are then made read-only and executable, so
// no page is ever writable and executable at once. It must be a leaf function that
// follows the rules of Go's assembly, and must return soon: it cannot be preempted.
package jit

import (
	"runtime"
	"unsafe"
)

// Code is machine code that can run. It is freed once it is unreachable.
type Code struct{ pages []byte }

// Load copies machine code to where it can run. A system may refuse, as SELinux and
// macOS's hardened runtime can.
func Load(code []byte) (*Code, error) {
	pages, err := mapExecutable(code)
	if err != nil {
		return nil, err
	}
	c := &Code{pages}
	runtime.AddCleanup(c, unmap, pages)
	return c, nil
}

// Call runs the function at an offset, which takes a pointer and three numbers.
//
// Its own check of the stack is where a goroutine that does nothing else stops for
// the garbage collector, so it must not be inlined away.
//
//go:noinline
func (c *Code) Call(offset int, pointer unsafe.Pointer, x, y, z int) {
	jump(pointer, x, y, z, &c.pages[offset])
	runtime.KeepAlive(c)
}
