package sweep

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/store/atomicfile"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
)

// The CSV holds rows and nothing else. What more it takes to continue a sweep
// lies beside it, in a folder with this suffix: a lock and a record.
const (
	folderSuffix = ".sweep"
	lockName     = "lock"
	recordName   = "sweep.json"
	recordFormat = 1
)

// A record ties a CSV to its plan.
type record struct {
	Format   int               `json:"format"`
	Settings map[string]string `json:"settings"`
	Ahead    []result          `json:"ahead,omitempty"`
}

// A file is the store of a CSV on disk. Rows are only ever appended, so after a
// crash it holds some of the right rows and perhaps a torn end.
type file struct {
	fsys   vfs.FS
	path   string
	lock   io.Closer // nil if the file system has no locks
	csv    vfs.File
	size   int64
	record record
}

// openFile starts or continues the CSV, and calls found for each row it has.
// It changes nothing in a file that it refuses.
func openFile(fsys vfs.FS, path string, o *order, found func(Soup, Outcome)) (*file, error) {
	f := &file{fsys: fsys, path: path, record: record{Format: recordFormat, Settings: o.settings()}}
	if err := f.takeLock(); err != nil {
		return nil, err
	}
	// This only tidies up after a crash: a draft that stays does no harm.
	_ = atomicfile.RemoveDrafts(fsys, path+folderSuffix, func(name string) bool { return name == recordName })
	// Only under the lock does the answer stay true.
	begun, err := f.hasContent()
	if err == nil && begun {
		err = f.resume(o, found)
	} else if err == nil {
		err = f.start()
	}
	if err == nil && f.size == 0 {
		_, err = io.WriteString(f, header)
	}
	if err == nil {
		// Once the header is synced, no crash can make the file look like a stranger's.
		err = f.cannot("write", f.csv.Sync())
	}
	if err != nil {
		f.close()
		return nil, err
	}
	return f, nil
}

func (f *file) beside(name string) string {
	return f.path + folderSuffix + string(filepath.Separator) + name
}

func (f *file) hasContent() (bool, error) {
	switch info, err := f.fsys.Stat(f.path); {
	case errors.Is(err, fs.ErrNotExist):
		return false, nil
	case err != nil:
		return false, exit.Unusable(f.cannot("write", err))
	case !info.Mode().IsRegular():
		return false, exit.Inputf("cannot write %s: it is not a plain file; name one, or - for standard output", f.path)
	default:
		return info.Size() > 0, nil
	}
}

func (f *file) takeLock() error {
	begun, err := f.hasContent()
	if err != nil {
		return err
	}
	if !begun {
		err = atomicfile.Check(f.fsys, f.path)
	} else if _, missing := f.fsys.Stat(f.beside(recordName)); errors.Is(missing, fs.ErrNotExist) {
		err = f.refuse("already exists, and has no %s beside it to show that it is this sweep's", filepath.Base(f.path)+folderSuffix)
	}
	if err != nil {
		return err
	}
	if err = f.fsys.Mkdir(f.path + folderSuffix); err == nil || errors.Is(err, fs.ErrExist) {
		f.lock, err = f.fsys.Lock(f.beside(lockName))
	}
	switch {
	case errors.Is(err, vfs.ErrLocked):
		return exit.Inputf("another sweep is writing %s; wait for it, or choose another file", f.path)
	case err != nil && !vfs.HasNoLocks(err):
		return exit.Unusable(fmt.Errorf("cannot write %s: %w", f.path+folderSuffix, vfs.Cause(err)))
	}
	return nil
}

// start makes the record durable before any row, and after the deletion of an
// older file, so that no crash can pair it with another sweep's rows.
func (f *file) start() (err error) {
	dir, _ := filepath.Split(f.path)
	syncNames := func() error { return f.cannot("write", f.fsys.SyncDir(cmp.Or(dir, "."))) }
	if err := syncNames(); err != nil {
		return err
	}
	if err := f.writeRecord(); err != nil {
		return err
	}
	if f.csv, err = f.fsys.OpenFile(f.path, os.O_RDWR|os.O_CREATE); err != nil {
		return f.cannot("write", err)
	}
	return syncNames()
}

