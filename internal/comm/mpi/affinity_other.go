//go:build !linux

package mpi

import (
	"math/big"
	"runtime"
)

func allowedCPUs() *big.Int { return firstCPUs(runtime.NumCPU()) }
