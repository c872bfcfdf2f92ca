package pattern

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/zstd"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/store/gunzip"
	"github.com/lifebatch/lifebatch/internal/store/snapfile"
	"github.com/lifebatch/lifebatch/internal/store/spool"
	"github.com/lifebatch/lifebatch/internal/store/wrapper"
)

const (
	bufferSize  = 64 << 10
	maxLine     = 256 << 20 // for formats that are read a line at a time
	maxWrappers = 4

	usualZstdWindow = 8 << 20
	maxZstdWindow   = 128 << 20 // as for the zstd command

	// lineCopies allows for the copies that a decoder makes of a line or its parts.
	lineCopies = 3
)

// invalid returns an error that matches ErrInvalid without taking on its text.
func invalid(format string, args ...any) error {
	return exit.Mark(ErrInvalid, fmt.Errorf(format, args...))
}

// An input is one pass over a file's decompressed bytes. To a decoder, a
// failure to read looks like the end of the file; pass reports the real cause.
type input struct {
	*bufio.Reader
	data    *spool.Spool // for a decoder that takes further passes
	line    int          // the number of the line being read, or last read
	long    []byte       // holds a line that is longer than the buffer
	budget  *budget
	failure error
}

// pass lets use read the data from its start.
func pass(data *spool.Spool, b *budget, use func(*input) error) error {
	in := &input{data: data, budget: b}
	// A short file needs no long buffer. Text may double on its way to UTF-8.
	in.wrap(data.Reader(), int(min(bufferSize, 64+2*data.Size())), func(err error) error { return err })
	for range maxWrappers {
		switch {
		case snapfile.Sniff(in.head(snapfile.SniffSize)):
			return in.outcome(use(in)) // as zstd it would give the cells, without their rule and generation
		case in.startsWith(gunzip.Magic):
			in.wrap(gunzip.NewReader(in.Reader), bufferSize, func(err error) error { return damaged("gzip", err) })
		case in.startsWith(wrapper.ZstdMagic) || in.startsWithSkippableFrame():
			done, err := in.unwrapZstd()
			if err != nil {
				return in.outcome(err)
			}
			defer done()
		default:
			return in.outcome(use(in))
		}
	}
	return in.outcome(invalid("the file is compressed %d times over", maxWrappers))
}

// unwrapZstd allows the window of the first frame, or the usual one if that is larger.
func (in *input) unwrapZstd() (done func(), err error) {
	var header zstd.Header
	window := uint64(min(maxZstdWindow, max(usualZstdWindow, memoryLimit()/16)))
	if header.Decode(in.head(zstd.HeaderMaxSize)) == nil {
		first := header.WindowSize
		if header.SingleSegment {
			first = header.FrameContentSize
		}
		if first <= maxZstdWindow {
			window, err = max(window, first), in.budget.reserve(2*int64(first), "its zstd window")
		}
	}
	if err != nil {
		return nil, err
	}
	reader, err := zstd.NewReader(in.Reader, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(window))
	if err != nil {
		return nil, err
	}
	in.wrap(reader, bufferSize, func(err error) error {
		if errors.Is(err, zstd.ErrWindowSizeExceeded) || errors.Is(err, zstd.ErrDecoderSizeExceeded) {
			return invalid("the zstd file is damaged, or needs a window of over %d MiB; unpack it with zstd -d --long=31", window>>20)
		}
		return damaged("zstd", err)
	})
	return reader.Close, nil
}

func damaged(kind string, err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) || err == io.EOF {
		return invalid("the %s file is truncated", kind)
	}
	return invalid("the %s file is damaged: %v", kind, err)
}

func (in *input) outcome(err error) error {
	if in.failure != nil {
		return in.failure
	}
	return err
}

func (in *input) fail(err error) {
	if in.failure == nil {
		in.failure = err
	}
}

