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
	err := in.eachLine(func(line []byte) error {
		if text := bytes.TrimSpace(line); len(text) > 0 && (text[0] == '!' || text[0] == '#') {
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
		return drawnRuns(row, dead, func(x, n int) { c.run(x, y, n) })
	})
	c.box = image.Rectangle{Max: size}
	return err
}

func isDrawnAlive(char byte) bool { return char == 'O' || char == 'o' || char == '*' }

// drawnRuns calls run for each run of live cells in a row.
func drawnRuns(row []byte, dead byte, run func(x, n int)) error {
	for x := 0; x < len(row); {
		if row[x] == dead {
			x++
			continue
		}
		start := x
		for x < len(row) && isDrawnAlive(row[x]) {
			x++
		}
		if x == start {
			return fmt.Errorf("unexpected %q in a row where %q is dead and 'O' or '*' is alive", firstRune(row[x:]), dead)
		}
		run(start, x-start)
	}
	return nil
}
