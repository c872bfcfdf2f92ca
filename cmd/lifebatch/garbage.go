package main

import "runtime/debug"

// limitGarbage has the collector run after some 16 MiB of garbage. By default
// it would wait for as much again as the grid.
func limitGarbage(gridBytes int64) {
	const garbage = 16 << 20
	if gridBytes > garbage {
		debug.SetGCPercent(int(max(1, 100*garbage/gridBytes)))
	}
}
