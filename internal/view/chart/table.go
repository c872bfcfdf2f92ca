package chart

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/store/anytext"
)

const (
	longestLine     = 1 << 16
	longestRow      = 1 << 20 // of a row whose quoted cells span lines
	mostTitleLines  = 100
	knownSeparators = ",;\t| "
)

// A table is a CSV as lifebatch wrote it, or as a spreadsheet saved it again.
// Reading a cell that is wrong sets err, which ends the rows.
type table struct {
	source     *boundedReader
	reader     *csv.Reader
	names      []string
	headerLine int
	cells      []string
	decimal    byte // the decimal mark, once a cell has shown it
	err        error
}

// openTable finds the header: the first line whose names are wanted. The lines
// above it are titles, or rows that sorting has put there.
func openTable(in io.Reader, wanted func(names []string) bool) (*table, error) {
	raw := bufio.NewReader(in)
	start, _ := raw.Peek(4)
	if bytes.HasPrefix(start, []byte("PK\x03\x04")) || bytes.HasPrefix(start, []byte("\xd0\xcf\x11\xe0")) {
		return nil, exit.Inputf("this is a workbook or an archive; save the sheet as CSV")
	}
	source := &boundedReader{from: anytext.Reader(raw)}
	lines := bufio.NewReader(source)
	var above []string
	for number := 1; number <= mostTitleLines; number++ {
		source.rowLength = 0
		line, err := lines.ReadString('\n')
		if err != nil && err != io.EOF && !errors.Is(err, errLongLine) {
			return nil, err
		}
		for _, separator := range knownSeparators {
			if !strings.ContainsRune(line, separator) {
				continue // every header has two columns or more
			}
			fields, _ := newReader(strings.NewReader(strings.TrimLeft(line, "# ")), separator).Read()
			if names := columnNames(fields); wanted(names) {
				rows := io.MultiReader(strings.NewReader(onlyRows(above, separator, len(names))+"\n"), lines)
				return &table{source: source, reader: newReader(rows, separator), names: names, headerLine: number}, nil
			}
		}
		above = append(above, line)
		if err != nil {
			break
		}
	}
	return nil, exit.Inputf("it has no header that plot knows; give it the CSV of run --stats (generation, population), " +
		"bench --csv (workers, speedup), sweep (width, height, soup, population), sweep --stats (generation, density_mean) or census (apgcode, count)")
}

// onlyRows joins lines, and empties those that are not rows of that many
// columns, so that the rest keep their numbers.
func onlyRows(lines []string, separator rune, columns int) string {
	var rows strings.Builder
	for _, line := range lines {
		cells, _ := newReader(strings.NewReader(line), separator).Read()
		numbers := 0
		for _, cell := range cells {
			if cell != "" && startsWithDigit(cell) {
				numbers++
			}
		}
		if len(cells) != columns || numbers < 2 {
			line = "\n"
		}
		rows.WriteString(line)
	}
	return rows.String()
}

func newReader(in io.Reader, separator rune) *csv.Reader {
	reader := csv.NewReader(in)
	reader.Comma = separator
	reader.FieldsPerRecord, reader.LazyQuotes, reader.ReuseRecord = -1, true, true
	reader.TrimLeadingSpace = separator != '\t'
	return reader
}

var nameCleaner = strings.NewReplacer("-", " ", "\ufeff", "")

func columnNames(fields []string) []string {
	names := make([]string, len(fields))
	for i, field := range fields {
		names[i] = strings.ToLower(strings.Join(strings.Fields(nameCleaner.Replace(field)), "_"))
	}
	return names
}

func (t *table) has(column string) bool { return slices.Contains(t.names, column) }

// checkHas refuses a column that the user asked for, if it is not there.
func (t *table) checkHas(column string) error {
	if t.has(column) {
		return nil
	}
	return exit.Inputf("it has no column %.40s; it has %.300s", column, strings.Join(t.names, ", "))
}

