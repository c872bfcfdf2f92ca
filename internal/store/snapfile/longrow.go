package snapfile

import (
	"cmp"
	"errors"
	"io"

	"github.com/klauspost/compress/zstd"
	"github.com/zeebo/xxh3"

	"github.com/lifebatch/lifebatch/internal/grid/cells"
)

// A frame holds whole rows, and a row can take 256 MiB. Rows longer than
// maxFrameBytes have a frame each, which is streamed in pieces.

// writeLongRows is [writeBand] for such rows. A label comes before its frame, so
// each row is compressed twice: first only to be measured.
func writeLongRows(w io.Writer, g *cells.Grid) (index []byte, err error) {
	encoder, err := newMatcher(1)
	if err != nil {
		return nil, err
	}
	buffer := g.NewPieceBuffer()
	compress := func(w io.Writer, y int) (entry, error) {
		sum := newFrameSum(y)
		encoder.ResetContentSize(io.MultiWriter(w, sum), int64(g.PackedSize()))
		for piece := range g.Pieces(y, buffer) {
			if _, err := encoder.Write(piece); err != nil {
				return entry{}, err
			}
		}
		err := encoder.Close()
		return sum.entry(), err
	}

	top, end := g.Band()
	for y := top; y < end; y++ {
		measured, err := compress(io.Discard, y)
		if err != nil {
			return nil, err
		}
		if _, err := w.Write(measured.appendLabel(nil)); err != nil {
			return nil, err
		}
		if written, err := compress(w, y); err != nil || written != measured {
			return nil, cmp.Or(err, errUnrepeatable)
		}
		index = measured.appendTo(index)
	}
	return index, nil
}

// decompressLongRows is [frameReader.decompress] for such rows.
func (fr *frameReader) decompressLongRows(end int, g *cells.Grid) (tally cells.Tally, err error) {
	decoder, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxFrameBytes))
	if err != nil {
		return tally, err
	}
	defer decoder.Close()
	buffer := make([]byte, frameBytes)
	for fr.row < end {
		y := fr.row
		label, err := fr.readLabel()
		if err != nil {
			return tally, err
		}
		sum := newFrameSum(y)
		compressed := &stickyReader{source: io.TeeReader(io.LimitReader(fr.source, int64(label.length)), sum)}
		row := &rowWriter{header: fr.header, y: y, grid: g, tally: cells.NewRowTally(y)}
		if err = decoder.Reset(compressed); err == nil {
			// Hiding WriteTo keeps the pieces at the buffer's size.
			_, err = io.CopyBuffer(row, struct{ io.Reader }{decoder}, buffer)
		}
		switch {
		case compressed.err != nil:
			return tally, compressed.err
		case err != nil || row.length != fr.header.rowSize():
			return tally, damaged("the frame at row %d does not decompress to its rows", y)
		case sum.entry() != label:
			return tally, damaged("the frame at row %d fails its checksum", y)
		case fr.header.hasCellsBeyondWidth(row.last):
			return tally, damaged("the frame at row %d has cells beyond the width", y)
		}
		tally.Add(row.tally.Tally())
	}
	return tally, nil
}

// A rowWriter tallies the pieces of a row, and puts them in a grid if it has one.
type rowWriter struct {
	header Header
	y      int
	grid   *cells.Grid
	tally  *cells.RowTally
	length int
	last   byte
}

func (w *rowWriter) Write(piece []byte) (int, error) {
	if w.length+len(piece) > w.header.rowSize() {
		return 0, errors.New("the row is too long")
	}
	if w.grid != nil {
		w.grid.UnpackPiece(w.y, w.length, piece)
	}
	w.tally.Add(piece)
	w.length += len(piece)
	w.last = piece[len(piece)-1]
	return len(piece), nil
}

// A frameSum works out the entry of a one-row frame that is written to it.
type frameSum struct {
	hash   *xxh3.Hasher
	length int
}

func newFrameSum(y int) *frameSum { return &frameSum{hash: xxh3.NewSeed(uint64(y))} }

func (s *frameSum) Write(p []byte) (int, error) {
	s.length += len(p)
	return s.hash.Write(p)
}

func (s *frameSum) entry() entry { return entry{1, uint32(s.length), s.hash.Sum64()} }

// A stickyReader remembers a failure to read, which the decoder would report as
// it does damage.
type stickyReader struct {
	source io.Reader
	err    error
}

func (r *stickyReader) Read(p []byte) (int, error) {
	n, err := r.source.Read(p)
	if err != nil && err != io.EOF && err != io.ErrUnexpectedEOF {
		r.err = err
	}
	return n, err
}
