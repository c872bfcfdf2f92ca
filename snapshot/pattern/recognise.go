package pattern

import (
	"bytes"
	"regexp"
)

// A reading is the way to read one file.
type reading struct {
	format Format
	decode func(*input, *canvas) error
	binary bool
	titles int // lines to pass over first
}

func (r reading) paint(in *input, c *canvas) error {
	if !r.binary {
		in.asText()
	}
	for range r.titles {
		in.skipLine()
	}
	return r.decode(in, c)
}

// signatures tell the binary formats: those that are read, then those that
// people may try, each with its way out.
var signatures = []struct {
	start   *regexp.Regexp
	reading reading
	refusal string
}{
	{start: signature(`P4[\s#]`), reading: reading{format: PBM, decode: decodeNetpbm, binary: true}},
	{start: signature(`P5[\s#]`), reading: reading{format: PGM, decode: decodeNetpbm, binary: true}},
	{start: signature(`.NUMPY[\x01-\x03]`), reading: reading{format: NPY, decode: decodeNPY, binary: true}},
	{start: signature(`.PNG\r\n\x1a\n`), reading: reading{format: PNG, decode: decodePNG, binary: true}},
	{start: signature(`P[367]\s`), refusal: "a PPM or PAM picture; save it as PGM, PBM or PNG"},
	{start: signature(`GIF8[79]a|.{6}(JFIF|Exif)|II\*\x00|MM\x00\*|BM.{4}\x00\x00`), refusal: "a GIF, JPEG, TIFF or BMP picture; save it as PNG"},
	{start: signature(`PK\x03\x04`), refusal: "a zip archive (as .npz and .xlsx are); unpack it, or save the grid as .npy or .csv"},
	{start: signature(`MATLAB \d\.\d MAT|Octave-1-|.HDF\r\n`), refusal: "a binary MAT or HDF5 file; save the matrix with writematrix or save -ascii"},
	{start: signature(`.7zXZ\x00|BZh\d1AY`), refusal: "compressed with xz or bzip2; unpack it, or use gzip or zstd"},
	{start: signature(`#MCell`), refusal: "an MCell file; save it from Golly as RLE"},
}

func signature(start string) *regexp.Regexp { return regexp.MustCompile(`(?s)^(?:` + start + `)`) }

func recognise(in *input) (reading, error) {
	for _, s := range signatures {
		if !s.start.Match(in.head(32)) {
			continue
		}
		if s.refusal != "" {
			return reading{}, invalid("the format is not supported: it is %s", s.refusal)
		}
		return s.reading, nil
	}
	in.asText()
	return (&sniffer{in: in}).sniff()
}

var (
	plainNetpbm = regexp.MustCompile(`^P([12])($|[\s#])`)
	lifeVersion = regexp.MustCompile(`(?i)^#\s*Life\s+1\.0([56])`)
	lifeBlock   = regexp.MustCompile(`(?i)^#P\s*[-+]?\d+[\s,]+[-+]?\d+$`)
	// A line of headerless RLE, perhaps broken further on.
	rleLine = regexp.MustCompile(`(?i)^(?:[\dboa.\s]*[boa.][\d\s]*[$!]|[\d\s]*\$[\dboa.$\s]*(?:!|$)|\d*[bo][^\s,;]*[$!]\S*$)`)
	// A line that is headerless RLE if it is not a title.
	rleLetters = regexp.MustCompile(`(?i)^[\dboa.\s]*[boa][\dboa.\s]*$`)
)

// A sniffer reads the top of a text until a line shows the format. Comments
// and titles come before that line.
type sniffer struct {
	in        *input
	titles    int     // the lines up to the last title
	comment   int     // the lines before the first #CXRLE or #R, which must not be passed over
	commented bool    // comment is set
	blocks    bool    // there was a Life 1.05 #P line
	open      int     // brackets left open by a command at a prompt
	blanks    int     // the width of the lines so far if all are as many spaces, else -1
	fallback  reading // for a text in which no line is decisive
	unknown   error   // about the first title
}

func (s *sniffer) sniff() (reading, error) {
	for line, ok := s.in.peekLine(); ok; line, ok = s.in.peekLine() {
		if bytes.IndexByte(line, 0) >= 0 {
			return reading{}, invalid("the format is not recognised: it is binary, but not PBM, PGM, PNG, NumPy, gzip or zstd")
		}
		if found := s.judge(line); found.decode != nil {
			return found, nil
		}
		s.in.skipLine()
	}
	switch {
	case s.fallback.decode != nil:
		return s.fallback, nil
	case s.blanks > 0:
		return reading{format: Stars, decode: decodeStars}, nil
	case s.unknown != nil:
		return reading{}, s.unknown
	}
	return reading{}, invalid("the file is empty, or has only comments")
}

