// Package anytext reads text however an editor or a spreadsheet saved it.
package anytext

import (
	"bufio"
	"bytes"
	"io"

	"golang.org/x/text/encoding/unicode"
)

// Reader gives UTF-8 with \n for line ends and no byte-order mark. The source
// is UTF-8, or UTF-16 that starts with a mark or an ASCII character.
func Reader(source *bufio.Reader) io.Reader {
	var r io.Reader = source
	switch head, _ := source.Peek(3); {
	case string(head) == "\xef\xbb\xbf":
		_, _ = source.Discard(len(head)) // they are in the buffer
	case len(head) < 2:
	case string(head[:2]) == "\xff\xfe" || head[0] != 0 && head[1] == 0:
		r = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder().Reader(r)
	case string(head[:2]) == "\xfe\xff" || head[0] == 0 && head[1] != 0:
		r = unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewDecoder().Reader(r)
	}
	return &lineEnds{r: r, raw: make([]byte, source.Size())}
}

var ctrlZ = []byte{0x1a}

// lineEnds rewrites CR, CRLF and CRCRLF as LF. The last is what Python's csv
// module writes on Windows. It also drops the Ctrl-Z that ends a DOS file.
type lineEnds struct {
	r       io.Reader
	raw     []byte
	ready   bytes.Buffer
	returns int  // the CRs that were last read
	ctrlZ   bool // one was last read, and is held back in case it ends the file
}

func (l *lineEnds) Read(p []byte) (int, error) {
	for l.ready.Len() == 0 {
		n, err := l.r.Read(l.raw)
		if n > 0 {
			if l.ctrlZ {
				l.convert(ctrlZ)
			}
			var raw []byte
			raw, l.ctrlZ = bytes.CutSuffix(l.raw[:n], ctrlZ)
			l.convert(raw)
		}
		if err != nil && l.ready.Len() == 0 {
			return 0, err
		}
	}
	return l.ready.Read(p)
}

func (l *lineEnds) convert(raw []byte) {
	for len(raw) > 0 {
		switch {
		case raw[0] == '\r':
			// A second CR is held back until it is known that no LF follows.
			if l.returns++; l.returns != 2 {
				l.ready.WriteByte('\n')
			}
			raw = raw[1:]
		case raw[0] == '\n' && l.returns > 0:
			l.returns, raw = 0, raw[1:]
		default:
			if l.returns >= 2 {
				l.ready.WriteByte('\n')
			}
			plain, _, _ := bytes.Cut(raw, []byte("\r"))
			l.ready.Write(plain)
			l.returns, raw = 0, raw[len(plain):]
		}
	}
}
