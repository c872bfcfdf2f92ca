// Package sweepdir names the files that a sweep keeps beside its CSV. The CSV
// holds rows and nothing else, so what more it takes to continue lies in a
// folder of its own: a lock and a record.
package sweepdir

import (
	"bytes"
	"path/filepath"

	"github.com/lifebatch/lifebatch/internal/store/vfs"
)

const (
	suffix   = ".sweep"
	lockName = "lock"

	// RecordName is the name of the record within the folder.
	RecordName = "sweep.json"
)

// Dir returns the folder of the sweep that writes csv.
func Dir(csv string) string { return csv + suffix }

// Lock returns the path of its lock.
func Lock(csv string) string { return Dir(csv) + string(filepath.Separator) + lockName }

// Record returns the path of its record.
func Record(csv string) string { return Dir(csv) + string(filepath.Separator) + RecordName }

// Owns reports whether path is a sweep's lock, its record, or a CSV that it has
// begun. Deleting the CSV frees its name, though the folder stays.
func Owns(fsys vfs.FS, path string) bool {
	exists := func(path string) bool {
		_, err := fsys.Stat(path)
		return err == nil
	}
	if dir, name := filepath.Split(path); name == lockName || name == RecordName {
		if exists(dir+RecordName) && exists(dir+lockName) {
			return true
		}
	}
	if !exists(Record(path)) {
		return false
	}
	const longestHeader = 512
	start, _ := vfs.ReadFile(fsys, path, longestHeader)
	return bytes.Contains(start, []byte(",settled_at,")) // a column that only a sweep writes
}
