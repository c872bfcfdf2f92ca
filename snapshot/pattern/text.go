package pattern

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/store/anytext"
)

// maxCoordinate keeps sums and doubles of coordinates clear of overflow.
const (
	coordinateBits = bits.UintSize - 4
	maxCoordinate  = 1 << coordinateBits
	maxCount       = min(cells.MaxSide, maxCoordinate) // of like cells in a row of a drawing
	maxSpan        = 2*maxCoordinate + 1               // from one end of the plane to the other
)

// asText turns the rest of the input into UTF-8 with \n for line ends.
func (in *input) asText() {
	in.wrap(anytext.Reader(in.Reader), in.Size(), func(err error) error { return invalid("the text is damaged: %v", err) })
}

// spreadsheetError matches a cell such as #DIV/0! or #N/A at the start of a row.
var spreadsheetError = regexp.MustCompile(`^#([A-Z/0]+[!?]|N/A|NV)([,;\t]|$)`)

const codeFence = "```"

// isComment tells whether a trimmed line is a # comment, or the fence of a
// block of code that was copied from a web page.
func isComment(line []byte) bool {
	return bytes.HasPrefix(line, []byte("#")) && !spreadsheetError.Match(line) || bytes.HasPrefix(line, []byte(codeFence))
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

// withDigit appends a decimal digit to a number. It returns -1 if an int cannot hold the result.
func withDigit(number int, digit byte) int {
	if number > (math.MaxInt-9)/10 {
		return -1
	}
	return 10*number + int(digit-'0')
}
