package pattern

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// A line that could hold cells is never dropped in silence. Every title,
// comment and trailing line that a decoder does not read goes through
// canvas.skip. If the line starts with what would be a whole row of this very
// grid, the file is ambiguous and is refused. If it only resembles cells, there
// is a warning.

// maxSkipped bounds the skipped lines that are kept until the width is known.
const maxSkipped = 64

// A notation is a way to write cells.
type notation int

const (
	notCells  notation = iota
	asValues           // 0100, or 0 1 0 0
	asDrawing          // .O.., or - # - -
	asRuns             // bo2b$
)

// A cellGroup is some neighbouring words of a line that could be cells.
type cellGroup struct {
	notation notation
	text     string // the words, joined
	cells    int
	leads    bool // it starts the line, and no other is as long
	alone    bool // there are no other words
}

// A skippedLine was not read, but could hold cells.
type skippedLine struct {
	cellGroup
	number int
	line   string
}

// taggedProse matches a comment such as "#O Richard Guy".
var taggedProse = regexp.MustCompile(`^#[A-Za-z]\s+\w\w`)

// isOrnament tells whether a line is one sign over and over, such as *****.
func isOrnament(line []byte) bool {
	line = bytes.TrimSpace(line)
	return len(line) > 0 && strings.IndexByte("*#.-", line[0]) >= 0 && bytes.Count(line, line[:1]) == len(line)
}

// skip takes note of a line that is not read as cells.
func (c *canvas) skip(number int, line []byte) {
	line = bytes.TrimSpace(line[:min(len(line), bufferSize)])
	c.noteMentionedRule(number, line)
	if len(c.skipped) == maxSkipped {
		return
	}
	found := longestCellGroup(line)
	if isMatrixComment(line) || isDrawingComment(line) {
		// A comment is in doubt only if its first character could be a cell, as
		// in "##..". Outside a drawing, #### and #--- are ornaments.
		isMarkOnly := found.notation == asDrawing && c.alphabet == "" && !strings.Contains(found.text, ".")
		if !found.leads || isMarkOnly || taggedProse.Match(line) {
			return
		}
	} else if found.cells < 2 {
		found = unknownDrawing(line)
	}
	if found.cells >= 2 {
		c.skipped = append(c.skipped, skippedLine{found, number, string(line[:min(len(line), 80)])})
	}
}

// unknownDrawing returns a line of just one or two characters, such as _O_ or
// @@@, as a row in an alphabet that is not supported. For others it has no cells.
func unknownDrawing(line []byte) cellGroup {
	text := strings.Join(strings.Fields(string(line)), "")
	chars := []rune(text)
	cells := len(chars)
	slices.Sort(chars)
	isWord := !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
	isHeading := strings.Trim(text, "-_~,;|") == "" || strings.HasSuffix(text, "=") || strings.HasSuffix(text, ":")
	if cells < 3 || len(slices.Compact(chars)) > 2 || isWord || isHeading || strings.ContainsFunc(text, unicode.IsDigit) {
		return cellGroup{}
	}
	return cellGroup{notation: asDrawing, text: text, cells: cells, leads: true, alone: true}
}

// checkSkipped refuses or warns of the skipped lines, once the grid's width is known.
func (c *canvas) checkSkipped() error {
	var doubtful []skippedLine
	for i, s := range c.skipped {
		asWide := s.cells == c.box.Dx()
		alike := s.notation == asValues && c.whole || s.notation == asDrawing && strings.Trim(s.text, c.alphabet) == ""
		switch {
		case s.leads && asWide && alike:
			return invalid("line %d: %.40q could be a title or a row of cells; delete the line, or leave only its cells", s.number, s.line)
		case s.leads || asWide || s.notation != asValues, // unlike the number in "Generation 100"
			i == maxSkipped-1: // the lines after it were not checked
			doubtful = append(doubtful, s)
		}
	}
	switch {
	case len(doubtful) == 1:
		c.warnf("line %d, %.40q, could hold cells but is not read as cells", doubtful[0].number, doubtful[0].line)
	case len(doubtful) > 1:
		c.warnf("line %d, %.40q, and others after it could hold cells but are not read as cells", doubtful[0].number, doubtful[0].line)
	}
	return nil
}

func longestCellGroup(line []byte) (longest cellGroup) {
	var current cellGroup
	var text []byte
	finish := func() {
		switch {
		case len(bytes.Trim(text, "-")) == 0: // a dash, or an underline
		case current.cells > longest.cells:
			longest, longest.text = current, string(text)
		case current.cells == longest.cells:
			longest.leads = false
		}
	}
	first, groups := true, 0
	for word := range bytes.FieldsFuncSeq(line, isWordGap) {
		notation, cells := notationOf(word)
		if first || notation != current.notation {
			finish()
			groups++
			current, text, first = cellGroup{notation: notation, leads: first}, text[:0], false
		}
		if notation != notCells {
			current.cells, text = current.cells+cells, append(text, word...)
		}
	}
	finish()
	longest.alone = groups == 1
	return longest
}

func isWordGap(r rune) bool { return strings.ContainsRune(" \t\u00a0,;:|\"'[]()?", r) }

// countedCells matches what only RLE and dblife have: a count or a $ beside a cell.
var countedCells = regexp.MustCompile(`[2-9]\d*[boO]|[bo]\$|\$\d*[bo]|[bo]{2}!$`)

// notationOf tells how a word would spell cells, and about how many. It
// forgives a few wrong characters, since a mistyped row is still a row.
func notationOf(word []byte) (notation, int) {
	share := func(chars string) float64 {
		count := 0
		for _, char := range word {
			if strings.IndexByte(chars, char) >= 0 {
				count++
			}
		}
		return float64(count) / float64(len(word))
	}
	switch {
	case len(bytes.Trim(word, "01")) == 0:
		return asValues, len(word)
	case isCellValue(word):
		return asValues, 1
	case marksOf(word)&(otherMark|digitMark) == 0, len(word) > 2 && share(".#*") > 0.5, share(".#*-OX") >= 0.75:
		return asDrawing, len(word)
	case share("0123456789boO.xy$!") > 0.5 && countedCells.Match(word):
		return asRuns, len(word)
	}
	return notCells, 0
}

func isCellValue(word []byte) bool {
	if !isValueLike(word) {
		return false
	}
	_, err := parseValue(string(word))
	return err == nil
}
