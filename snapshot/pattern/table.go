package pattern

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"regexp"
	"strconv"
)

// MATLAB and Octave print a wide matrix in blocks under headings like this.
var blockHeading = regexp.MustCompile(`^Columns? (\d+)(?: (?:through|and) \d+)?:?$`)

// A table is a matrix with a row a line.
type table struct {
	*matrix
	in         *input
	fields     [][]byte
	labels     int    // how many columns a heading has named
	statedSize [2]int // from a first line such as "30 40"
	indent     int    // empty fields before the first row's cells
	gap        bool   // a row of empty fields has followed the cells
	blockRows  int    // the height of the blocks before this one
}

func decodeTable(in *input, c *canvas) error {
	t := &table{matrix: newMatrix(c), in: in}
	if err := in.eachLine(t.readLine); err != nil {
		return err
	}
	if err := t.checkBlock(); err != nil {
		return in.errorf("%v", err)
	}
	switch size := t.statedSize; {
	case size[0] == 0:
	case t.columns == 2:
		return in.errorf("the first row, %d %d, is not cells; if it is the size, delete it, and if the rows are coordinates, make the first line #Life 1.06", size[0], size[1])
	case size != [2]int{t.rows, t.columns} && size != [2]int{t.columns, t.rows}:
		return in.errorf("the first row, %d %d, is neither cells nor the size of what follows (%d rows of %d)", size[0], size[1], t.rows, t.columns)
	}
	return t.finish(in)
}

func (t *table) readLine(line []byte) error {
	if t.indent == 0 && t.labels == 0 && !t.gap && t.readPlainRow(line) {
		return t.finishRow()
	}
	t.reset()
	if bytes.Contains(line, []byte("\u00a0")) {
		line = bytes.ReplaceAll(line, []byte("\u00a0"), []byte(" "))
	}
	text := bytes.TrimSpace(line)
	if isMatrixComment(text) {
		t.skip(t.in.line, text)
		return nil
	}
	if match := blockHeading.FindSubmatch(text); match != nil {
		return t.startBlock(string(match[1]))
	}
	for _, mark := range []byte("#%") {
		if i := bytes.IndexByte(line, mark); i > 0 && isSpace(line[i-1]) {
			line = line[:i]
		}
	}
	if !semicolonsEndRows(line) {
		return t.readRow(line)
	}
	for row := range bytes.SplitSeq(line, []byte(";")) {
		if row = bytes.TrimSpace(row); len(row) == 0 {
			continue
		}
		if err := t.readRow(row); err != nil {
			return err
		}
	}
	return nil
}

// readPlainRow is the fast path, for single digits with one separator or none.
func (t *table) readPlainRow(line []byte) bool {
	if len(line) < 3 {
		return false
	}
	separator, step := line[1], 2
	switch separator {
	case '0', '1':
		step = 1
	case ' ', ',', '\t', ';':
	default:
		return false
	}
	for i := t.readPlainWords(line, step); i < len(line); i += step {
		if line[i]|1 != '1' || step == 2 && i+1 < len(line) && line[i+1] != separator {
			return false
		}
		t.add(line[i] & 1)
	}
	return true
}

// readPlainWords takes eight cells at a time for as long as they are plain,
// and returns how many bytes that was.
func (t *table) readPlainWords(line []byte, step int) (used int) {
	const evenBytes = 0x00ff00ff00ff00ff
	for ; used+8*step <= len(line); used += 8 * step {
		digits := binary.LittleEndian.Uint64(line[used:])
		if step == 2 {
			first, second := digits, binary.LittleEndian.Uint64(line[used+8:])
			if first>>8&evenBytes|second&^evenBytes != lowBits*uint64(line[1]) {
				break
			}
			digits = squeeze(first&evenBytes) | squeeze(second&evenBytes)<<32
		}
		if digits|lowBits != lowBits*'1' {
			break
		}
		t.addEight(packEight(digits & lowBits))
	}
	return used
}

// squeeze moves the four even bytes of a word together.
func squeeze(word uint64) uint64 {
	word = (word | word>>8) & 0x0000ffff0000ffff
	return (word | word>>16) & 0xffffffff
}

func (t *table) readRow(line []byte) (err error) {
	separator := separatorOf(line)
	if t.fields, err = grow(t.in.budget, t.fields[:0], mostFields(line, separator), fieldSize, "so many values in a line"); err != nil {
		return err
	}
	t.fields = splitFields(t.fields, line, separator)
	fields, indent, ragged := t.fields, 0, false
	for len(fields) > 0 && len(fields[0]) == 0 {
		fields, indent = fields[1:], indent+1
	}
	for len(fields) > 0 && len(fields[len(fields)-1]) == 0 {
		fields, ragged = fields[:len(fields)-1], true
	}
	switch first := t.rows == 0 && t.left == 0; {
	case len(fields) == 0:
		t.gap = t.rows > 0
		return nil
	case t.gap:
		return errors.New("a row above has only empty cells; write 0 for a dead one")
	case first && t.labels == 0 && t.statedSize[0] == 0 && t.readHeading(fields, indent):
		return nil
	case first:
		t.indent = indent
	}
	if indent != t.indent || indent > 0 && ragged {
		return errors.New("a cell is empty; write 0 for a dead one")
	}
	if t.labels > 0 && len(fields) == t.labels+1 {
		fields = fields[1:] // the row's label
	}
	if len(fields) == 1 && len(bytes.Trim(fields[0], "01")) == 0 {
		for _, digit := range fields[0] {
			t.add(digit & 1)
		}
		return t.finishRow()
	}
	for _, field := range fields {
		if err := t.addValue(field); err != nil {
			return err
		}
	}
	return t.finishRow()
}

// readHeading recognises a first line that gives the size, or that labels the
// columns as pandas and R do.
func (t *table) readHeading(fields [][]byte, indent int) bool {
	numbers := make([]int, len(fields))
	counts, named := true, true
	for i, field := range fields {
		numbers[i], _ = strconv.Atoi(string(field))
		counts = counts && numbers[i] == numbers[0]+i
		named = named && !isValueLike(field)
	}
	// A short count such as 0 1 2 may as well be a row with a wrong value.
	const leastCount = 4
	switch {
	case counts && len(fields)+indent >= leastCount && numbers[len(numbers)-1] > 1, named && indent == 1:
		t.labels = len(fields)
	case len(fields) == 2 && min(numbers[0], numbers[1]) > 1:
		t.statedSize = [2]int(numbers)
	default:
		return false
	}
	return true
}

func (t *table) startBlock(column string) error {
	if err := t.checkBlock(); err != nil {
		return err
	}
	t.left, t.columns, t.blockRows, t.rows = t.left+t.columns, 0, t.rows, 0
	if column != strconv.Itoa(t.left+1) {
		return fmt.Errorf("a block starts at column %.20s, but %d columns came before it", column, t.left)
	}
	return nil
}

func (t *table) checkBlock() error {
	if t.left > 0 && t.rows != t.blockRows {
		return fmt.Errorf("a block of columns has %d rows and the one before it has %d", t.rows, t.blockRows)
	}
	return nil
}
