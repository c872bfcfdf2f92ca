//go:build (amd64 || arm64) && !purego

package jit

import (
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"unsafe"
)

// storeSum stores the sum of the three numbers at the pointer.
var storeSum = map[string][]byte{
	"amd64": {
		0x48, 0x8B, 0x44, 0x24, 0x08, // MOVQ 8(SP), AX
		0x48, 0x8B, 0x4C, 0x24, 0x10, // MOVQ 16(SP), CX
		0x48, 0x03, 0x4C, 0x24, 0x18, // ADDQ 24(SP), CX
		0x48, 0x03, 0x4C, 0x24, 0x20, // ADDQ 32(SP), CX
		0x48, 0x89, 0x08, // MOVQ CX, (AX)
		0xC3, // RET
	},
	"arm64": {
		0xE0, 0x87, 0x40, 0xA9, // LDP 8(RSP), (R0, R1)
		0xE2, 0x8F, 0x41, 0xA9, // LDP 24(RSP), (R2, R3)
		0x21, 0x00, 0x02, 0x8B, // ADD R2, R1
		0x21, 0x00, 0x03, 0x8B, // ADD R3, R1
		0x01, 0x00, 0x00, 0xF9, // MOVD R1, (R0)
		0xC0, 0x03, 0x5F, 0xD6, // RET
	},
}[runtime.GOARCH]

// The collector must be able to stop the callers, and must not free their code.
func TestKernelCodeRunsWhileGarbageIsCollected(t *testing.T) {
	var callers sync.WaitGroup
	var done atomic.Bool
	for range 2 {
		callers.Go(func() {
			code, err := Load(append(make([]byte, 64), storeSum...))
			if err != nil {
				t.Error(err)
				return
			}
			for sum, i := 0, 0; i == 0 || !done.Load(); i++ {
				if code.Call(64, unsafe.Pointer(&sum), i, 20, 300); sum != i+320 {
					t.Errorf("got %d, want %d", sum, i+320)
					return
				}
			}
		})
	}
	for range 10 {
		runtime.GC()
	}
	done.Store(true)
	callers.Wait()
}
