package pattern

import "bytes"

// This file cuts a line of a table into its fields.

// semicolonsEndRows tells MATLAB's "0 1; 1 0" and "0,1;" from a spreadsheet's
// "0;1" and "0,0;1,0".
func semicolonsEndRows(line []byte) bool {
	first, rest, found := bytes.Cut(bytes.TrimSpace(line), []byte(";"))
	first = bytes.TrimSpace(first)
	return found && len(first) > 0 && (len(rest) == 0 || bytes.ContainsAny(first, " \t") || bytes.Count(first, []byte(",")) > 1)
}

// fieldSize is the bytes that a field takes as a slice, and as a number in a heading.
const fieldSize = 32

func mostFields(line []byte, separator byte) int {
	return 1 + bytes.Count(line, []byte{separator}) + bytes.Count(line, []byte("\t"))
}

// splitFields appends the fields of a line, without their spaces and quotes.
func splitFields(fields [][]byte, line []byte, separator byte) [][]byte {
	start, quoted := 0, false
	for i := 0; i <= len(line); i++ {
		if i < len(line) && line[i] == '"' {
			quoted = !quoted
		}
		if i < len(line) && (quoted || line[i] != separator && (separator != ' ' || line[i] != '\t')) {
			continue
		}
		field := bytes.TrimSpace(line[start:i])
		if last := len(field) - 1; last > 0 && field[0] == field[last] && (field[0] == '"' || field[0] == '\'') {
			field = bytes.TrimSpace(field[1:last])
		}
		if len(field) > 0 || separator != ' ' {
			fields = append(fields, field)
		}
		start = i + 1
	}
	return fields
}

// separatorOf chooses the comma last, since beside any other separator it is a
// decimal comma.
func separatorOf(line []byte) byte {
	line = bytes.TrimSpace(line)
	has := func(char byte) bool { return bytes.IndexByte(line, char) >= 0 }
	gap := bytes.IndexAny(line, " \t")
	switch {
	case has(';'):
		return ';'
	case has('|'):
		return '|'
	case has(',') && (gap < 0 || line[gap-1] == ',' || bytes.TrimSpace(line[gap:])[0] == ','):
		return ','
	case has('\t') && !has(' '):
		return '\t'
	}
	return ' '
}

// isValueLike tells whether a word is a number or a truth value, be it a cell or not.
func isValueLike(word []byte) bool {
	_, isTruth := truthValues[string(bytes.ToLower(word))]
	return isTruth || number.Match(word)
}
