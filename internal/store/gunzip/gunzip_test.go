package gunzip

import (
	"bytes"
	"io"
	"slices"
	"testing"

	"github.com/klauspost/compress/gzip"
)

func member(text string) []byte {
	var file bytes.Buffer
	w := gzip.NewWriter(&file)
	w.Name, w.Comment = "a.rle", "a glider"
	io.WriteString(w, text)
	w.Close()
	return file.Bytes()
}

func TestOnlyZerosMayFollow(t *testing.T) {
	file := slices.Concat(member("ab"), member(""), member("c"), make([]byte, 512))
	if got, err := io.ReadAll(NewReader(bytes.NewReader(file))); string(got) != "abc" || err != nil {
		t.Errorf("got %q and %v", got, err)
	}
	if _, err := io.ReadAll(NewReader(bytes.NewReader(append(file, 'x')))); err == nil {
		t.Error("text after the zeros was passed over")
	}
}

func TestACutMemberIsAnError(t *testing.T) {
	first, second := member("ab"), member("c")
	for length := 1; length < len(second); length++ {
		if got, err := io.ReadAll(NewReader(bytes.NewReader(slices.Concat(first, second[:length])))); err == nil {
			t.Errorf("with %d bytes of the second member, got %q and no error", length, got)
		}
	}
}

// FuzzReader checks that what the library alone reads is read alike, with padding or without.
func FuzzReader(f *testing.F) {
	f.Add(slices.Concat(member("bo$2bo$"), member("3o!")), uint8(3))
	f.Fuzz(func(t *testing.T, file []byte, zeros uint8) {
		got, gotErr := io.ReadAll(NewReader(bytes.NewReader(slices.Concat(file, make([]byte, zeros)))))
		standard, err := gzip.NewReader(bytes.NewReader(file))
		if err != nil {
			return
		}
		if want, err := io.ReadAll(standard); err == nil && (gotErr != nil || !bytes.Equal(got, want)) {
			t.Errorf("got %q and %v, want %q", got, gotErr, want)
		}
	})
}