// rows moves from row to row, given the columns that must be there. Afterwards
// err says whether all went well, and it is an error if there were no rows.
func (t *table) rows(needed ...string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for _, column := range needed {
			if first := slices.Index(t.names, column); first < 0 {
				t.err = exit.Inputf("line %d: the column %s is missing", t.headerLine, column)
			} else if slices.Contains(t.names[first+1:], column) {
				t.err = exit.Inputf("line %d: two columns are named %s", t.headerLine, column)
			}
		}
		count := 0
		for ; t.next() && yield(count); count++ {
		}
		if t.err == nil && count == 0 {
			t.err = exit.Inputf("it has no rows below its header")
		}
	}
}

// next passes over empty rows, comments, and the header again where files were joined.
func (t *table) next() bool {
	filled := func(cell string) bool { return strings.TrimSpace(strings.Trim(cell, "\x1a")) != "" }
	for t.err == nil {
		var err error
		t.source.rowLength = 0
		if t.cells, err = t.reader.Read(); err != nil {
			if err != io.EOF {
				t.err = err
			}
			return false
		}
		first := slices.IndexFunc(t.cells, filled)
		if first < 0 || !startsWithDigit(t.cells[first]) && (isComment(t.cells) || slices.Equal(columnNames(t.cells), t.names)) {
			continue
		}
		if len(t.cells) > len(t.names) && slices.ContainsFunc(t.cells[len(t.names):], filled) {
			t.fail("it has %d cells, and the header has %d", len(t.cells), len(t.names))
		}
		t.learnDecimalMark()
		return t.err == nil
	}
	return false
}

// spreadsheetError matches "#REF!", "#N/A", and the "###" of a narrow column.
var spreadsheetError = regexp.MustCompile(`^#(#+|[A-Z][A-Z/0]+[!?]?)$`)

func isComment(cells []string) bool {
	const codeFence = "```"
	return strings.HasPrefix(cells[0], "#") && (len(cells) == 1 || !spreadsheetError.MatchString(cells[0])) ||
		len(cells) == 1 && strings.HasPrefix(cells[0], codeFence)
}

func startsWithDigit(text string) bool { return '0' <= text[0] && text[0] <= '9' }

// text returns a cell of this row, which is empty if the column is missing.
func (t *table) text(column string) string {
	if i := slices.Index(t.names, column); i >= 0 && i < len(t.cells) {
		return strings.TrimSpace(t.cells[i])
	}
	return ""
}

// words is text with one plain space between words.
func (t *table) words(column string) string { return strings.Join(strings.Fields(t.text(column)), " ") }

// filled is false for the ways in which programs write a missing value.
func (t *table) filled(column string) bool {
	return !slices.Contains([]string{"", "-", "na", "n/a", "#n/a", "nan", "null", "none"}, strings.ToLower(t.text(column)))
}

// yes reads true and false, in the words of the commonest spreadsheets.
func (t *table) yes(column string) bool {
	return slices.Contains([]string{"true", "1", "yes", "wahr", "vrai", "verdadero", "vero", "waar"}, strings.ToLower(t.text(column)))
}

func (t *table) fail(format string, args ...any) {
	if t.err == nil {
		line, _ := t.reader.FieldPos(0)
		t.err = exit.Inputf("line %d: %s", line, fmt.Sprintf(format, args...))
	}
}

var errLongRow = exit.Inputf("a row is longer than %d bytes; look for a quotation mark that is not closed", longestRow)

var errLongLine = exit.Inputf("a line is longer than %d bytes, so this is not a CSV of lifebatch", longestLine)

// A boundedReader fails with errLongLine or errLongRow, so that no file has to be held whole.
type boundedReader struct {
	from      io.Reader
	length    int
	rowLength int // with any empty lines before it; the table resets it at each row
}

func (l *boundedReader) Read(p []byte) (int, error) {
	if l.length > longestLine {
		return 0, errLongLine
	}
	if l.rowLength > longestRow {
		return 0, errLongRow
	}
	n, err := l.from.Read(p)
	l.rowLength += n
	for i, b := range p[:n] {
		if b == '\n' {
			l.length = 0
		} else if l.length++; l.length > longestLine {
			return i, errLongLine
		}
	}
	return n, err
}
