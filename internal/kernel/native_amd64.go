//go:build !purego

package kernel

import (
	"github.com/klauspost/cpuid/v2"
	"golang.org/x/sys/cpu"

	"github.com/lifebatch/lifebatch/internal/kernel/codegen"
)

func nativeKernels() (kernels []*Kernel) {
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX512BW && cpu.X86.HasAVX2 {
		loops := loopsAVX512
		if cpuid.CPU.VendorID != cpuid.AMD { // whose cores do better left to themselves
			loops.life[codegen.Planes] = loops.stepLifePrefetching
		}
		kernels = append(kernels, newKernel("avx512", loops))
	}
	if cpu.X86.HasAVX2 {
		kernels = append(kernels, newKernel("avx2", loopsAVX2))
	}
	return kernels
}
