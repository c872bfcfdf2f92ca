package snapfile

import (
	"io"
	"slices"
	"sync"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/sync/errgroup"

	"github.com/lifebatch/lifebatch/internal/grid/cells"
)

// A frameReader reads consecutive labels and frames.
type frameReader struct {
	source io.Reader
	header Header

	mu     sync.Mutex
	row    int   // the next frame's first
	length int64 // of all that has been read
	labels indexSum
	failed bool
}

// A frame is some compressed rows.
type frame struct {
	entry
	top        int
	compressed []byte
}

// decompress reads frames up to row end, in parallel, and tallies the rows
// from top to end. If g is not nil they are put in it.
func (fr *frameReader) decompress(top, end int, g *cells.Grid) (cells.Tally, error) {
	rowSize := fr.header.rowSize()
	if rowSize > maxFrameBytes {
		return fr.decompressLongRows(end, g)
	}
	workers := workerCount(rowSize, end-top)
	decoder, err := newDecoder(workers)
	if err != nil {
		return cells.Tally{}, err
	}
	defer decoder.Close()

	tallies := make([]cells.Tally, workers)
	var group errgroup.Group
	for worker := range tallies {
		group.Go(func() (err error) {
			defer fr.stopOn(&err)
			var f frame
			var rows []byte
			var tally cells.Tally
			for {
				if more, err := fr.next(&f, end); !more {
					tallies[worker] = tally
					return err
				}
				if rows, err = f.decode(decoder, fr.header, rows); err != nil {
					return err
				}
				for y := max(f.top, top); y < min(f.top+int(f.rows), end); y++ {
					row := rows[(y-f.top)*rowSize:][:rowSize]
					tally.AddRow(y, row)
					if g != nil {
						g.Unpack(y, row)
					}
				}
			}
		})
	}
	err = group.Wait()
	var total cells.Tally
	for _, tally := range tallies {
		total.Add(tally)
	}
	return total, err
}

func (fr *frameReader) stopOn(err *error) {
	fr.mu.Lock()
	defer fr.mu.Unlock()
	fr.failed = fr.failed || *err != nil
}

// next reads a frame into f, reusing its buffer, unless row end is reached.
func (fr *frameReader) next(f *frame, end int) (more bool, err error) {
	fr.mu.Lock()
	defer fr.mu.Unlock()
	if fr.failed || fr.row >= end {
		return false, nil
	}
	// Reading on after a failed read would report damage that is not there.
	err = fr.read(f)
	fr.failed = err != nil
	return err == nil, err
}

func (fr *frameReader) read(f *frame) (err error) {
	f.top = fr.row
	if f.entry, err = fr.readLabel(); err != nil {
		return err
	}
	f.compressed = slices.Grow(f.compressed[:0], int(f.length))[:f.length]
	return readFull(fr.source, f.compressed)
}

// readLabel counts the next frame as read, and leaves its bytes to the caller.
func (fr *frameReader) readLabel() (entry, error) {
	label := make([]byte, labelSize)
	if err := readFull(fr.source, label); err != nil {
		return entry{}, err
	}
	if le.Uint32(label) != labelMagic || le.Uint32(label[4:]) != entrySize {
		return entry{}, damaged("the frame at row %d has no label", fr.row)
	}
	e := parseEntry(label[prefixSize:])
	if err := e.check(fr.header, fr.row); err != nil {
		return entry{}, err
	}
	fr.row += int(e.rows)
	fr.length += labelSize + int64(e.length)
	fr.labels.add(label[prefixSize:])
	return e, nil
}

// decode returns a frame's rows, reusing the buffer rows.
func (f *frame) decode(decoder *zstd.Decoder, h Header, rows []byte) ([]byte, error) {
	if checksumOf(f.compressed, f.top) != f.checksum {
		return nil, damaged("the frame at row %d fails its checksum", f.top)
	}
	const slack = 32 // lets the decoder copy in whole vectors
	size := int(f.rows) * h.rowSize()
	rows, err := decoder.DecodeAll(f.compressed, slices.Grow(rows[:0], size+slack))
	if err != nil || len(rows) != size {
		return nil, damaged("the frame at row %d does not decompress to its rows", f.top)
	}
	for last := h.rowSize() - 1; last < size; last += h.rowSize() {
		if h.hasCellsBeyondWidth(rows[last]) {
			return nil, damaged("the frame at row %d has cells beyond the width", f.top)
		}
	}
	return rows, nil
}
