package pattern

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/bits"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
)

// maxCoordinate keeps sums and doubles of coordinates clear of overflow.
const (
	coordinateBits = bits.UintSize - 4
	maxCoordinate  = 1 << coordinateBits
)

// asText turns the rest of the input into UTF-8 with \n for line ends.
func (in *input) asText() {
	var r io.Reader = in.Reader
	switch head := in.head(2); {
	case in.startsWith("\xef\xbb\xbf"):
		in.skip(3)
	case len(head) < 2:
	case in.startsWith("\xff\xfe") || head[0] != 0 && head[1] == 0:
		r = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder().Reader(r)
	case in.startsWith("\xfe\xff") || head[0] == 0 && head[1] != 0:
		r = unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewDecoder().Reader(r)
	}
	in.stack(&lineEnds{r: r}, func(err error) error { return invalid("the text is damaged: %v", err) })
}

// lineEnds rewrites CR, CRLF and CRCRLF as LF. The last is what Python's csv
// module writes on Windows. It also drops the Ctrl-Z that ends a DOS file.
type lineEnds struct {
	r       io.Reader
	raw     []byte
	ready   bytes.Buffer
	returns int // the CRs that were last read
}

func (l *lineEnds) Read(p []byte) (int, error) {
	if l.raw == nil {
		l.raw = make([]byte, bufferSize)
	}
	for l.ready.Len() == 0 {
		n, err := l.r.Read(l.raw)
		l.convert(bytes.TrimSuffix(l.raw[:n], []byte("\x1a")))
		if err != nil && l.ready.Len() == 0 {
			return 0, err
		}
	}
	return l.ready.Read(p)
}

func (l *lineEnds) convert(raw []byte) {
	for len(raw) > 0 {
		switch {
		case raw[0] == '\r':
			// A second CR is held back until it is known that no LF follows.
			if l.returns++; l.returns != 2 {
				l.ready.WriteByte('\n')
			}
			raw = raw[1:]
		case raw[0] == '\n' && l.returns > 0:
			l.returns, raw = 0, raw[1:]
		default:
			if l.returns >= 2 {
				l.ready.WriteByte('\n')
			}
			plain, _, _ := bytes.Cut(raw, []byte("\r"))
			l.ready.Write(plain)
			l.returns, raw = 0, raw[len(plain):]
		}
	}
}

// spreadsheetError matches a cell such as #DIV/0! or #N/A at the start of a row.
var spreadsheetError = regexp.MustCompile(`^#([A-Z/0]+[!?]|N/A|NV)([,;\t]|$)`)

// isComment tells whether a trimmed line is a # comment, or the fence of a
// block of code that was copied from a web page.
func isComment(line []byte) bool {
	return bytes.HasPrefix(line, []byte("#")) && !spreadsheetError.Match(line) || bytes.HasPrefix(line, []byte("```"))
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

func isSpace(b byte) bool { return b == ' ' || '\t' <= b && b <= '\r' }

func hasPrefixFold(line []byte, prefix string) bool {
	return len(line) >= len(prefix) && strings.EqualFold(string(line[:len(prefix)]), prefix)
}

// firstRune is for naming the character that a message complains of.
func firstRune(text []byte) rune {
	r, _ := utf8.DecodeRune(text)
	return r
}

func parseCoordinate(text string) (int, error) {
	n, err := strconv.Atoi(text)
	if errors.Is(err, strconv.ErrSyntax) {
		return 0, fmt.Errorf("%.40q is not a whole number", text)
	}
	if err != nil || n < -maxCoordinate || n > maxCoordinate {
		return 0, fmt.Errorf("the number %.40s is past the limit of 2^%d", text, coordinateBits)
	}
	return n, nil
}

// parsePair reads two coordinates with spaces, a comma or a semicolon between them.
func parsePair(text string) (x, y int, err error) {
	const separators = " \t,;"
	text = strings.Trim(text, separators)
	gap := strings.IndexAny(text, separators)
	if gap < 0 {
		return 0, 0, fmt.Errorf("%.40q is not a pair of numbers, x and y", text)
	}
	if x, err = parseCoordinate(text[:gap]); err == nil {
		y, err = parseCoordinate(strings.TrimLeft(text[gap:], separators))
	}
	return x, y, err
}

func parseGeneration(text string) (int64, error) {
	generation, err := strconv.ParseInt(strings.ReplaceAll(strings.TrimSpace(text), ",", ""), 10, 64)
	if err != nil || generation < 0 {
		return 0, fmt.Errorf("the generation %.40q is not a whole number from 0 to 2^63-1", text)
	}
	return generation, nil
}
