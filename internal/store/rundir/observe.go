package rundir

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/lifebatch/lifebatch/internal/store/atomicfile"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
)

const (
	pollInterval = 100 * time.Millisecond
	// patience is how long a status must stand still for its run to count as dead.
	patience = 10 * beatInterval
)

var (
	// ErrNotRunning says that no run has the folder: the last one, if any, ended in order.
	ErrNotRunning = errors.New("nothing is running")
	// ErrSilent says that the status is of a run that gives no sign of life.
	ErrSilent = errors.New("gives no sign of life")
)

// Observe returns the status of the run that is going on in a folder. Otherwise its error
// is [ErrNotRunning], or [ErrSilent] with the last status, or a failure to read.
//
// The only proof of life is a status that changes while it is watched: that takes no
// lock, compares no clocks, and is not copied with the folder. So Observe takes up to a
// beat for a live run, and ten for one that died on another host. It writes nothing.
func Observe(ctx context.Context, fsys vfs.FS, dir string) (Status, error) {
	o := observer{fsys: fsys, dir: dir}
	err := o.awaitBeat(ctx)
	return o.status, err
}

type observer struct {
	fsys   vfs.FS
	dir    string
	status Status // the latest that was read; zero before the first
}

// awaitBeat returns nil once it has read a status that was written after an earlier one.
func (o *observer) awaitBeat(ctx context.Context) error {
	refresh(o.fsys, o.dir)
	drafted := o.draftBytes()
	for deadline := time.Now().Add(patience); ; {
		overdue := !time.Now().Before(deadline) // before the read, in case this process is held up
		status, err := readMessage[Status](o.fsys, filepath.Join(o.dir, statusName))
		switch {
		case errors.Is(err, fs.ErrNotExist), errors.Is(err, errNotOwn):
			return ErrNotRunning
		case errors.Is(err, errTorn), errors.Is(err, syscall.ESTALE):
		case err != nil:
			return fmt.Errorf("cannot tell whether the run in %s is going on: %w", o.dir, err)
		default:
			before := o.status
			if o.status = status; status.hasExited() {
				return ErrSilent
			} else if before.Beat > 0 && (status.Beat != before.Beat || status.Session != before.Session) {
				return nil
			}
		}
		if overdue {
			// A large snapshot may keep the disk too busy for a beat.
			before := drafted
			if drafted = o.draftBytes(); drafted == before {
				return ErrSilent
			}
			deadline = time.Now().Add(patience)
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(pollInterval):
		}
	}
}

// draftBytes returns the size of the snapshots that are being written.
func (o *observer) draftBytes() int64 {
	return bytesIn(o.fsys, o.dir, func(name string) bool {
		_, isDraft := atomicfile.DraftOf(name)
		return isDraft
	})
}

// DiskUsed returns the size of the files in a folder, without those of its subfolders.
func DiskUsed(fsys vfs.FS, dir string) int64 {
	return bytesIn(fsys, dir, func(string) bool { return true })
}

// bytesIn passes over what it cannot read, such as a snapshot that has just been pruned.
func bytesIn(fsys vfs.FS, dir string, counts func(name string) bool) (total int64) {
	names, _ := fsys.List(dir)
	for _, name := range names {
		if !counts(name) {
			continue
		}
		if info, err := fsys.Stat(filepath.Join(dir, name)); err == nil && info.Mode().IsRegular() {
			total += info.Size()
		}
	}
	return total
}

// Age returns how long ago a file of the folder was written. While the run is going on, its
// status tells the time by the clock that stamped the file; otherwise this host's has to do.
func Age(fsys vfs.FS, path string, running bool) (time.Duration, error) {
	file, err := fsys.Stat(path)
	if err != nil {
		return 0, err
	}
	now := time.Now()
	if status, err := fsys.Stat(filepath.Join(filepath.Dir(path), statusName)); running && err == nil {
		now = status.ModTime()
	}
	return max(now.Sub(file.ModTime()), 0), nil
}

// machineID is the same for two processes only if a process id means the same to both.
// It is empty where that cannot be known, which is everywhere but on Linux.
func machineID() string {
	boot, bootErr := os.ReadFile("/proc/sys/kernel/random/boot_id")
	namespace, namespaceErr := os.Readlink("/proc/self/ns/pid")
	if bootErr != nil || namespaceErr != nil {
		return ""
	}
	return string(checksumOf(append(boot, namespace...)))
}

// hasExited spares the wait for a run that was killed on this very machine. A process
// id that is in use proves nothing.
func (s Status) hasExited() bool {
	if s.Machine == "" || s.Machine != machineID() {
		return false
	}
	process, err := os.FindProcess(s.PID)
	if err != nil {
		return false
	}
	defer process.Release()
	return errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}
