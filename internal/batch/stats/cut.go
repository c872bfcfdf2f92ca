package stats

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
)

// cutBefore leaves only the header, the rows before a generation, and those
// that are shared.
func (w *Writer) cutBefore(generation int64) error {
	size, last, err := w.measureBefore(generation)
	if err == nil && w.shared > 0 && w.shared >= generation {
		size, last, err = w.measureThrough(w.shared)
	}
	if err != nil {
		return err
	}
	return w.cutAt(size, last)
}

// cutToRewrite is cutBefore for a generation that is to have a row. If the row has more
// columns it stays, since those cannot be counted again without the generation before.
func (w *Writer) cutToRewrite(generation int64) error {
	switch {
	case w.run.Columns == "":
		return w.cutBefore(generation)
	case generation < math.MaxInt64:
		return w.cutBefore(generation + 1)
	}
	size, last, err := w.measureThrough(generation)
	if err != nil {
		return err
	}
	return w.cutAt(size, last)
}

// cutAt leaves so many bytes, which end with the row of the generation last.
func (w *Writer) cutAt(size, last int64) error {
	if err := w.file.Truncate(size); err != nil {
		return w.cannotWrite(err)
	}
	w.size, w.last = size, last
	if size == 0 {
		w.pending = append(w.pending, w.run.Columns.header()...)
	}
	return nil
}

// findShared looks for rows that the run cannot have written, and returns the
// generation of the file's last row.
func (w *Writer) findShared() (last int64, err error) {
	own := cmp.Or(w.run.Own, &Span{})
	_, last, err = w.measureThrough(math.MaxInt64)
	if w.shared = max(min(own.After, last), 0); last > max(own.Through, w.run.Now.Generation) {
		w.shared = last
	}
	return last, err
}

// measureThrough returns the bytes up to the latest row that is not after a
// generation, and that row's generation, or -1. It passes over other lines.
func (w *Writer) measureThrough(generation int64) (size, last int64, err error) {
	last = -1
	lines := w.lines()
	for offset := int64(0); ; {
		line, err := lines.ReadSlice('\n')
		offset += int64(len(line))
		switch row, isRow := parseRow(line); {
		case err == io.EOF:
			return size, last, nil
		case err != nil && !errors.Is(err, bufio.ErrBufferFull):
			return 0, 0, w.cannotRead(err)
		case isRow && last < row.Generation && row.Generation <= generation:
			size, last = offset, row.Generation
		}
	}
}

func (w *Writer) lines() *bufio.Reader {
	return bufio.NewReaderSize(io.NewSectionReader(w.file, 0, math.MaxInt64), flushBytes)
}

func (w *Writer) cannotRead(err error) error {
	return fmt.Errorf("cannot read %s: %w", w.name, vfs.Cause(err))
}

// contradicts reports whether a row differs from one that the run is sure of.
func (r Run) contradicts(row Row) bool {
	return row.Generation == r.First.Generation && row.Population != r.First.Population ||
		row.Generation == r.Now.Generation && row.Population != r.Now.Population
}

// measureBefore returns the bytes up to the last row before a generation, and
// that row's generation, or -1. What follows may be anything that a crash left.
func (w *Writer) measureBefore(generation int64) (size, last int64, err error) {
	last = -1
	lines := w.lines()
	for number := 1; ; number++ {
		line, err := lines.ReadSlice('\n')
		if err != nil && err != io.EOF && !errors.Is(err, bufio.ErrBufferFull) {
			return 0, 0, w.cannotRead(err)
		}
		row, isRow := parseRow(line)
		isRow = isRow && strings.Count(row.Extra, ",") == w.run.Columns.count() // else two have lost their line break
		switch {
		case number == 1 && err == nil && w.run.isHeader(line):
		case err == io.EOF && (number > 1 || bytes.HasPrefix([]byte(w.run.Columns.header()), bytes.TrimRight(line, "\x00"))):
			return size, last, nil
		case number == 1 && bytes.HasPrefix(line, []byte("generation,population,density")):
			return 0, 0, exit.Inputf("%s has other columns than %s; give --stats-columns as before, or name another file with --stats", w.name, strings.TrimSpace(w.run.Columns.header()))
		case number == 1, isRow && w.run.contradicts(row):
			return 0, 0, exit.Inputf("%s does not hold this run's statistics as it wrote them; move it away, or name another file with --stats", w.name)
		case isRow && row.Generation >= generation:
			return size, last, nil
		case isRow && row.Generation > last:
			last = row.Generation
		case generation > w.run.First.Generation && (isRow || last < 0 || w.run.Schedule.dueBetween(last, generation)):
			return 0, 0, exit.Inputf("%s: line %d is not the next row; mend it, or name another file with --stats", w.name, number)
		default:
			return size, last, nil
		}
		size += int64(len(line))
	}
}

// isHeader allows for a spreadsheet's having saved the file.
func (r Run) isHeader(line []byte) bool {
	return string(bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF"))))+"\n" == r.Columns.header()
}

func parseRow(line []byte) (row Row, ok bool) {
	first, rest, _ := bytes.Cut(line, []byte(","))
	second, rest, _ := bytes.Cut(rest, []byte(","))
	if comma := bytes.IndexByte(rest, ','); comma >= 0 {
		row.Extra = string(bytes.TrimSpace(rest[comma:]))
	}
	var err error
	row.Generation, err = strconv.ParseInt(string(first), 10, 64)
	row.Population, ok = plane.ParseCount(string(second))
	return row, err == nil && ok && bytes.HasSuffix(line, []byte("\n"))
}
