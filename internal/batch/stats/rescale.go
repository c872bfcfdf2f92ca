package stats

import (
	"bufio"
	"io"

	"github.com/lifebatch/lifebatch/internal/store/atomicfile"
	"github.com/lifebatch/lifebatch/internal/store/outfile"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
)

// Rescale rewrites the densities in a run's file, whole or not at all, if they are
// for a grid of another size. A pattern's grid grows with its target, and a run
// that is extended must leave the file that one command would have.
func Rescale(fsys vfs.FS, path string, run Run) error {
	file, _, err := outfile.OpenLocked(fsys, path)
	if err != nil {
		return err
	}
	old := &Writer{name: path, file: file}
	defer old.Close()
	if stale, err := old.hasOtherDensities(run); err != nil || !stale {
		return err
	}
	return atomicfile.Write(fsys, path, func(draft io.Writer) error {
		defer old.Close() // some systems cannot replace a file that is open
		out, lines := bufio.NewWriterSize(draft, flushBytes), old.lines()
		for {
			line, err := lines.ReadSlice('\n')
			if row, isRow := parseRow(line); isRow {
				line = row.appendTo(out.AvailableBuffer(), run.Cells)
			}
			out.Write(line) // an error sticks until Flush
			if err == io.EOF {
				return out.Flush()
			} else if err != nil && err != bufio.ErrBufferFull {
				return old.cannotRead(err)
			}
		}
	})
}

// hasOtherDensities judges by the first row. It leaves another's file to [Open].
func (w *Writer) hasOtherDensities(run Run) (bool, error) {
	lines := w.lines()
	line, err := lines.ReadSlice('\n')
	if err == nil && run.isHeader(line) {
		if line, err = lines.ReadSlice('\n'); err == nil {
			row, isRow := parseRow(line)
			return isRow && !run.contradicts(row) && string(line) != string(row.appendTo(nil, run.Cells)), nil
		}
	}
	if err == nil || err == io.EOF || err == bufio.ErrBufferFull {
		return false, nil
	}
	return false, w.cannotRead(err)
}
