package main

import (
	"cmp"
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"

	"github.com/lifebatch/lifebatch/internal/base/memory"
)

// The garbage collector is tuned here and nowhere else, so that a program that
// imports the packages keeps its own settings.

// collectWithinMemoryLimit keeps garbage from taking the process past its limit.
// Left alone, Go lets the heap grow to twice what is in use.
func collectWithinMemoryLimit() {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(memory.Limit())
		afterEachCollection(limitGarbageOfLargeHeap)
	}
}

// limitGarbageOfLargeHeap keeps garbage under an eighth of the process's limit. A heap that
// had once filled the limit would leave no room for what lies outside it, and under
// ulimit none for a large buffer either, since its free pages are scattered.
func limitGarbageOfLargeHeap() {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	const leastGarbage = 32 << 20 // which also covers the runtime's own memory
	live, garbage, limit := int64(sample[0].Value.Uint64()), max(memory.Limit()/8, leastGarbage), memory.Limit()
	if live > garbage {
		limit = min(limit, live+garbage)
	}
	debug.SetMemoryLimit(limit)
}

func afterEachCollection(do func()) {
	runtime.AddCleanup(new(*byte), func(do func()) {
		do()
		afterEachCollection(do)
	}, do)
}

// limitGarbage has the collector run after some 16 MiB of garbage. By default
// it would wait for as much again as the grid.
func limitGarbage(gridBytes int64) {
	const garbage = 16 << 20
	if gridBytes > garbage {
		debug.SetGCPercent(int(max(1, 100*garbage/gridBytes)))
	}
}

// limitGarbageOfRun is limitGarbage for a run, whose cells may grow to fill --memory.
// Garbage then stays under a quarter of them.
func limitGarbageOfRun(allowed int64) func(gridBytes int64) {
	return func(gridBytes int64) { limitGarbage(max(gridBytes, min(allowed, 64<<20))) }
}

func collectGarbage() { runtime.GC() }

// spaceOutCollections is for a sweep. Small soups leave so small a heap that the collector
// would run after every few, and with many workers would pause them all every millisecond. Until
// release is called, some bytes that are never touched make the heap look larger.
func spaceOutCollections(workers int) (release func()) {
	const least, perWorker = 16 << 20, 4 << 20
	others := int64(min(cmp.Or(max(workers, 0), math.MaxInt), runtime.GOMAXPROCS(0)) - 1)
	ballast := make([]byte, min(least+others*perWorker, memory.Limit()/64))
	return func() { runtime.KeepAlive(ballast) }
}
