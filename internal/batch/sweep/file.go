package sweep

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/store/outfile"
	"github.com/lifebatch/lifebatch/internal/store/sweepdir"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
)

// A file is the store of a CSV on disk. Rows are only ever appended, so after a
// crash it holds some of the right rows and perhaps a torn end.
type file struct {
	fsys    vfs.FS
	path    string
	claim   *outfile.Claim
	csv     vfs.File
	written extent
	record  record
}

// openFile starts or continues the CSV, and calls found for each row it has.
// It changes nothing in a file that it refuses.
func openFile(fsys vfs.FS, path string, o *order, found func(Soup, Outcome), warn func(format string, args ...any)) (*file, error) {
	claim, err := outfile.NewClaim(fsys, sweepdir.Sweep, path, warn)
	if err != nil {
		return nil, err
	}
	settings := o.settings()
	f := &file{fsys: fsys, path: path, claim: claim, record: newRecord(settings)}
	if claim.Begun {
		err = f.resume(o, settings, found)
	} else {
		err = f.start()
	}
	if err == nil && f.written.Size == 0 {
		_, err = io.WriteString(f, o.header())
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

// start makes the record durable before any row, and after the deletion of an
// older file, so that no crash can pair it with another sweep's rows.
func (f *file) start() (err error) {
	syncNames := func() error { return f.cannot("write", f.fsys.SyncDir(vfs.Dir(f.path))) }
	if err := syncNames(); err != nil {
		return err
	}
	if err := f.writeRecord(); err != nil {
		return err
	}
	if f.csv, _, err = outfile.OpenLocked(f.fsys, f.path); err != nil {
		return err
	}
	return syncNames()
}

func (f *file) resume(o *order, settings []setting, found func(Soup, Outcome)) (err error) {
	if err := f.readRecord(o, settings); err != nil {
		return err
	}
	if f.csv, _, err = outfile.OpenLocked(f.fsys, f.path); err != nil {
		return exit.Unusable(err)
	}
	header := o.header()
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
			return f.claim.Refuse("has more lines than this sweep has soups")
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
			return f.cannot("write", f.csv.Truncate(f.written.Size))
		} else if !whole {
			return f.claim.Refuse("was changed: line %d is not what this sweep wrote there", index+2)
		}
		// An edit can leave a row that looks right, such as one with another period.
		saved, before := f.record.Rows, f.written
		if f.written.grow(line); before.Size < saved.Size && saved.Size <= f.written.Size && f.written != saved {
			return f.claim.Refuse("was changed: its first %d lines are not what this sweep wrote there", index+2)
		}
	}
}

// isTorn reports whether a line is what a crash could leave of one that starts
// with key: cut short, or with zeros where blocks did not reach the disk.
func isTorn(line, key []byte, atEnd bool) bool {
	start, _, zeros := bytes.Cut(line, []byte{0})
	return (atEnd || zeros) && (bytes.HasPrefix(start, key) || bytes.HasPrefix(key, start))
}

func (f *file) Write(rows []byte) (int, error) {
	n, err := f.csv.WriteAt(rows, f.written.Size)
	f.written.grow(rows[:n])
	return n, f.cannot("write", err)
}

// save syncs the rows before the record lets go of any of them.
func (f *file) save(ahead []result) error {
	if err := f.csv.Sync(); err != nil {
		return f.cannot("write", err)
	}
	f.record.Ahead, f.record.Rows = ahead, f.written
	return f.writeRecord()
}

func (f *file) close() (err error) {
	if f.csv != nil {
		err = f.csv.Close()
	}
	return f.cannot("close", cmp.Or(err, f.claim.Close()))
}

func (f *file) cannot(verb string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot %s %s: %w", verb, f.path, vfs.Cause(err))
}
