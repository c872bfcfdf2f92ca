// Package sweepdir names the files that a sweep or a search keeps beside its CSV.
// The CSV holds rows and nothing else, so what more it takes to continue lies in a
// folder of its own: a lock, a record, and a sweep's statistics so far.
package sweepdir

import (
	"bytes"
	"path/filepath"

	"github.com/lifebatch/lifebatch/internal/store/vfs"
)

// A Command is one that keeps such a folder.
type Command string

const (
	Sweep  Command = "sweep"
	Search Command = "search"
)

const lockName, statsName = "lock", "stats"

// marks has columns that only one command writes.
var marks = map[Command]string{Sweep: ",settled_at,", Search: ",share,sample\n"}

// Dir returns the folder beside a CSV.
func (c Command) Dir(csv string) string { return csv + "." + string(c) }

// Lock returns the path of its lock.
func (c Command) Lock(csv string) string { return c.Dir(csv) + string(filepath.Separator) + lockName }

// RecordName is the name of the record within the folder.
func (c Command) RecordName() string { return string(c) + ".json" }

// Record returns the path of its record.
func (c Command) Record(csv string) string {
	return c.Dir(csv) + string(filepath.Separator) + c.RecordName()
}

// Stats returns the path at which a sweep gathers its statistics.
func Stats(csv string) string { return Sweep.Dir(csv) + string(filepath.Separator) + statsName }

// Owns reports whether path is one of the files in the command's folder, or a CSV that it
// has begun. Deleting the CSV frees its name, though the folder stays.
func (c Command) Owns(fsys vfs.FS, path string) bool {
	exists := func(path string) bool {
		_, err := fsys.Stat(path)
		return err == nil
	}
	if dir, name := filepath.Split(path); name == lockName || name == statsName && c == Sweep || name == c.RecordName() {
		if exists(dir+c.RecordName()) && exists(dir+lockName) {
			return true
		}
	}
	if !exists(c.Record(path)) {
		return false
	}
	const longestHeader = 512
	start, _ := vfs.ReadFile(fsys, path, longestHeader)
	return bytes.Contains(start, []byte(marks[c]))
}
