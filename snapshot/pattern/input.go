package pattern

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/lifebatch/lifebatch/internal/store/snapfile"
	"github.com/lifebatch/lifebatch/internal/store/spool"
)

const (
	bufferSize    = 64 << 10
	maxLine       = 256 << 20 // for formats that are read a line at a time
	maxWrappers   = 4
	maxZstdWindow = 128 << 20 // as for the zstd command
)

// An invalidError matches ErrInvalid without taking on its text.
type invalidError struct{ error }

func (invalidError) Is(target error) bool { return target == ErrInvalid }

func invalid(format string, args ...any) error { return invalidError{fmt.Errorf(format, args...)} }

// An input is one pass over a file's decompressed bytes. To a decoder, a
// failure to read looks like the end of the file; pass reports the real cause.
type input struct {
	*bufio.Reader
	line    int    // the number of the line being read, or last read
	long    []byte // holds a line that is longer than the buffer
	failure error
}

// pass lets use read the data from its start.
func pass(data *spool.Spool, use func(*input) error) error {
	in := &input{}
	in.stack(data.Reader(), func(err error) error { return err })
	for range maxWrappers {
		var unwrapped io.Reader
		var name string
		switch {
		case snapfile.Sniff(in.head(snapfile.SniffSize)):
			// As zstd it would give the cells, without their rule and generation.
			return invalid("the file holds a snapshot, not a pattern; unpack it if it was compressed again, and open it as a snapshot")
		case in.startsWith("\x1f\x8b"):
			reader, err := gzip.NewReader(in.Reader)
			if err != nil {
				return in.outcome(damaged("gzip", err))
			}
			unwrapped, name = reader, "gzip"
		case in.startsWith("\x28\xb5\x2f\xfd") || in.startsWithSkippableFrame():
			reader, err := zstd.NewReader(in.Reader, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
			if err != nil {
				return err
			}
			defer reader.Close()
			unwrapped, name = reader, "zstd"
		default:
			return in.outcome(use(in))
		}
		in.stack(unwrapped, func(err error) error { return damaged(name, err) })
	}
	return invalid("the file is compressed %d times over", maxWrappers)
}

func damaged(wrapper string, err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) || err == io.EOF {
		return invalid("the %s file is truncated", wrapper)
	}
	return invalid("the %s file is damaged: %v", wrapper, err)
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

// stack makes r, which draws on the present reader, the one that decoders see.
func (in *input) stack(r io.Reader, explain func(error) error) {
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
	}), bufferSize)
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

// skipLine consumes a line of any length, and returns that length.
func (in *input) skipLine() (length int) {
	in.line++
	for {
		part, err := in.ReadSlice('\n')
		if length += len(part); err != bufio.ErrBufferFull {
			return length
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
			in.long = append(in.long, line...)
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
			return in.errorf("%v", err)
		}
	}
	return nil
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
