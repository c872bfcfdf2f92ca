package main

import (
	"os"
	"runtime/debug"

	"github.com/lifebatch/lifebatch/internal/base/memory"
)

// The garbage collector is tuned here and nowhere else, so that a program that
// imports the packages keeps its own settings.

// collectWithinMemoryLimit keeps garbage from taking the process past its limit.
// Left alone, Go lets the heap grow to twice what is in use.
func collectWithinMemoryLimit() {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(memory.Limit())
	}
}

// limitGarbage has the collector run after some 16 MiB of garbage. By default
// it would wait for as much again as the grid.
func limitGarbage(gridBytes int64) {
	const garbage = 16 << 20
	if gridBytes > garbage {
		debug.SetGCPercent(int(max(1, 100*garbage/gridBytes)))
	}
}
