package pattern

import (
	"bytes"
	"regexp"
)

var (
	plainNetpbm = regexp.MustCompile(`^P([12])($|[\s#])`)
	lifeVersion = regexp.MustCompile(`(?i)^#\s*Life\s+1\.0([56])`)
	lifeBlock   = regexp.MustCompile(`(?i)^#P\s*[-+]?\d+[\s,]+[-+]?\d+$`)
	// A line of headerless RLE, perhaps broken further on.
	rleLine       = regexp.MustCompile(`(?i)^(?:[\dboaxy.\s]*(?:[boa.][\d\s]*[$!]|[xy]\d*\$)|[\d\s]*\$[\dboaxy.$\s]*(?:!|$)|\d*[bo][^\s,;]*[$!]\S*$)`)
	rleHeaderLike = regexp.MustCompile(`(?i)^[xy]\s*=|\brule\s*=`)
	// A line that is headerless RLE if it is not a title.
	// With x or y in it, it needs a count of b or o, unlike "3x4" and "box".
	rleLetters = regexp.MustCompile(`^(?:(?i:[\dboa.\s]*[boa][\dboa.\s]*)|[\dboxy]*\d[bo][\dboxy]*)$`)
)

// A sniffer reads the top of a text until a line shows the format. Comments
// and titles come before that line.
type sniffer struct {
	in       *input
	titles   int          // how many lines to skip: up to the last title
	typed    int          // the lines up to the last that was typed at a prompt
	remarks  int          // the lines up to the last ! comment, which RLE would take for its end
	guess    drawingGuess // of the lines that may be rows of a drawing
	forum    bool         // there was a [code] tag
	blocks   bool         // there was a Life 1.05 #P line
	open     int          // brackets left open by a command at a prompt
	blanks   int          // the width of the lines so far if all are as many spaces, else -1
	fallback readPlan     // for a text in which no line is decisive
	unknown  error        // about the first title

	// A line that may give an RLE its rule or position is never skipped as a
	// title. stated counts the lines before the first #CXRLE or #R, and
	// headerLike those before the first title that could be a faulty header.
	stated, headerLike int
}

func (s *sniffer) sniff() (readPlan, error) {
	for line, ok := s.in.peekLine(); ok; line, ok = s.in.peekLine() {
		if bytes.IndexByte(line, 0) >= 0 && !isDrawingComment(line) {
			return readPlan{}, invalid("the format is not recognised: it is binary, but not PBM, PGM, PNG, NumPy, MAT, gzip or zstd")
		}
		if !s.forum && openingTag.Match(line) {
			s.forum = true
			s.in.dropForumMarkup()
			continue
		}
		if found := s.judge(line); found.decode != nil {
			return found, nil
		}
		s.in.skipLine()
	}
	switch {
	case s.guess.hasLiveCells() && (s.fallback.decode == nil || s.guess.titles <= s.fallback.titles):
		return s.guess.plan(rowMarks{}, s.titles), nil
	case s.fallback.decode != nil:
		return s.fallback, nil
	case s.blanks > 0:
		return s.guess.plan(rowMarks{}, 0), nil
	case s.unknown != nil:
		return readPlan{decode: func(*input, *canvas) error { return s.unknown }, orPairs: true}, nil
	case s.titles > 0 && s.typed == 0:
		return readPlan{}, invalid("the format is not recognised: there are only dashes, and no live cells")
	}
	return readPlan{}, invalid("the file is empty, or has only comments")
}

