package pattern

import (
	"bytes"
	"errors"
	"fmt"
	"image"

	"github.com/lifebatch/lifebatch/internal/store/bitrow"
)

// This file has the formats that draw a pattern with a row a line.

// usualAlive has the characters that are alive in .cells and Life 1.05.
const usualAlive = "Oo*"

// A drawing says how cells are drawn.
type drawing struct {
	alive  string // any of these characters
	dead   byte
	counts bool // a count may come before a cell, as in dblife
}

func (d drawing) aliveInWords() string {
	if d.alive == usualAlive {
		return "'O' or '*'"
	}
	return fmt.Sprintf("%q", d.alive[0])
}

func (d drawing) decode(in *input, c *canvas) error {
	defer c.endRow()
	var size image.Point
	packer := d.newPacker()
	hashed, afterComment := d.alive == "#", false
	err := in.eachLine(func(line []byte) error {
		text := bytes.TrimSpace(line)
		if isDrawingComment(text) && !(hashed && isHashRow(text)) {
			if afterComment = hashed && text[0] == '#'; afterComment && size.X > 0 {
				return fmt.Errorf("%.40q could be a comment or a row, since '#' is alive; start a comment with '!'", text)
			}
			if size.X == 0 {
				size.Y = 0 // blank lines among the opening comments are not rows
			}
			return readDrawingComment(in.line, text, c)
		}
		if afterComment && size.X == 0 && marksOf(text)&^dashMark == hashMark && text[0] == '#' {
			c.warnf("line %d, %.40q, is read as cells, not as part of the comment above it", in.line, text)
		}
		afterComment = false
		width, err := d.paintRow(line, size.Y, packer, c)
		size = image.Pt(max(size.X, width), size.Y+1)
		return err
	})
	c.box = image.Rectangle{Max: size}
	return err
}

func isDrawingComment(line []byte) bool { return bytes.HasPrefix(line, []byte("!")) || isComment(line) }

func readDrawingComment(number int, line []byte, c *canvas) error {
	if match := labelledRule.FindSubmatch(line); match != nil {
		return c.stateRule(string(match[1]))
	}
	if rule, ok := likelyRule(line); ok {
		return c.stateRule(rule)
	}
	if lifeBlock.Match(line) {
		return fmt.Errorf("%.40q places a block of Life 1.05, but rows come before it; make the first line #Life 1.05", line)
	}
	c.skip(number, line)
	return nil
}

func (d drawing) paintRow(line []byte, y int, packer *rowPacker, c *canvas) (width int, err error) {
	if d.dead != ' ' {
		line = withoutSpaces(line)
	}
	packed, err := packer.pack(line)
	if err != nil && d.counts && bytes.ContainsAny(line, "0123456789") {
		return paintCountedRow(line, y, c)
	}
	c.runs(y, packed)
	return len(line), err
}

// withoutSpaces drops the spaces around a row, and those of a row that has one
// after every cell. It works in place.
func withoutSpaces(line []byte) []byte {
	line = bytes.TrimSpace(line)
	for i := 1; i < len(line); i += 2 {
		if line[i] != ' ' {
			return line
		}
	}
	for i := 0; i < len(line); i += 2 {
		line[i/2] = line[i]
	}
	return line[:(len(line)+1)/2]
}

// paintCountedRow reads a row of dblife, such as "23.O15.3O".
func paintCountedRow(line []byte, y int, c *canvas) (width int, err error) {
	count := 0
	for i, char := range line {
		switch {
		case isDigit(char) && (char != '0' || count > 0):
			if count = withDigit(count, char); count < 0 || count > maxCount {
				return 0, fmt.Errorf("a count is past the limit of %d", maxCount)
			}
			continue
		case char == 'O':
			c.run(width, y, max(count, 1))
		case char != '.':
			return 0, fmt.Errorf("unexpected %q in a row of dblife, which has only counts, '.' and 'O'", firstRune(line[i:]))
		}
		width, count = width+max(count, 1), 0
	}
	if count > 0 {
		return 0, errors.New("the row ends in a count, with no '.' or 'O' after it")
	}
	return width, nil
}

// A rowPacker turns drawn rows into bits.
type rowPacker struct {
	drawing
	kinds  [256]byte // of each character: 0 if dead, 1 if alive, 2 if it is no cell
	packed []byte
}

func (d drawing) newPacker() *rowPacker {
	p := &rowPacker{drawing: d}
	for char := range p.kinds {
		p.kinds[char] = 2
	}
	p.kinds[d.dead] = 0
	for _, char := range []byte(d.alive) {
		p.kinds[char] = 1
	}
	return p
}

// pack returns a padded row, which is valid until the next call.
func (p *rowPacker) pack(row []byte) ([]byte, error) {
	p.packed = append(p.packed[:0], make([]byte, bitrow.PaddedSize(len(row)))...)
	var eight byte
	for x, char := range row {
		kind := p.kinds[char]
		if kind > 1 {
			return nil, fmt.Errorf("unexpected %q in a row where %q is dead and %s is alive", firstRune(row[x:]), p.dead, p.aliveInWords())
		}
		eight = eight<<1 | kind
		p.packed[x>>3] = eight << (7 - x&7)
	}
	return p.packed, nil
}
