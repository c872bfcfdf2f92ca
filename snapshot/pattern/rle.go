package pattern

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"regexp"
	"strconv"
)

var (
	rleHeaderStart = regexp.MustCompile(`(?i)^x\s*=\s*[-+]?\d+\s*[,;]?\s*(y|rule)\s*=`)
	rleHeader      = regexp.MustCompile(`(?i)^x\s*=\s*(\d+)[\s,;]*y\s*=\s*(\d+)[\s,;]*(?:rule\s*=(.*?)[\s,;]*)?$`)
	rlePosition    = regexp.MustCompile(`(?i)\bpos\s*=\s*([^\s,]*\s*,?\s*\S*)`)
	rleGeneration  = regexp.MustCompile(`(?i)\bgen\s*=\s*(\S*)`)
	// A line that starts with x is otherwise cells.
	rleHeaderLine = regexp.MustCompile(`(?i)^x[\s=]`)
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
		used, err := body.read(chunk, &in.line)
		if err != nil {
			return in.errorf("%v", err)
		}
		body.last = chunk[used-1]
		if in.skip(used); body.atComment {
			body.atComment = false
			body.skipText(in)
		}
	}
	if body.counting && !body.ended {
		return invalid("line %d: the file ends after a count, so it is truncated", body.countLine)
	}
	for len(in.head(1)) > 0 {
		body.skipText(in)
	}
	return nil
}

// skipText passes over the rest of a line that is a comment, or follows the
// pattern's end. Prose is common there, so it is in doubt only if it starts as
// RLE or is nothing but cells.
func (b *rleBody) skipText(in *input) {
	line, _ := in.peekLine()
	if found := longestCellGroup(line); found.leads && (found.notation == asRuns || found.alone && !isOrnament(line)) {
		b.skip(in.line, line)
	}
	in.skipLine()
}

// An rleBody is the state of the cells' decoding, which may be cut anywhere.
type rleBody struct {
	*canvas
	origin           image.Point
	x, y             int // from the origin
	count, countLine int
	counting         bool
	atComment, ended bool
	last             byte // the character before a cell that otherState reads
	sawA, sawB       bool
	prefixed         bool // the p of Super's state pA has come; that is 25, and so alive like A
	proseRule        string
	proseRuleLine    int
}

func (b *rleBody) readHeader(in *input) error {
	var size image.Point
	for line, ok := in.peekLine(); ok; line, ok = in.peekLine() {
		fillsBuffer := len(line) == bufferSize
		line = bytes.TrimSpace(line)
		mayBeCut := fillsBuffer && (statesRuleOrPosition(line) || rleHeaderLine.Match(line))
		var err error
		switch {
		case len(line) == 0:
		case isTagged(line):
			err = b.readComment(in.line+1, line)
		case rleHeaderLine.Match(line):
			if size, err = b.readSizeAndRule(line); !b.positioned {
				b.origin, b.positioned = b.gollysOrigin(size)
			}
		default:
			// Even without a header, the dead cells before the first live one count.
			b.box = image.Rect(0, 0, max(size.X, 1), max(size.Y, 1)).Add(b.origin)
			return b.useProseRule()
		}
		if hadMore := in.skipLine(); hadMore && mayBeCut {
			return in.errorf("a line of the header is longer than the limit of %d KiB", bufferSize>>10)
		} else if err != nil {
			return in.errorf("%v", err)
		}
	}
	if size.X > 0 && size.Y > 0 {
		return in.errorf("the file ends after its header, so it is truncated")
	}
	return b.useProseRule()
}

// statesRuleOrPosition tells whether a trimmed line is a comment that an RLE must not lose.
func statesRuleOrPosition(line []byte) bool {
	_, isRule := ruleComment(line)
	return isRule || hasPrefixFold(line, "#CXRLE")
}

// useProseRule takes the rule from a comment such as "# Rule: 23/36", unless
// the header or #R has given one.
func (b *rleBody) useProseRule() error {
	if b.proseRule == "" || b.hasRule {
		return nil
	}
	if err := b.stateRule(b.proseRule); err != nil {
		return invalid("line %d: %v", b.proseRuleLine, err)
	}
	return nil
}

