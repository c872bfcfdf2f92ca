//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

func nativeKernels() []*Kernel {
	if cpu.ARM64.HasSHA3 {
		return []*Kernel{newKernel("neon", loopsSHA3)}
	}
	return []*Kernel{newKernel("neon", loopsNEON)}
}
