package pattern

import (
	"bytes"
	"io"
	"regexp"
)

// On forums a pattern stands between [code] and [/code], often with no line
// end beside either tag, and with commands for LifeViewer in double brackets.

var (
	// Prose may come before the tag. Unlike cells, it starts with a word and has no $.
	openingTag    = regexp.MustCompile(`(?i)^\s*(?:\pL[^$\[]*)?\[code(=\w*)?\]`)
	closingTag    = regexp.MustCompile(`(?i)\[/code\][ \t]*`)
	viewerCommand = regexp.MustCompile(`^\s*\[\[ [A-Z]{2,}[^\[\]]* \]\]`)
)

// dropForumMarkup takes the tags and commands out of the rest of the input. A
// line that has nothing else becomes a comment, so lines keep their numbers.
func (in *input) dropForumMarkup() {
	source := in.Reader
	var pending []byte
	in.wrap(readerFunc(func(p []byte) (int, error) {
		if len(pending) == 0 {
			line, _ := source.ReadSlice('\n') // in.failure keeps any cause
			if len(line) == 0 {
				return 0, io.EOF
			}
			pending = withoutMarkup(line)
		}
		n := copy(p, pending)
		pending = pending[n:]
		return n, nil
	}), source.Size(), func(err error) error { return err })
}

func withoutMarkup(line []byte) []byte {
	if bytes.IndexByte(line, '[') < 0 {
		return line
	}
	rest := closingTag.ReplaceAll(openingTag.ReplaceAll(line, nil), nil)
	if command := viewerCommand.Find(rest); command != nil && !literalStart.Match(command) {
		rest = rest[len(command):]
	}
	if len(bytes.TrimSpace(rest)) == 0 {
		return append([]byte(codeFence), rest...)
	}
	return rest
}
