// Package rundir keeps a run's folder: its settings, its lock, its snapshots
// and, while it runs, its status.
//
// Anyone may read a folder at any time, with [ReadSettings], [List], [Newest]
// and [Observe], and leave a request in it with [AskForSnapshot]. Otherwise only the
// holder of a [Folder] changes it, and touches only files that it can tell are the run's own.
package rundir

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/lifebatch/lifebatch/internal/store/snapfile"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
)

const (
	settingsName  = "lifebatch.json"
	lockName      = "lifebatch.lock"
	damagedSuffix = ".damaged"
	aheadSuffix   = ".ahead"
)

var snapshotName = regexp.MustCompile(`^gen-(\d{19})\.life\.zst(\.ahead|\.damaged(?:-\d+)?)?$`)

// A Snapshot is a file with a snapshot's name. It may yet prove to be damaged.
type Snapshot struct {
	Path       string
	Generation int64
}

// snapshotAt pads the generation so that names sort as generations do.
func snapshotAt(dir string, generation int64) Snapshot {
	return Snapshot{filepath.Join(dir, fmt.Sprintf("gen-%019d%s", generation, snapfile.Extension)), generation}
}

// A Listing is what the names in a folder tell.
type Listing struct {
	Snapshots []Snapshot // the oldest first
	SetAside  []Snapshot // those found damaged by an earlier run
	Ahead     []Snapshot // see [Folder.SaveAhead]
}

// List reads a folder's names.
func List(fsys vfs.FS, dir string) (l Listing, err error) {
	names, err := fsys.List(dir)
	for _, name := range names {
		path := filepath.Join(dir, name)
		match := snapshotName.FindStringSubmatch(name)
		if match == nil {
			continue
		}
		switch generation, err := strconv.ParseInt(match[1], 10, 64); {
		case err != nil:
		case match[2] == "":
			l.Snapshots = append(l.Snapshots, Snapshot{path, generation})
		case match[2] == aheadSuffix:
			l.Ahead = append(l.Ahead, Snapshot{path, generation})
		default:
			l.SetAside = append(l.SetAside, Snapshot{path, generation})
		}
	}
	return l, err
}

// Reserves reports whether path is in a run's folder, and has a name that the
// run needs for itself.
func Reserves(fsys vfs.FS, path string) bool {
	dir, name := filepath.Split(path)
	exists := func(name string) bool {
		_, err := fsys.Stat(dir + name)
		return err == nil
	}
	// Some file systems ignore case.
	lower := strings.ToLower(name)
	return isReserved(lower) && vfs.SameFile(fsys, path, dir+lower) && (exists(settingsName) || exists(lockName))
}

func isReserved(name string) bool {
	return name == settingsName || name == lockName || name == statusName || name == requestName || snapshotName.MatchString(name)
}
