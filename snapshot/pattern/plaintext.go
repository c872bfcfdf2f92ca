package pattern

import (
	"bytes"
	"fmt"
	"image"
	"regexp"
)

// This file has the formats that draw a pattern with a character a cell.

var ruleComment = regexp.MustCompile(`(?i)^[!#]\s*(?:rule\s*[:=]|r\s)\s*([bs]?[\d/]*/[bs\d].*|\S+)$`)

func decodeCells(in *input, c *canvas) error { return decodeDrawing(in, c, '.', cellsRow) }

func decodeStars(in *input, c *canvas) error {
	return decodeDrawing(in, c, ' ', func(line []byte) []byte { return line })
}

func encodeCells(out *output) { out.spellRows(".", "O", "", "\n") }

func encodeStars(out *output) { out.spellRows(" ", "*", "", "\n") }

// cellsRow drops the spaces around a row, and those of a row that has one
// after every cell.
func cellsRow(line []byte) []byte {
	line = bytes.TrimSpace(line)
	for i := 1; i < len(line); i += 2 {
		if line[i] != ' ' {
			return line
		}
	}
	return bytes.ReplaceAll(line, []byte(" "), nil)
}

func decodeDrawing(in *input, c *canvas, dead byte, tidy func(line []byte) []byte) error {
	defer c.endRow()
	var size image.Point
	pen := newPen(dead)
	err := in.eachLine(func(line []byte) error {
		if text := bytes.TrimSpace(line); isDrawingComment(text) {
			if size.X == 0 {
				size.Y = 0 // blank lines among the opening comments are not rows
			}
			if match := ruleComment.FindSubmatch(text); match != nil {
				return c.stateRule(string(match[1]))
			}
			return nil
		}
		row, y := tidy(line), size.Y
		size = image.Pt(max(size.X, len(row)), y+1)
		packed, err := pen.pack(row)
		c.runs(y, packed)
		return err
	})
	c.box = image.Rectangle{Max: size}
	return err
}

func isDrawingComment(line []byte) bool { return bytes.HasPrefix(line, []byte("!")) || isComment(line) }

func isDrawnAlive(char byte) bool { return char == 'O' || char == 'o' || char == '*' }

// A pen packs drawn rows.
type pen struct {
	dead   byte
	kinds  [256]byte // of each character: 0 if dead, 1 if alive, 2 if it is no cell
	packed []byte
}

func newPen(dead byte) *pen {
	p := &pen{dead: dead}
	for char := range p.kinds {
		switch {
		case isDrawnAlive(byte(char)):
			p.kinds[char] = 1
		case byte(char) != dead:
			p.kinds[char] = 2
		}
	}
	return p
}

// pack returns a padded row, which is valid until the next call.
func (p *pen) pack(row []byte) ([]byte, error) {
	p.packed = append(p.packed[:0], make([]byte, paddedSize(len(row)))...)
	var eight byte
	for x, char := range row {
		kind := p.kinds[char]
		if kind > 1 {
			return nil, fmt.Errorf("unexpected %q in a row where %q is dead and 'O' or '*' is alive", firstRune(row[x:]), p.dead)
		}
		eight = eight<<1 | kind
		p.packed[x>>3] = eight << (7 - x&7)
	}
	return p.packed, nil
}