func (b *rleBody) readComment(number int, line []byte) (err error) {
	if rule, ok := likelyRule(line); ok && !taggedRule.Match(line) {
		b.proseRule, b.proseRuleLine = rule, number
		return nil
	}
	if !hasPrefixFold(line, "#CXRLE") {
		return readTaggedLine(number, line, b.canvas)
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
	size.X, _ = strconv.Atoi(string(match[1])) // too many digits give the greatest int
	size.Y, _ = strconv.Atoi(string(match[2]))
	if max(size.X, size.Y) > maxSpan {
		return size, fmt.Errorf("the size in the header is past the limit of 2^%d from either axis", coordinateBits)
	}
	if len(match[3]) == 0 {
		return size, nil
	}
	return size, b.stateRule(string(match[3]))
}

// read decodes the next part of the body, and counts its lines. It stops
// after the ! or the mark that starts a comment.
func (b *rleBody) read(chunk []byte, line *int) (used int, err error) {
	for i := 0; i < len(chunk); i++ {
		if !b.counting && !b.prefixed {
			i += b.readShortRuns(chunk[i:])
		}
		char := chunk[i]
		switch {
		case char == '\n':
			*line++
			continue
		case isDigit(char):
			b.count, b.counting, b.countLine = withDigit(b.count, char), true, *line
			if b.count < 0 || b.count > maxSpan {
				return i, fmt.Errorf("a count is past the limit of %d", maxSpan)
			}
			continue
		case char == '#' || char == codeFence[0]:
			b.atComment = true
			return i + 1, nil
		case isSpace(char):
			continue
		case char == '!':
			b.ended = true
			return i + 1, nil
		case char == 'p' && b.history && !b.prefixed:
			b.prefixed = true
			continue
		case b.prefixed && char != 'A':
			return i, errors.New("a state is past pA, the last that Super has")
		case b.counting && b.count == 0:
			return i, errors.New("a count is 0")
		}
		n := max(b.count, 1)
		b.count, b.counting, b.prefixed = 0, false, false
		alive := char == 'o'
		if char == '$' {
			b.x, b.y = 0, min(b.y+n, maxSpan)
			continue
		}
		if char != 'o' && char != 'b' {
			if i > 0 {
				b.last = chunk[i-1]
			}
			if alive, err = b.otherState(chunk[i:]); err != nil {
				return i, err
			}
		}
		if max(b.origin.X+b.x+n-1, b.origin.Y+b.y) > maxCoordinate {
			return i, fmt.Errorf("the pattern reaches past the limit of 2^%d", coordinateBits)
		}
		if alive {
			b.run(b.origin.X+b.x, b.origin.Y+b.y, n)
		}
		b.x += n
	}
	return len(chunk), nil
}

// readShortRuns is the fast path, for b and o with a count of one digit or
// none. It returns how many bytes it took, and always leaves at least one.
func (b *rleBody) readShortRuns(text []byte) (used int) {
	x, y := b.origin.X+b.x, b.origin.Y+b.y
	for used+2 < len(text) {
		// In a soup a branch on whether there is a count would be mispredicted, so
		// digits is worked out by arithmetic: 1 if more is above 0, else 0.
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

// otherState reads a cell in upper case, in the multi-state alphabet, or as one
// of the letters x and y with which some collections mark live cells.
func (b *rleBody) otherState(text []byte) (alive bool, err error) {
	char := text[0]
	b.sawA, b.sawB = b.sawA || char == 'A', b.sawB || char == 'B'
	switch {
	case (b.last == 'x' || b.last == 'y') && 'A' <= char && char <= 'X':
		return false, fmt.Errorf("a cell has the state %c%c; only two-state patterns, History and Super are supported", b.last, char)
	case b.sawA && b.sawB && !b.history:
		return b.alive(2) // beside A, B is a state and not a capital b
	case char == '.' || char == 'B':
		return false, nil
	case char == 'O' || char == 'x' || char == 'y':
		return true, nil
	case 'A' <= char && char <= 'X':
		return b.alive(int(char-'A') + 1)
	}
	return false, fmt.Errorf("unexpected %q in RLE, which has only counts and the characters \"bo$!\"", firstRune(text))
}
