package sweep

import (
	"bufio"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"strings"

	"github.com/lifebatch/lifebatch/internal/batch/stats"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
)

// Stats asks for the mean density of each class over time.
type Stats struct {
	Spacing stats.Spacing

	// Deliver is given a function that writes the CSV, on the first rank, once the sweep is done.
	Deliver func(write func(io.Writer) error) error
}

// A statsState is what the record says of the statistics of a plan's first soups. Like a
// [tally] they may lag behind the rows, and whatever is missing or in doubt is worked out again.
type statsState struct {
	Every     int64 `json:"every"`
	PerDecade int   `json:"per_decade"`
	Soups     int64 `json:"soups"`
	extent          // of the journal, which has the rows of whole classes
	Curve     curve `json:"curve"` // of the class under way
}

// A journalFile is the part of a file that a journal uses.
type journalFile interface {
	io.ReaderAt
	io.WriterAt
	io.Closer
	Sync() error
}

// A journal keeps the statistics until the sweep is done. Only the class under way is in memory.
type journal struct {
	*statsState
	order       *order
	file        journalFile
	path        string
	schedule    stats.Schedule
	generations []int64 // that are due, as far as has been needed
	populations []uint64
	rows        *bufio.Writer // appends to the file
}

func newJournal(o *order, spacing stats.Spacing) *journal {
	state := &statsState{Every: spacing.Every, PerDecade: spacing.PerDecade}
	j := &journal{statsState: state, order: o, schedule: spacing.Schedule(), generations: []int64{0}}
	j.rows = bufio.NewWriterSize(j, 1<<18)
	return j
}

// openTemporary is for a sweep that cannot be continued.
func (j *journal) openTemporary() error {
	file, err := os.CreateTemp("", "lifebatch-sweep-")
	if err != nil {
		return vfs.CannotWrite(os.TempDir(), err)
	}
	j.file, j.path = temporaryFile{file}, file.Name()
	// Where an open file can lose its name, not even a crash leaves it behind.
	_ = os.Remove(j.path)
	return nil
}

type temporaryFile struct{ *os.File }

func (temporaryFile) Sync() error { return nil }

func (f temporaryFile) Close() error {
	defer os.Remove(f.Name())
	return f.File.Close()
}

// open goes on from a stored state, which may be nil, if the file bears it out. It
// reports whether the stored histories are of the generations now wanted.
func (j *journal) open(fsys vfs.FS, path string, stored *statsState) (alike bool, err error) {
	file, err := fsys.OpenFile(path, os.O_RDWR|os.O_CREATE)
	if err != nil {
		return false, vfs.CannotWrite(path, err)
	}
	j.file, j.path = file, path
	if alike = stored != nil && stored.Every == j.Every && stored.PerDecade == j.PerDecade; alike {
		checksum := crc32.NewIEEE()
		size, err := io.Copy(checksum, io.NewSectionReader(file, 0, stored.Size))
		if err != nil {
			return false, fmt.Errorf("cannot read %s: %w", path, vfs.Cause(err))
		}
		if size == stored.Size && checksum.Sum32() == stored.Checksum && 0 <= stored.Soups && stored.Soups <= j.order.total && stored.Curve.End >= 0 {
			j.statsState = stored
		}
	}
	return alike, vfs.CannotWrite(path, file.Truncate(j.Size))
}

// canAdd reports whether a stored result has a history.
func (j *journal) canAdd(r result) bool {
	_, cycle := r.populations(&j.populations)
	return len(cycle) > 0 && r.Generation >= 0
}

// add counts a soup, unless it has been.
func (j *journal) add(r result) {
	if r.Index != j.Soups {
		return
	}
	due, cycle := r.populations(&j.populations)
	for len(j.generations) < max(len(due), len(j.Curve.Rows)) {
		j.generations = append(j.generations, max(j.schedule.Next(j.generations[len(j.generations)-1]), 0))
	}
	j.Curve.add(j.generations, r.Generation, due, cycle)
	if j.Soups++; j.Soups%j.order.seeds == 0 {
		j.Curve.writeRows(j.rows, j.generations, j.order.soup(r.Index).Class, j.order.seeds)
		j.Curve = curve{Rows: j.Curve.Rows[:0]}
	}
}

// Write appends to the file.
func (j *journal) Write(rows []byte) (int, error) {
	n, err := j.file.WriteAt(rows, j.Size)
	j.grow(rows[:n])
	return n, vfs.CannotWrite(j.path, err)
}

// flush writes the rows of the classes that have been finished.
func (j *journal) flush() error { return j.rows.Flush() }

func (j *journal) sync() error { return vfs.CannotWrite(j.path, j.file.Sync()) }

func (j *journal) close() error {
	if j.file == nil {
		return nil
	}
	return vfs.CannotWrite(j.path, j.file.Close())
}

func (j *journal) writeCSV(out io.Writer) error {
	_, err := io.Copy(out, io.MultiReader(strings.NewReader(statsHeader(j.order.ListedColumns())), io.NewSectionReader(j.file, 0, j.Size)))
	return err
}