func (f *file) resume(o *order, found func(Soup, Outcome)) (err error) {
	if err := f.readRecord(o); err != nil {
		return err
	}
	if f.csv, err = f.fsys.OpenFile(f.path, os.O_RDWR); err != nil {
		return exit.Unusable(f.cannot("write", err))
	}
	lines := bufio.NewReaderSize(f.csv, 1<<16)
	for index := int64(-1); ; index++ {
		line, err := lines.ReadSlice('\n')
		atEnd := err == io.EOF
		switch {
		case err != nil && !atEnd && err != bufio.ErrBufferFull:
			return f.cannot("read", err)
		case len(line) == 0:
			return nil
		case index == o.total:
			return f.refuse("has more lines than this sweep has soups")
		}
		var whole, torn bool
		if index < 0 {
			// The header was synced before anything followed it.
			whole, torn = string(line) == header, atEnd && len(line) <= len(header) && isTorn(line, []byte(header), atEnd)
		} else if outcome, ok := parseRow(line, o.soup(index)); ok {
			whole = true
			found(o.soup(index), outcome)
		} else {
			torn = isTorn(line, appendKey(nil, o.soup(index)), atEnd)
		}
		if torn {
			return f.cannot("write", f.csv.Truncate(f.size))
		} else if !whole {
			return f.refuse("was changed: line %d is not what this sweep wrote there", index+2)
		}
		f.size += int64(len(line))
	}
}

// isTorn reports whether a line is what a crash could leave of one that starts
// with key: cut short, or with zeros where blocks did not reach the disk.
func isTorn(line, key []byte, atEnd bool) bool {
	start, _, zeros := bytes.Cut(line, []byte{0})
	return (atEnd || zeros) && (bytes.HasPrefix(start, key) || bytes.HasPrefix(key, start))
}

func (f *file) readRecord(o *order) error {
	text, err := vfs.ReadFile(f.fsys, f.beside(recordName), math.MaxInt32)
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", f.beside(recordName), vfs.Cause(err))
	}
	var stored record
	err = json.Unmarshal(text, &stored)
	if stored.Format > recordFormat {
		return f.refuse("was begun by a newer lifebatch")
	}
	damaged := func() error { return f.refuse("cannot be continued, because %s is damaged", f.beside(recordName)) }
	if err != nil || stored.Format != recordFormat {
		return damaged()
	}
	var differences []string
	for _, flag := range slices.Sorted(maps.Keys(f.record.Settings)) {
		if was, now := stored.Settings[flag], f.record.Settings[flag]; was != now {
			differences = append(differences, fmt.Sprintf("--%s was %.80s, not %.80s", flag, was, now))
		}
	}
	if differences != nil {
		return f.refuse("belongs to another sweep, whose %s", strings.Join(differences, ", and "))
	}
	for i, r := range stored.Ahead {
		if r.Index >= o.total || i > 0 && r.Index <= stored.Ahead[i-1].Index {
			return damaged()
		}
	}
	f.record = stored
	return nil
}

func (f *file) writeRecord() error {
	return atomicfile.Write(f.fsys, f.beside(recordName), func(w io.Writer) error { return json.NewEncoder(w).Encode(f.record) })
}

func (f *file) Write(rows []byte) (int, error) {
	n, err := f.csv.WriteAt(rows, f.size)
	f.size += int64(n)
	return n, f.cannot("write", err)
}

// save syncs the rows before the record lets go of any of them.
func (f *file) save(ahead []result) error {
	if err := f.csv.Sync(); err != nil || slices.Equal(ahead, f.record.Ahead) {
		return f.cannot("write", err)
	}
	f.record.Ahead = slices.Clone(ahead)
	return f.writeRecord()
}

func (f *file) close() (err error) {
	if f.csv != nil {
		err = f.csv.Close()
	}
	if f.lock != nil {
		err = cmp.Or(err, f.lock.Close())
	}
	return f.cannot("close", err)
}

func (f *file) cannot(verb string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot %s %s: %w", verb, f.path, vfs.Cause(err))
}

func (f *file) refuse(format string, args ...any) error {
	return exit.Inputf("%s %s; choose another file, or delete this one to start again", f.path, fmt.Sprintf(format, args...))
}
