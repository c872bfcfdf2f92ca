//go:build unix

package outfile

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strconv"

	"golang.org/x/sys/unix"

	"github.com/lifebatch/lifebatch/internal/store/vfs"
)

// descriptorDir matches a folder of descriptors, once its links are resolved.
var descriptorDir = regexp.MustCompile(`^(?:/dev|/proc/(self|thread-self|\d+)(?:/task/\d+)?)/fd$`)

// parseDescriptor recognises a name such as /dev/fd/3 or /proc/1/fd/2, and
// reports whether the descriptor is this process's own. /dev/stdout is a link
// to such a name.
func parseDescriptor(path string) (number int, own, ok bool) {
	number, err := strconv.Atoi(filepath.Base(path))
	if err != nil || number < 0 {
		return 0, false, false
	}
	dir := vfs.Dir(path)
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	match := descriptorDir.FindStringSubmatch(filepath.Clean(dir))
	if match == nil {
		return 0, false, false
	}
	// In a container, /proc may number processes otherwise than getpid does.
	self, _ := os.Readlink("/proc/self")
	_, err = strconv.Atoi(match[1])
	return number, err != nil || match[1] == self, true
}

// checkDescriptor accepts only one that the process was started with. Those
// that it opened itself, such as an input's, are all marked close-on-exec.
func checkDescriptor(number int) error {
	flags, err := unix.FcntlInt(uintptr(number), unix.F_GETFD, 0)
	if err != nil || flags&unix.FD_CLOEXEC != 0 {
		return fmt.Errorf("descriptor %d is not open", number)
	}
	if mode, err := unix.FcntlInt(uintptr(number), unix.F_GETFL, 0); err != nil || mode&unix.O_ACCMODE == unix.O_RDONLY {
		return fmt.Errorf("descriptor %d is not open for writing", number)
	}
	return nil
}

// duplicate shares a descriptor's position in its file, as opening its name would not.
func duplicate(number int) (io.WriteCloser, error) {
	fd, err := unix.Dup(number)
	if err != nil {
		return nil, err
	}
	unix.CloseOnExec(fd)
	return os.NewFile(uintptr(fd), "/dev/fd/"+strconv.Itoa(number)), nil
}
