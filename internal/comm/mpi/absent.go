//go:build !mpi

package mpi

import (
	"runtime"

	"github.com/lifebatch/lifebatch/internal/comm"
)

const launchAdvice = "this lifebatch was built without MPI: build it with 'make mpi'"

func connect() (ranks comm.Comm, disconnect func(), err error) { return comm.Solo{}, func() {}, nil }

func machineCPUs() int { return runtime.NumCPU() }
