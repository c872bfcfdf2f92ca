package pattern

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"regexp"

	"github.com/lifebatch/lifebatch/internal/grid/cells"
)

var (
	rleHeaderStart = regexp.MustCompile(`(?i)^x\s*=\s*[-+]?\d+\s*[,;]?\s*(y|rule)\s*=`)
	rleHeader      = regexp.MustCompile(`(?i)^x\s*=\s*(\d+)[\s,;]*y\s*=\s*(\d+)[\s,;]*(?:rule\s*=(.*?)[\s,;]*)?$`)
	rlePosition    = regexp.MustCompile(`(?i)\bpos\s*=\s*([^\s,]*\s*,?\s*\S*)`)
	rleGeneration  = regexp.MustCompile(`(?i)\bgen\s*=\s*(\S*)`)
	// #R is the rule in some files, and in others a position, which Golly ignores.
	rleRuleComment = regexp.MustCompile(`^#[rR]\s+(\S.*)`)
	twoNumbers     = regexp.MustCompile(`^[-+]?\d+[\s,]+[-+]?\d+$`)
)

func decodeRLE(in *input, c *canvas) error {
	body := rleBody{canvas: c}
	if err := body.readHeader(in); err != nil {
		return err
	}
	if err := c.begin(); err != nil {
		return err
	}
	defer c.endRow()
	for in.line++; len(in.head(1)) > 0 && !body.ended; {
		chunk := in.head(in.Buffered())
		if err := body.read(chunk, &in.line); err != nil {
			return in.errorf("%v", err)
		}
		in.skip(len(chunk))
	}
	if body.counting && !body.ended {
		return invalid("line %d: the file ends after a count, so it is truncated", body.countLine)
	}
	in.drain()
	return nil
}

// An rleBody is the state of the cells' decoding, which may be cut anywhere.
type rleBody struct {
	*canvas
	origin           image.Point
	x, y             int // from the origin
	count, countLine int
	counting         bool
	inComment, ended bool
	sawA, sawB       bool
}

func (b *rleBody) readHeader(in *input) error {
	var size image.Point
	for line, ok := in.peekLine(); ok; line, ok = in.peekLine() {
		line = bytes.TrimSpace(line)
		var err error
		switch {
		case len(line) == 0:
		case line[0] == '#':
			err = b.readComment(line)
		case line[0] == 'x' || line[0] == 'X':
			size, err = b.readSizeAndRule(line)
		default:
			// Even without a header, the dead cells before the first live one count.
			b.box = image.Rect(0, 0, max(size.X, 1), max(size.Y, 1)).Add(b.origin)
			return nil
		}
		if in.skipLine(); err != nil {
			return in.errorf("%v", err)
		}
	}
	if size.X > 0 && size.Y > 0 {
		return in.errorf("the file ends after its header, so it is truncated")
	}
	return nil
}

func (b *rleBody) readComment(line []byte) (err error) {
	if match := rleRuleComment.FindSubmatch(line); match != nil && !twoNumbers.Match(match[1]) {
		return b.stateRule(string(match[1]))
	}
	if !hasPrefixFold(line, "#CXRLE") {
		return nil
	}
	if match := rlePosition.FindSubmatch(line); match != nil {
		b.positioned = true
		if b.origin.X, b.origin.Y, err = parsePair(string(match[1])); err != nil {
			return fmt.Errorf("in Pos, %w", err)
		}
	}
	if match := rleGeneration.FindSubmatch(line); match != nil {
		b.info.Generation, err = parseGeneration(string(match[1]))
	}
	return err
}

func (b *rleBody) readSizeAndRule(line []byte) (size image.Point, err error) {
	match := rleHeader.FindSubmatch(line)
	if match == nil {
		return size, fmt.Errorf("the header %.60q is not of the form x = 3, y = 3, rule = B3/S23", line)
	}
	if size.X, size.Y, err = parsePair(string(match[1]) + " " + string(match[2])); err != nil || len(match[3]) == 0 {
		return size, err
	}
	return size, b.stateRule(string(match[3]))
}

// read decodes the next part of the body, and counts its lines.
func (b *rleBody) read(chunk []byte, line *int) error {
	for i := 0; i < len(chunk); i++ {
		if !b.counting && !b.inComment {
			i += b.readShortRuns(chunk[i:])
		}
		char := chunk[i]
		switch {
		case char == '\n':
			b.inComment = false
			*line++
			continue
		case b.inComment:
			continue
		case isDigit(char):
			b.count, b.counting, b.countLine = 10*b.count+int(char-'0'), true, *line
			if b.count > cells.MaxSide {
				return fmt.Errorf("a count is past the limit of %d", cells.MaxSide)
			}
			continue
		case char == '#':
			b.inComment = true
			continue
		case isSpace(char):
			continue
		case char == '!':
			b.ended = true
			return nil
		case b.counting && b.count == 0:
			return errors.New("a count is 0")
		}
		n := max(b.count, 1)
		b.count, b.counting = 0, false
		alive := char == 'o'
		if char == '$' {
			b.x, b.y = 0, b.y+n
			continue
		}
		if char != 'o' && char != 'b' {
			var err error
			if alive, err = b.otherState(chunk[i:]); err != nil {
				return err
			}
		}
		if alive {
			b.run(b.origin.X+b.x, b.origin.Y+b.y, n)
		}
		if b.x += n; max(b.x, b.y) > maxCoordinate {
			return fmt.Errorf("the pattern reaches past the limit of 2^%d", coordinateBits)
		}
	}
	return nil
}

// readShortRuns is the fast path, for b and o with a count of one digit or
// none. It returns how many bytes it took, and always leaves at least one.
func (b *rleBody) readShortRuns(text []byte) (used int) {
	x, y := b.origin.X+b.x, b.origin.Y+b.y
	for used+2 < len(text) {
		// In a soup nobody can predict whether there is a count, so this does not branch on it.
		more := int(shortCounts[text[used]])
		digits := (more + 15) / 16
		char := text[used+digits]
		if char == 'o' {
			b.run(x, y, 1+more)
		} else if char != 'b' {
			break
		}
		x, used = x+1+more, used+1+digits
	}
	b.x = x - b.origin.X
	return used
}

// shortCounts has one less than the value of each digit from 2 to 9.
var shortCounts = [256]byte{'2': 1, 2, 3, 4, 5, 6, 7, 8}

// otherState reads a cell in upper case, or in the multi-state alphabet.
func (b *rleBody) otherState(text []byte) (alive bool, err error) {
	char := text[0]
	b.sawA, b.sawB = b.sawA || char == 'A', b.sawB || char == 'B'
	switch {
	case b.sawA && b.sawB && !b.history:
		return b.alive(2) // beside A, B is a state and not a capital b
	case char == '.' || char == 'B':
		return false, nil
	case char == 'O':
		return true, nil
	case 'A' <= char && char <= 'X':
		return b.alive(int(char-'A') + 1)
	}
	return false, fmt.Errorf("unexpected %q in RLE, which has only counts and the characters \"bo$!\"", firstRune(text))
}
