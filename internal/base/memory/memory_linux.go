package memory

import (
	"io/fs"
	"math"
	"os"
	"path"
	"strconv"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

func systemLimit() int64 {
	limit := cgroupLimit(os.DirFS("/"))
	var info unix.Sysinfo_t
	if unix.Sysinfo(&info) == nil {
		limit = min(limit, int64(info.Totalram)*int64(info.Unit))
	}
	return limit
}

// cgroupLimit returns the tightest memory limit on the process's cgroup and
// its ancestors, in either version of the hierarchy.
func cgroupLimit(root fs.FS) int64 {
	limit := int64(math.MaxInt64)
	memberships, _ := fs.ReadFile(root, "proc/self/cgroup")
	for line := range strings.Lines(string(memberships)) {
		fields := strings.SplitN(strings.TrimSpace(line), ":", 3)
		if len(fields) < 3 {
			continue
		}
		mount, file := "sys/fs/cgroup", "memory.max"
		if strings.Contains(fields[1], "memory") {
			mount, file = "sys/fs/cgroup/memory", "memory.limit_in_bytes"
		} else if fields[1] != "" {
			continue
		}
		for group := path.Join("/", fields[2]); ; group = path.Dir(group) {
			text, _ := fs.ReadFile(root, path.Join(mount, group, file))
			if bytes, err := strconv.ParseInt(strings.TrimSpace(string(text)), 10, 64); err == nil {
				limit = min(limit, bytes)
			}
			if group == "/" {
				break
			}
		}
	}
	return limit
}

// preferHugePages spares the TLB: a tile's rows lie a page or more apart.
func preferHugePages(buffer []byte) {
	const hugePage = 2 << 20
	if len(buffer) < 2*hugePage {
		return
	}
	aligned := buffer[-uintptr(unsafe.Pointer(&buffer[0]))%hugePage:]
	// Only advice: a kernel without huge pages refuses, and nothing is lost.
	_ = unix.Madvise(aligned[:len(aligned)/hugePage*hugePage], unix.MADV_HUGEPAGE)
}
