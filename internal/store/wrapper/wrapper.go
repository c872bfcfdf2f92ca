// Package wrapper compresses an output whose name ends in .gz or .zst, and reads one back.
package wrapper

import (
	"bufio"
	"bytes"
	"io"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/lifebatch/lifebatch/internal/store/gunzip"
)

// A Wrapper is the extension of a compression, or empty for none.
type Wrapper string

var writers = map[Wrapper]func(io.Writer) (io.WriteCloser, error){
	".gz":  func(w io.Writer) (io.WriteCloser, error) { return gzip.NewWriter(w), nil },
	".zst": func(w io.Writer) (io.WriteCloser, error) { return zstd.NewWriter(w) },
}

// Cut takes the extension of a compression off a name, if it has one.
func Cut(name string) (bare string, w Wrapper) {
	extension := filepath.Ext(name)
	if w = Wrapper(strings.ToLower(extension)); writers[w] == nil {
		return name, ""
	}
	return strings.TrimSuffix(name, extension), w
}

// Write lets write fill a file, inside its compression if it has any.
func (w Wrapper) Write(file io.Writer, write func(io.Writer) error) error {
	if w == "" {
		return write(file)
	}
	wrapped, err := writers[w](file)
	if err != nil {
		return err
	}
	if err := write(wrapped); err != nil {
		wrapped.Close()
		return err
	}
	return wrapped.Close()
}

// ZstdMagic starts a zstd frame.
const ZstdMagic = "\x28\xb5\x2f\xfd"

// Read undoes [Wrapper.Write], going by the file's content.
func Read(file io.Reader, read func(io.Reader) error) error {
	buffered := bufio.NewReader(file)
	switch head, _ := buffered.Peek(len(ZstdMagic)); {
	case bytes.HasPrefix(head, []byte(gunzip.Magic)):
		return read(gunzip.NewReader(buffered))
	case string(head) == ZstdMagic:
		content, err := zstd.NewReader(buffered, zstd.WithDecoderConcurrency(1))
		if err != nil {
			return err
		}
		defer content.Close()
		return read(content)
	}
	return read(buffered)
}