// judge returns the plan that a line calls for, or none.
func (s *sniffer) judge(line []byte) readPlan {
	text, before := bytes.TrimSpace(line), s.in.line
	if len(line) == 0 || len(bytes.Trim(line, " ")) > 0 || before > 0 && len(line) != s.blanks {
		s.blanks = -1
	} else {
		s.blanks = len(line)
	}
	table := readPlan{format: Matrix, decode: decodeTable, orPairs: true, titles: before}
	literal := readPlan{format: Matrix, decode: decodeLiteral, orPairs: true, titles: before}
	rle := readPlan{format: RLE, decode: decodeRLE, titles: min(max(s.titles, s.remarks), s.stated)}

	switch {
	case s.open > 0 || prompt.Match(text):
		// What a command prints, if anything, counts for more than what was typed.
		if s.open == 0 && literalStart.Match(line) {
			s.fallback = literal
		}
		s.open = max(0, s.open+bytes.Count(text, []byte("["))-bytes.Count(text, []byte("]")))
		s.titles, s.typed = before+1, before+1
		s.guess.restart(before + 1)
	case len(text) == 0:
	case spreadsheetError.Match(text):
		return table
	case text[0] == '#':
		if isHashRow(line) {
			s.guess.comments |= marksOf(line)
		}
		return s.judgeComment(text)
	case isComment(text):
	case text[0] == '!':
		s.guess.dblife, s.remarks = s.guess.dblife || s.titles == 0, before+1
		if len(text) == 1 && s.fallback.decode == nil {
			s.fallback = rle // an empty pattern
		}
	case plainNetpbm.Match(text) && s.titles == 0:
		return readPlan{format: map[byte]Format{'1': PBM, '2': PGM}[text[1]], decode: decodeNetpbm, titles: before}
	case bytes.HasPrefix(text, []byte("[M2]")):
		return readPlan{format: Macrocell, decode: decodeMacrocell, titles: min(before, s.stated)}
	case rleHeaderStart.Match(text):
		return rle
	case rleLine.Match(text):
		if s.fallback.format == RLE {
			return s.fallback // the lines above were cells too
		}
		rle.titles = min(rle.titles, s.headerLike)
		return rle
	case literalStart.Match(line):
		return literal
	case looksDrawn(text):
		return s.judgeDrawing()
	case !isMatrixComment(text) && !s.guess.isCountedRow(text) && looksLikeRow(text):
		if separatorOf(text) == ',' {
			table.format = CSV
		}
		return table
	default:
		if rleLetters.Match(text) && s.fallback.decode == nil {
			s.fallback = rle
		}
		if rleHeaderLike.Match(text) {
			s.headerLike = min(s.headerLike, before)
		}
		s.titles = before + 1
		if s.guess.addTitle(s.titles, line); s.unknown == nil && s.guess.titles == s.titles {
			s.unknown = invalid("line %d: the format is not recognised: %.40q is not RLE, a row of cells or a row of a 0/1 matrix", before+1, text)
		}
	}
	return readPlan{}
}

func (s *sniffer) judgeComment(text []byte) readPlan {
	before := s.in.line
	if match := lifeVersion.FindSubmatch(text); match != nil {
		if match[1][0] == '6' {
			return readPlan{format: Life106, decode: decodeLife106, titles: min(before, s.stated)}
		}
		return readPlan{format: Life105, decode: decodeLife105, titles: min(before, s.stated), alphabet: life105Alphabet}
	}
	if octaveType.Match(text) {
		return readPlan{format: Matrix, decode: decodeOctave, titles: before}
	}
	s.blocks = s.blocks || lifeBlock.Match(text)
	if statesRuleOrPosition(text) {
		s.stated = min(s.stated, before)
	}
	return readPlan{}
}

func (s *sniffer) judgeDrawing() readPlan {
	if s.blocks {
		return readPlan{format: Life105, decode: decodeLife105, titles: s.titles, alphabet: life105Alphabet}
	}
	return s.guess.plan(marksOfRest(s.in), s.titles)
}

// The next two functions take a row with a mistake in it for a row, not for a
// title, so that it is reported rather than passed over.

func looksDrawn(text []byte) bool {
	var drawn, others, digits int
	for _, char := range text {
		switch {
		case markOf[char]&(dotMark|usualLiveMarks) != 0:
			drawn++
		case isDigit(char):
			digits++
			fallthrough
		case !isSpace(char):
			others++
		}
	}
	isWord := others > 0 && !bytes.ContainsAny(text, ".*O") // such as "Zoo"
	return !isWord && drawn > others && (digits == 0 || drawn > 2*digits)
}

func looksLikeRow(text []byte) bool {
	if bytes.HasPrefix(text, []byte(`"",`)) {
		return true // R's heading over a column of labels
	}
	text, _, _ = bytes.Cut(text, []byte(" #"))
	text, _, _ = bytes.Cut(text, []byte(" %"))
	words := bytes.FieldsFunc(text, func(r rune) bool { return bytes.ContainsRune([]byte(" \t\u00a0,;|\"'[]"), r) })
	var values, cells, letters int
	for _, word := range words {
		if !isValueLike(word) {
			letters += len(word)
			continue
		}
		if values++; len(word) == 1 && word[0]|1 == '1' {
			cells++
		} else if _, err := parseValue(string(word)); err == nil {
			cells++
		}
	}
	switch others := len(words) - values; {
	case others == 0:
		return values > 0
	case len(words) == 1:
		digits := bytes.Count(text, []byte("0")) + bytes.Count(text, []byte("1"))
		return 3*digits >= 2*len(text) && !bytes.ContainsAny(text, "-/:")
	default:
		return cells > others || cells == others && (letters == others || isValueLike(words[0]))
	}
}
