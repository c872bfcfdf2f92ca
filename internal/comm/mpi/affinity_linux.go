package mpi

import (
	"math/big"
	"runtime"

	"golang.org/x/sys/unix"
)

// allowedCPUs returns the CPUs that the job's cpuset and the launcher's binding
// leave to this process.
func allowedCPUs() *big.Int {
	var set unix.CPUSet
	if unix.SchedGetaffinity(0, &set) != nil {
		return firstCPUs(runtime.NumCPU())
	}
	cpus := new(big.Int)
	for cpu, left := 0, set.Count(); left > 0; cpu++ {
		if set.IsSet(cpu) {
			cpus.SetBit(cpus, cpu, 1)
			left--
		}
	}
	return cpus
}
