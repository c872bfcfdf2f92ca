package pattern

import (
	"bytes"
	"regexp"
)

// A drawing has one character for dead cells, and one kind for live ones. No
// single line tells which: ### may be a row or a comment, and --- a row or an
// underline. So the characters of all the likely rows are gathered first.

// marks is a set of kinds of character.
type marks uint16

const (
	dotMark marks = 1 << iota
	dashMark
	spaceMark
	letterMark // O and o
	starMark
	crossMark // X and x
	hashMark
	digitMark
	otherMark

	indentMark    // the line starts with a space
	underlineMark // the line has only dashes, which then do not count as dashMark

	usualLiveMarks = letterMark | starMark
	liveMarks      = usualLiveMarks | crossMark | hashMark
)

var markOf = func() (table [256]marks) {
	for char := range table {
		table[char] = otherMark
	}
	for chars, mark := range map[string]marks{
		".": dotMark, "-": dashMark, " ": spaceMark, "\t": 0, "0123456789": digitMark,
		"Oo": letterMark, "*": starMark, "Xx": crossMark, "#": hashMark,
	} {
		for _, char := range []byte(chars) {
			table[char] = mark
		}
	}
	return table
}()

func marksOf(line []byte) (m marks) {
	line = bytes.TrimRight(line, " ")
	for _, char := range line {
		m |= markOf[char]
	}
	if m&^spaceMark == dashMark {
		return underlineMark
	}
	if len(line) > 0 && line[0] == ' ' {
		m |= indentMark
	}
	return m
}

// isHashRow tells whether a comment would be a row in a drawing whose live cells are #.
func isHashRow(line []byte) bool {
	return marksOf(line)&^(hashMark|dotMark|dashMark|spaceMark|indentMark) == 0
}

// countedRow matches a row of dblife, in which a count may come before a cell.
var countedRow = regexp.MustCompile(`^(?:(?:[1-9]\d*)?[.O])+$`)

// rowMarks is the kinds of character in some lines that may be rows.
type rowMarks struct {
	plain    marks
	comments marks // of the lines that start with #
}

// A drawingGuess is what the sniffer has seen of a drawing that it cannot yet be sure of.
type drawingGuess struct {
	rowMarks
	titles     int  // the lines up to the last that cannot be a row
	underlines int  // the lines up to the last underline that is above every other row
	dblife     bool // the text opens with a ! comment, which is how Golly knows dblife
}

func (g *drawingGuess) isCountedRow(text []byte) bool {
	if bytes.Contains(text, []byte("O")) {
		// In dblife a faulty row is still a row, and will be reported.
		return countedRow.Match(text) || g.dblife && len(bytes.Trim(text, "0123456789.O")) == 0
	}
	// A matrix may have "1." and "0." for cells.
	return g.dblife && countedRow.Match(text) && bytes.ContainsAny(text, "23456789")
}

// addTitle is for a line that is a title unless the text proves to be a drawing.
func (g *drawingGuess) addTitle(number int, line []byte) {
	m := marksOf(line)
	if m&(otherMark|digitMark) != 0 && !g.isCountedRow(bytes.TrimSpace(line)) {
		g.restart(number)
		return
	}
	if g.plain |= m; g.plain == underlineMark && g.comments == 0 {
		g.underlines = number
	}
}

// restart is for a line that cannot be a row.
func (g *drawingGuess) restart(number int) { *g = drawingGuess{titles: number, dblife: g.dblife} }

func (g *drawingGuess) hasLiveCells() bool { return (g.plain|g.comments)&liveMarks != 0 }

// marksOfRest reads on until the characters of a drawing are beyond doubt.
func marksOfRest(in *input) (found rowMarks) {
	const sample = 1 << 20
	for read := 0; found.plain&usualLiveMarks == 0 || found.plain&dotMark == 0 && read < sample; {
		line, ok := in.nextLine()
		if !ok {
			break
		}
		read += len(line) + 1
		switch m, text := marksOf(line), bytes.TrimSpace(line); {
		case isDrawingComment(text):
			if isHashRow(line) {
				found.comments |= m
			}
		case m&otherMark == 0 || looksDrawn(text):
			found.plain |= m
		}
	}
	return found
}

// plan chooses the live and dead characters, from the lines seen so far and the
// rest of the text. If the rest is a drawing and the lines so far use other
// characters, they were titles after all, and allTitles lines are skipped.
func (g *drawingGuess) plan(rest rowMarks, allTitles int) readPlan {
	d, all := drawing{alive: usualAlive, dead: ' '}, g.plain|rest.plain
	live := usualLiveMarks
	switch comments := g.comments | rest.comments; {
	case rest.plain&usualLiveMarks != 0:
		// The rest is a drawing by itself, and an ornament above it changes nothing.
		if all = rest.plain; all&indentMark == 0 {
			all |= g.plain & (dashMark | digitMark)
		}
	case all&usualLiveMarks != 0:
	case all&crossMark != 0:
		d.alive, live = "Xx", crossMark
	case (all|comments)&hashMark != 0:
		d.alive, live, all = "#", hashMark, all|comments
	}

	format, titles := Cells, max(g.titles, g.underlines)
	known := live | spaceMark | indentMark | underlineMark
	switch {
	case all&(dotMark|digitMark) != 0:
	case all&dashMark != 0 || all&(underlineMark|spaceMark) == underlineMark:
		d.dead, titles, known = '-', g.titles, known|dashMark
	case all&letterMark == 0 || all&spaceMark != 0:
		format = Stars
	}
	if format == Cells && d.dead == ' ' {
		d.dead, known = '.', known|dotMark|digitMark
		d.counts = live == usualLiveMarks && (g.dblife || g.plain&digitMark != 0)
	}
	if rest.plain&usualLiveMarks != 0 && g.plain&^known != 0 {
		titles = allTitles
	}
	return readPlan{format: format, decode: d.decode, titles: titles, alphabet: d.alive + string(d.dead)}
}
