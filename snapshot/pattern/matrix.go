package pattern

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"regexp"
	"strconv"
	"strings"
)

// A matrix comes as a table (table.go), as an expression in brackets
// (literal.go), or in Octave's own format (octave.go). This file has what they
// share.

// truthValues has the words of programming languages, and those that
// spreadsheets save in the commonest locales.
var truthValues = map[string]byte{
	"false": 0, "falsch": 0, "faux": 0, "falso": 0, "onwaar": 0,
	"true": 1, "wahr": 1, "vrai": 1, "verdadero": 1, "verdadeiro": 1, "vero": 1, "waar": 1,
}

var (
	number = regexp.MustCompile(`(?i)^[-+]?((\d+[.,]?\d*|[.,]\d+)([ed][-+]?\d+)?|nan|inf|na)$`)
	// What follows the comma in 1,000 or 1,0000e+00, if the comma was taken for a separator.
	decimals = regexp.MustCompile(`^0\d`)
	// The prompts of MATLAB, Python, Octave, IPython and Julia.
	prompt = regexp.MustCompile(`^(K?>>+|octave[-\w.]*:\d+>|In ?\[\d*\]:|julia>)`)

	errElided = errors.New(`"..." stands for cells that were not printed; save the array with numpy.save or numpy.savetxt`)
)

// A matrix collects values into rows, and checks that they are all as wide.
type matrix struct {
	*canvas
	rowBuilder
	columns, rows int
	left          int       // where the rows start, in a display that was cut into blocks
	spellings     [2][]byte // how 0 and 1 were last written
}

func newMatrix(c *canvas) *matrix {
	c.whole = true
	return &matrix{canvas: c}
}

func (m *matrix) addValue(text []byte) error {
	if len(text) == 1 && text[0]|1 == '1' {
		m.add(text[0] & 1)
		return nil
	}
	for cell, spelling := range m.spellings {
		if spelling != nil && bytes.Equal(text, spelling) {
			m.add(byte(cell))
			return nil
		}
	}
	cell, err := parseValue(string(text))
	if err != nil {
		return fmt.Errorf("in column %d, %w", m.left+m.width+1, err)
	}
	m.spellings[cell] = append(m.spellings[cell][:0], text...)
	m.add(cell)
	return nil
}

func parseValue(text string) (cell byte, err error) {
	if cell, ok := truthValues[strings.ToLower(text)]; ok {
		return cell, nil
	}
	if number.MatchString(text) && !decimals.MatchString(text) {
		value, err := strconv.ParseFloat(strings.NewReplacer(",", ".", "d", "e", "D", "e").Replace(text), 64)
		if err == nil && (value == 0 || value == 1) {
			return byte(value), nil
		}
	}
	switch text {
	case "":
		return 0, errors.New("a cell is empty; write 0 for a dead one")
	case "...":
		return 0, errElided
	}
	return 0, fmt.Errorf("%.40q is neither 0 nor 1", text)
}

// finishRow hands on the row, if it has any cells.
func (m *matrix) finishRow() error {
	if m.width == 0 {
		return nil
	}
	defer m.reset()
	if m.rows > 0 && m.width != m.columns {
		return fmt.Errorf("the matrix is ragged: this row has %d cells and the first has %d", m.width, m.columns)
	}
	if m.left == 0 && (m.torus == nil || m.width == m.info.Width) {
		m.setRow(m.rows, m.cells)
	} else {
		for x := range m.width {
			if m.cells[x>>3]<<(x&7)&0x80 != 0 {
				m.set(m.left+x, m.rows)
			}
		}
	}
	m.columns, m.rows = m.width, m.rows+1
	return nil
}

// finish states the size.
func (m *matrix) finish(in *input) error {
	if m.rows == 0 {
		return in.errorf("the matrix has no cells")
	}
	m.box = image.Rect(0, 0, m.left+m.columns, m.rows)
	return nil
}

// isMatrixComment tells whether a trimmed line is blank, a comment or a prompt.
func isMatrixComment(line []byte) bool {
	return len(line) == 0 || isComment(line) || line[0] == '%' || bytes.HasPrefix(line, []byte("//")) || prompt.Match(line)
}
