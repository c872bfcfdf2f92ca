package stats

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
)

// cutBefore leaves only the header and the rows before a generation.
func (w *Writer) cutBefore(generation int64) (err error) {
	size, last := int64(0), int64(-1)
	if generation > w.run.First.Generation {
		if size, last, err = w.measureBefore(generation); err != nil {
			return err
		}
	}
	if err := w.file.Truncate(size); err != nil {
		return w.cannotWrite(err)
	}
	w.size, w.last = size, last
	if size == 0 {
		w.pending = append(w.pending, header...)
	}
	return nil
}

// measureBefore returns the bytes up to the last row before a generation, and
// that row's generation, or -1. What follows may be anything that a crash left.
func (w *Writer) measureBefore(generation int64) (size, last int64, err error) {
	last = -1
	lines := bufio.NewReaderSize(io.NewSectionReader(w.file, 0, math.MaxInt64), flushBytes)
	for number := 1; ; number++ {
		line, err := lines.ReadSlice('\n')
		if err != nil && err != io.EOF && !errors.Is(err, bufio.ErrBufferFull) {
			return 0, 0, fmt.Errorf("cannot read %s: %w", w.name, vfs.Cause(err))
		}
		row, isRow := parseRow(line)
		switch {
		case number == 1 && err == nil && isHeader(line):
		case err == io.EOF && (number > 1 || bytes.HasPrefix([]byte(header), bytes.TrimRight(line, "\x00"))):
			return size, last, nil
		case number == 1, isRow && row.Generation == w.run.First.Generation && row != w.run.First:
			return 0, 0, exit.Inputf("%s does not hold this run's statistics as it wrote them; move it away, or name another file with --stats", w.name)
		case isRow && row.Generation >= generation:
			return size, last, nil
		case isRow && row.Generation > last:
			last = row.Generation
		case last < 0 || w.run.Schedule.dueBetween(last, generation):
			return 0, 0, exit.Inputf("%s: line %d is not the next row; mend it, or name another file with --stats", w.name, number)
		default:
			return size, last, nil
		}
		size += int64(len(line))
	}
}

// isHeader allows for a spreadsheet's having saved the file.
func isHeader(line []byte) bool {
	return string(bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF"))))+"\n" == header
}

func parseRow(line []byte) (row Row, ok bool) {
	first, rest, _ := bytes.Cut(line, []byte(","))
	second, _, _ := bytes.Cut(rest, []byte(","))
	generation, errGeneration := strconv.ParseInt(string(first), 10, 64)
	population, errPopulation := strconv.ParseInt(string(second), 10, 64)
	return Row{generation, population}, errGeneration == nil && errPopulation == nil && bytes.HasSuffix(line, []byte("\n"))
}
