package pattern

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// Octave's save writes comments, then the values. A plain matrix follows as a
// table, but a logical or integer one comes as its dimensions and then a value
// a line, column by column, which a table's reader would take for one column.

var (
	octaveType      = regexp.MustCompile(`^# type: (?:global )?(.*)`)
	octaveDenseType = regexp.MustCompile(`^(bool|(float |u?int\d+ )?scalar|(bool |float |u?int\d+ )?matrix)$`)
)

// decodeOctave starts at the line that gives the type.
func decodeOctave(in *input, c *canvas) error {
	line, _ := in.nextLine()
	kind := strings.TrimSpace(string(line))
	if match := octaveType.FindStringSubmatch(kind); match == nil || !octaveDenseType.MatchString(match[1]) {
		return in.errorf("Octave's %.40q is not supported; save full(A), or use save -v7", kind)
	}
	byColumn := in.startsWith("# ndims:")
	m := newMatrix(c)
	var rows, columns, count int
	table := &table{matrix: m, in: in}
	err := in.eachLine(func(line []byte) (err error) {
		switch text := bytes.TrimSpace(line); {
		case bytes.HasPrefix(text, []byte("# name:")):
			return errors.New("the file holds a second variable; save only the matrix, or use save -v7 and choose one")
		case bytes.HasPrefix(text, []byte("# ndims:")) && string(text) != "# ndims: 2":
			return errors.New("the array has more than two dimensions")
		case bytes.HasPrefix(text, []byte("# rows:")):
			rows, err = parseCoordinate(string(bytes.TrimSpace(text[len("# rows:"):])))
			return err
		case !byColumn:
			return table.readLine(line)
		case isMatrixComment(text):
			return nil
		case rows == 0:
			if rows, columns, err = parsePair(string(text)); err == nil && min(rows, columns) < 1 {
				err = errors.New("the matrix has no cells")
			}
			return err
		case count/rows >= columns:
			return fmt.Errorf("there are more values than %d rows of %d", rows, columns)
		default:
			if err = m.addValue(text); err == nil && m.cells[0] != 0 {
				c.set(count/rows, count%rows)
			}
			m.reset()
			count++
			return err
		}
	})
	if err != nil {
		return err
	}
	if byColumn && rows > 0 && count/rows == columns {
		m.rows, m.columns = rows, columns
	}
	if m.rows < rows {
		return in.errorf("the file is truncated: it ends before the last of %d rows", rows)
	}
	return m.finish(in)
}
