package kernel

import "github.com/klauspost/cpuid/v2"

// CacheSize returns how much of a core's L2 cache a tile should fill. The rest
// is for the rows on their way in and out.
func CacheSize() int {
	size := cpuid.CPU.Cache.L2
	if size <= 0 {
		size = 1 << 20 // usual on the Arm servers that do not tell
	}
	return min(max(size*5/8, 320<<10), 960<<10)
}
