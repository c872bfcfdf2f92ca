package snapfile

import (
	"io"
	"runtime"
	"slices"
	"sync"

	"github.com/klauspost/compress/zstd"
)

// A plane's text is cut into frames, whose labels are those of a grid in which
// each byte is a row. There is no index, since no reader starts in the middle.

// A textWriter writes a snapshot of the text that it is given.
type textWriter struct {
	out    io.Writer
	header Header

	frames []textFrame // which are compressed side by side
	filled int         // how many of them are full
	done   int64       // the bytes of text that have been written
	offset int64       // in the file
}

type textFrame struct {
	codec
	text, labelled []byte
}

func newTextWriter(out io.Writer, h Header) (*textWriter, error) {
	const mostAtOnce = 4 // more would wait for the text
	frames := make([]textFrame, min(runtime.GOMAXPROCS(0), mostAtOnce))
	matcher, err := newMatcher(len(frames))
	if err != nil {
		return nil, err
	}
	for i := range frames {
		frames[i].matcher = matcher
	}
	w := &textWriter{out: out, header: h, frames: frames}
	return w, w.put(checkedFrame(headerMagic, h.payload()))
}

func (w *textWriter) put(bytes []byte) error {
	w.offset += int64(len(bytes))
	_, err := w.out.Write(bytes)
	return err
}

func (w *textWriter) Write(text []byte) (int, error) {
	for part := range slices.Chunk(text, frameBytes) {
		if len(w.frames[w.filled].text) >= frameBytes {
			w.filled++
		}
		if w.filled == len(w.frames) {
			if err := w.flush(); err != nil {
				return 0, err
			}
		}
		w.frames[w.filled].text = append(w.frames[w.filled].text, part...)
	}
	return len(text), nil
}

// flush writes the frames that are full.
func (w *textWriter) flush() error {
	var compressing sync.WaitGroup
	for i := range w.filled {
		f := &w.frames[i]
		compressing.Go(func() { f.labelled = f.appendFrame(slices.Grow(f.labelled[:0], labelSize)[:labelSize], f.text) })
	}
	compressing.Wait()
	for i := range w.filled {
		f := &w.frames[i]
		frame := f.labelled[labelSize:]
		entry{uint32(len(f.text)), uint32(len(frame)), checksumOf(frame, w.done)}.appendLabel(f.labelled[:0])
		w.done, f.text = w.done+int64(len(f.text)), f.text[:0]
		if err := w.put(f.labelled); err != nil {
			return err
		}
	}
	w.filled = 0
	return nil
}

// finish writes the last frame, which is never empty, and the end mark.
func (w *textWriter) finish() error {
	w.filled++
	if err := w.flush(); err != nil {
		return err
	}
	return w.put(endMark(w.header, w.offset))
}

// A textReader gives the text that follows a header. It gives no byte before its
// frame is checked, and io.EOF only once the whole file is.
type textReader struct {
	source  io.Reader
	header  Header
	decoder *zstd.Decoder

	compressed, text []byte
	unread           []byte // the end of text
	done, offset     int64  // as in a textWriter
}

func newTextReader(source io.Reader, h Header) (*textReader, error) {
	decoder, err := newDecoder(1)
	return &textReader{source: source, header: h, decoder: decoder, offset: int64(len(checkedFrame(headerMagic, h.payload())))}, err
}

func (r *textReader) close() { r.decoder.Close() }

func (r *textReader) Read(buffer []byte) (int, error) {
	if len(r.unread) == 0 {
		if err := r.nextFrame(); err != nil {
			return 0, err
		}
	}
	n := copy(buffer, r.unread)
	r.unread = r.unread[n:]
	return n, nil
}

func (r *textReader) nextFrame() error {
	label := make([]byte, labelSize)
	if err := readFull(r.source, label); err != nil {
		return err
	}
	if end := endMark(r.header, r.offset); r.done > 0 && string(label) == string(end[:labelSize]) {
		if err := expect(r.source, end[labelSize:], "end mark"); err != nil {
			return err
		} else if err := expectEnd(r.source); err != nil {
			return err
		}
		return io.EOF
	}
	e := parseEntry(label[prefixSize:])
	if string(label) != string(e.appendLabel(nil)) || e.rows == 0 || e.rows > maxFrameBytes || int64(e.length) > maxCompressed(int64(e.rows)) {
		return damaged("its label or end mark at byte %d is wrong", r.offset)
	}
	r.compressed = slices.Grow(r.compressed[:0], int(e.length))[:e.length]
	if err := readFull(r.source, r.compressed); err != nil {
		return err
	}
	if checksumOf(r.compressed, r.done) != e.checksum {
		return damaged("the frame at byte %d fails its checksum", r.offset)
	}
	var err error
	if r.text, err = r.decoder.DecodeAll(r.compressed, slices.Grow(r.text[:0], int(e.rows))); err != nil || len(r.text) != int(e.rows) {
		return damaged("the frame at byte %d cannot be decompressed", r.offset)
	}
	r.unread, r.done, r.offset = r.text, r.done+int64(e.rows), r.offset+labelSize+int64(e.length)
	return nil
}
