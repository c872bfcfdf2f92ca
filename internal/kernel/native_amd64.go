//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

func nativeKernels() (kernels []*Kernel) {
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX512BW && cpu.X86.HasAVX2 {
		kernels = append(kernels, newKernel("avx512", loopsAVX512))
	}
	if cpu.X86.HasAVX2 {
		kernels = append(kernels, newKernel("avx2", loopsAVX2))
	}
	return kernels
}
