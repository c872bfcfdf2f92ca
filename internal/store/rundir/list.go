// Package rundir keeps a run's folder: its settings, its lock and its
// snapshots.
//
// Anyone may read a folder at any time, with [ReadSettings], [List] and
// [Newest]. Only the holder of a [Folder] changes it, and only ever touches
// files that it can tell are the run's own.
package rundir

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"

	"github.com/lifebatch/lifebatch/internal/store/snapfile"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
)

const (
	settingsName  = "lifebatch.json"
	lockName      = "lifebatch.lock"
	damagedSuffix = ".damaged"
)

var snapshotName = regexp.MustCompile(`^gen-(\d{19})\.life\.zst(\.damaged(?:-\d+)?)?$`)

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
		default:
			l.SetAside = append(l.SetAside, Snapshot{path, generation})
		}
	}
	return l, err
}

// Reserves reports whether path has a name that a run in dir needs for itself.
func Reserves(fsys vfs.FS, dir, path string) bool {
	return isReserved(filepath.Base(path)) && vfs.SameFile(fsys, dir, filepath.Dir(path))
}

func isReserved(name string) bool {
	return name == settingsName || name == lockName || snapshotName.MatchString(name)
}
