//go:build !mpi

package mpi

import (
	"runtime"

	"github.com/lifebatch/lifebatch/internal/ring"
)

const whyAlone = "this lifebatch was built without MPI: build it with 'make mpi'"

func connect() (r ring.Ring, disconnect func(), err error) { return ring.Solo{}, func() {}, nil }

func machineCPUs() int { return runtime.NumCPU() }
