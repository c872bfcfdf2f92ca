package anytext

import (
	"bufio"
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

func TestReader(t *testing.T) {
	for saved, want := range map[string]string{
		"":                           "",
		"a":                          "a",
		"\xef\xbb\xbfa\r\nb\r\n\x1a": "a\nb\n",
		"a\rb\r\rc":                  "a\nb\n\nc",
		"a\r\r\nb\n\n":               "a\nb\n\n",
		"\xff\xfe\xe9\x00\r\x00":     "é\n",
		"\xfe\xff\x00\xe9\x00\r":     "é\n",
		"a\x00b\x00":                 "ab",
		"\x00a\x00b":                 "ab",
	} {
		for _, source := range []io.Reader{strings.NewReader(saved), iotest.OneByteReader(strings.NewReader(saved))} {
			if got, err := io.ReadAll(Reader(bufio.NewReader(source))); string(got) != want || err != nil {
				t.Errorf("%q gave %q and %v, want %q", saved, got, err, want)
			}
		}
	}
}

// FuzzReader checks that the text does not depend on how the reads cut it.
func FuzzReader(f *testing.F) {
	for _, saved := range []string{"\xef\xbb\xbfa\r\nb\x1a", "a\x1ab\r\r\nc\r\rd", "\xff\xfe\xe9\x00\r\x00"} {
		f.Add(saved)
	}
	f.Fuzz(func(t *testing.T, saved string) {
		whole, err := io.ReadAll(Reader(bufio.NewReader(strings.NewReader(saved))))
		cut, _ := io.ReadAll(Reader(bufio.NewReader(iotest.OneByteReader(strings.NewReader(saved)))))
		if err != nil || string(whole) != string(cut) || strings.Contains(string(whole), "\r") {
			t.Errorf("at once it is %q and %v; byte by byte it is %q", whole, err, cut)
		}
	})
}
