//go:build !linux && !darwin && !windows

package memory

// systemLimit only rules out what no machine holds.
func systemLimit() int64 { return 1 << 46 }

func preferHugePages([]byte) {}
