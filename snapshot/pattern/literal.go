package pattern

import (
	"bytes"
	"errors"
	"regexp"
)

// A literal is a matrix in brackets, as typed or printed in MATLAB, Python or
// JSON. It may be one enormous line, so it is read a byte at a time.

const maxValueLength = 64

var (
	// literalStart matches up to the first bracket. It lets through only the
	// functions that leave the cells as they are.
	literalStart = regexp.MustCompile(`(?i)^\s*(?:K?>>+|octave[-\w.]*:\d+>|(?:In|Out) ?\[\d*\]:|julia>)?\s*(?:[\w.]+\s*=\s*)?` +
		`(?:(?:\w+\.)?(?:array|asarray|matrix|tensor|logical|double|single|u?int\d+)\(\s*)*` +
		`([\[{])[\s\[{]*(?:$|[-+.\d%#]|true|false|["'][01]["'])`)
	literalEnd = regexp.MustCompile(`^[\s,;)]*((dtype|shape|device)\s*=.*|[#%].*)?$`)
)

type literal struct {
	*matrix
	in        *input
	value     []byte
	depth     int
	nested    bool // each row has brackets of its own, so line ends mean nothing
	continued bool // "..." has joined this line to the next
}

func decodeLiteral(in *input, c *canvas) error {
	l := &literal{matrix: newMatrix(c), in: in}
	for line, ok := in.peekLine(); ok; line, ok = in.peekLine() {
		start := literalStart.FindSubmatchIndex(line)
		text := bytes.TrimSpace(line)
		// Lists of one row each may follow one another.
		anotherRow := !l.nested && bytes.HasPrefix(text, []byte("["))
		if start != nil && (l.rows == 0 || anotherRow) {
			in.skip(start[2])
			in.line++
			if err := l.read(); err != nil {
				return in.atLine(err)
			}
			in.line--
			continue
		}
		if !isMatrixComment(text) && !literalEnd.Match(text) {
			in.line++
			return in.errorf("unexpected %.40q after the matrix", text)
		}
		c.skip(in.line+1, text)
		in.skipLine()
	}
	return l.finish(in)
}

// read goes from an opening bracket to the one that closes it.
func (l *literal) read() error {
	for {
		char, err := l.in.ReadByte()
		if err != nil {
			return errors.New("the file ends before the matrix's closing bracket")
		}
		switch char {
		case ' ', '\t', ',', ';', '\n', '[', ']', '{', '}', '%', '#':
			if err := l.endValue(char); err != nil {
				return err
			}
			if err := l.punctuate(char); err != nil || l.depth == 0 {
				return err
			}
		default:
			if l.value = append(l.value, char); len(l.value) > maxValueLength {
				return l.addValue(l.value)
			}
		}
	}
}

func (l *literal) endValue(next byte) error {
	value := bytes.Trim(l.value, "\u00a0\"'")
	l.value = l.value[:0]
	switch {
	case len(value) == 0:
		return nil
	case l.nested && l.depth == 1:
		// Python's prompt for a further line stands before a row.
		if rest, _ := l.in.peekLine(); (string(value) == "..." || string(value) == "...:") && next == ' ' && bytes.ContainsAny(rest, "[]") {
			return nil
		}
		if string(value) == "..." {
			return errElided
		}
		return errors.New("a value stands between the rows' brackets")
	case !l.nested && bytes.HasSuffix(value, []byte("...")):
		if rest, _ := l.in.peekLine(); next != '\n' && next != '%' && !isMatrixComment(bytes.TrimSpace(rest)) {
			return errElided
		}
		if l.continued = true; len(value) == len("...") {
			return nil
		}
		value = value[:len(value)-len("...")]
	}
	var err error
	if l.cells, err = grow(l.in.budget, l.cells, 1, 1, "so long a row"); err != nil {
		return err
	}
	return l.addValue(value)
}

func (l *literal) punctuate(char byte) error {
	switch char {
	case '[', '{':
		if l.depth++; l.depth > 2 {
			return errors.New("the array has more than two dimensions")
		}
		if l.depth == 2 && !l.nested && l.rows+l.width > 0 {
			return errors.New("a value stands between the rows' brackets")
		}
		l.nested = l.depth == 2
	case ']', '}':
		l.depth--
		return l.finishRow()
	case ';':
		return l.finishRow()
	case '%', '#', '\n':
		if !l.nested && !l.continued {
			if err := l.finishRow(); err != nil {
				return err
			}
		}
		if l.continued = false; char == '\n' {
			l.in.line++
		} else {
			l.in.skipLine()
		}
	}
	return nil
}