// wrap makes r, which draws on the present reader, the one that decoders see.
func (in *input) wrap(r io.Reader, size int, explain func(error) error) {
	in.Reader = bufio.NewReaderSize(readerFunc(func(p []byte) (int, error) {
		if in.failure != nil {
			return 0, io.EOF
		}
		n, err := r.Read(p)
		if err != nil && err != io.EOF {
			in.fail(explain(err))
			err = io.EOF
		}
		return n, err
	}), size)
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

func (in *input) head(n int) []byte {
	head, _ := in.Peek(n)
	return head
}

func (in *input) startsWith(magic string) bool { return string(in.head(len(magic))) == magic }

// startsWithSkippableFrame spots the zstd files that pzstd writes.
func (in *input) startsWithSkippableFrame() bool {
	head := in.head(4)
	return len(head) == 4 && head[0]&0xf0 == 0x50 && string(head[1:]) == "\x2a\x4d\x18"
}

// skip discards n bytes, or as many as are left.
func (in *input) skip(n int) { _, _ = in.Discard(n) }

// drain reads to the end, where a wrapper has its checksum.
func (in *input) drain() { _, _ = in.WriteTo(io.Discard) }

// peekLine returns the next line, or as much as the buffer holds, unconsumed.
func (in *input) peekLine() (line []byte, ok bool) {
	line, _, found := bytes.Cut(in.head(in.Buffered()), []byte("\n"))
	if !found {
		line, _, found = bytes.Cut(in.head(bufferSize), []byte("\n"))
	}
	return line, found || len(line) > 0
}

// skipLine consumes a line of any length. It reports whether that had more than white
// space beyond what [input.peekLine] returns.
func (in *input) skipLine() (hadMore bool) {
	in.line++
	for skipped := 0; ; {
		part, err := in.ReadSlice('\n')
		seen := min(len(part), bufferSize-skipped)
		skipped, hadMore = skipped+seen, hadMore || len(bytes.TrimSpace(part[seen:])) > 0
		if err != bufio.ErrBufferFull {
			return hadMore
		}
	}
}

// nextLine returns a line without its end, valid until the next read.
func (in *input) nextLine() (line []byte, ok bool) {
	in.line++
	line, err := in.ReadSlice('\n')
	if err == bufio.ErrBufferFull {
		in.long = append(in.long[:0], line...)
		for err == bufio.ErrBufferFull {
			if len(in.long) >= maxLine {
				in.fail(in.errorf("the line is longer than the limit of %d MiB", maxLine>>20))
				return nil, false
			}
			line, err = in.ReadSlice('\n')
			long, noRoom := grow(in.budget, in.long, len(line), lineCopies, "so long a line")
			if noRoom != nil {
				in.fail(in.atLine(noRoom))
				return nil, false
			}
			in.long = append(long, line...)
		}
		line = in.long
	}
	if len(line) == 0 {
		in.line--
	}
	return bytes.TrimSuffix(line, []byte("\n")), len(line) > 0
}

// eachLine calls do for the remaining lines, and gives its error a line number.
func (in *input) eachLine(do func(line []byte) error) error {
	for line, ok := in.nextLine(); ok; line, ok = in.nextLine() {
		if err := do(line); err != nil {
			return in.atLine(err)
		}
	}
	return nil
}

// atLine gives an error the present line's number. Unless it is for want of
// memory, it makes the file invalid.
func (in *input) atLine(err error) error {
	if errors.As(err, new(memoryError)) {
		return fmt.Errorf("line %d: %w", in.line, err)
	}
	return invalid("line %d: %w", in.line, err)
}

// errorf blames the present line.
func (in *input) errorf(format string, args ...any) error {
	return invalid("line %d: %s", in.line, fmt.Sprintf(format, args...))
}

// eachBatch reads count items of a size, and gives do as many at a time as are
// at hand, with the index of the first.
func (in *input) eachBatch(count, size int, do func(first int, batch []byte) error) error {
	for first := 0; first < count; {
		if len(in.head(size)) < size {
			return io.ErrUnexpectedEOF
		}
		n := min(count-first, in.Buffered()/size)
		if err := do(first, in.head(n*size)); err != nil {
			return err
		}
		in.skip(n * size)
		first += n
	}
	return nil
}