// judge returns the reading that a line calls for, or none.
func (s *sniffer) judge(line []byte) reading {
	text, before := bytes.TrimSpace(line), s.in.line
	if len(line) == 0 || len(bytes.Trim(line, " ")) > 0 || before > 0 && len(line) != s.blanks {
		s.blanks = -1
	} else {
		s.blanks = len(line)
	}
	table := reading{format: Matrix, decode: decodeTable, titles: before}
	literal := reading{format: Matrix, decode: decodeLiteral, titles: before}
	rle := reading{format: RLE, decode: decodeRLE, titles: s.titles}

	switch {
	case s.open > 0 || prompt.Match(text):
		// What a command prints, if anything, counts for more than what was typed.
		if s.open == 0 && literalStart.Match(line) {
			s.fallback = literal
		}
		s.open = max(0, s.open+bytes.Count(text, []byte("["))-bytes.Count(text, []byte("]")))
		s.titles = before + 1
	case len(text) == 0:
	case text[0] == '#':
		return s.judgeComment(text)
	case text[0] == '!':
		if len(text) == 1 && s.fallback.decode == nil {
			s.fallback = rle // an empty pattern
		}
	case plainNetpbm.Match(text) && s.titles == 0:
		return reading{format: map[byte]Format{'1': PBM, '2': PGM}[text[1]], decode: decodeNetpbm, titles: before}
	case bytes.HasPrefix(text, []byte("[M2]")):
		return reading{format: Macrocell, decode: decodeMacrocell, titles: before}
	case rleHeaderStart.Match(text):
		return s.withHeader(rle)
	case rleLine.Match(text):
		if s.fallback.format == RLE {
			return s.fallback // the lines above were cells too
		}
		return rle
	case literalStart.Match(line):
		return literal
	case looksDrawn(text):
		return s.judgeDrawing()
	case !isMatrixComment(text) && looksLikeRow(text):
		if separatorOf(text) == ',' {
			table.format = CSV
		}
		return table
	default:
		if rleLetters.Match(text) && s.fallback.decode == nil {
			s.fallback = rle
		}
		if s.titles = before + 1; s.unknown == nil {
			s.unknown = invalid("line %d: the format is not recognised: %.40q is not RLE, a row of cells or a row of a 0/1 matrix", before+1, text)
		}
	}
	return reading{}
}

func (s *sniffer) judgeComment(text []byte) reading {
	before := s.in.line
	if match := lifeVersion.FindSubmatch(text); match != nil {
		if match[1][0] == '6' {
			return reading{format: Life106, decode: decodeLife106, titles: before}
		}
		return reading{format: Life105, decode: decodeLife105, titles: before}
	}
	if octaveType.Match(text) {
		return reading{format: Matrix, decode: decodeOctave, titles: before}
	}
	s.blocks = s.blocks || lifeBlock.Match(text)
	if !s.commented && (hasPrefixFold(text, "#CXRLE") || rleRuleComment.Match(text)) {
		s.comment, s.commented = before, true
	}
	return reading{}
}

// withHeader makes sure that a title does not hide the position or the rule
// above it. The title is then an error.
func (s *sniffer) withHeader(rle reading) reading {
	if s.commented {
		rle.titles = min(rle.titles, s.comment)
	}
	return rle
}

// judgeDrawing tells the drawn formats apart by their first megabyte.
func (s *sniffer) judgeDrawing() reading {
	if s.blocks {
		return reading{format: Life105, decode: decodeLife105, titles: s.titles}
	}
	const sample = 1 << 20
	var dots, spaces, letters bool
	for read := 0; read < sample && !dots; read += s.in.skipLine() {
		line, ok := s.in.peekLine()
		if !ok {
			break
		}
		if text := bytes.TrimSpace(line); len(text) > 0 && text[0] != '!' && text[0] != '#' {
			dots = bytes.Contains(line, []byte("."))
			spaces = spaces || bytes.Contains(bytes.TrimRight(line, " "), []byte(" "))
			letters = letters || bytes.ContainsAny(line, "Oo")
		}
	}
	if dots || letters && !spaces {
		return reading{format: Cells, decode: decodeCells, titles: s.titles}
	}
	return reading{format: Stars, decode: decodeStars, titles: s.titles}
}

// The next two functions take a row with a mistake in it for a row, not for a
// title, so that it is reported rather than passed over.

func looksDrawn(text []byte) bool {
	var drawn, others, digits int
	for _, char := range text {
		switch {
		case char == '.' || isDrawnAlive(char):
			drawn++
		case isDigit(char):
			digits++
			fallthrough
		case !isSpace(char):
			others++
		}
	}
	return drawn > others && (digits == 0 || drawn > 2*digits)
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
