package snapfile

import (
	"fmt"
	"io"
	"os"

	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
	"github.com/lifebatch/lifebatch/tile"
)

// Load reads this rank's band of a snapshot file. It is collective: between them the
// ranks check every byte. Errors name the file.
func Load(fsys vfs.FS, path string, ranks comm.Comm) (*tile.Torus, error) {
	return load(fsys, path, ranks, newGrid(ranks))
}

// Restore is [Load] into a torus of the same size. After an error its cells
// are undefined.
func Restore(fsys vfs.FS, path string, t *tile.Torus) error {
	_, err := load(fsys, path, (*cells.Grid)(t).Comm(), gridOf(t))
	return err
}

// Peek is [ReadHeader] for a file. Errors name the file.
func Peek(fsys vfs.FS, path string) (Header, error) { return inspect(fsys, path, ReadHeader) }

// VerifyFile is [Verify] for a file. Errors name the file.
func VerifyFile(fsys vfs.FS, path string) (Header, error) { return inspect(fsys, path, Verify) }

func inspect(fsys vfs.FS, path string, read func(io.Reader) (Header, error)) (Header, error) {
	file, err := fsys.OpenFile(path, os.O_RDONLY)
	if err != nil {
		return Header{}, withPath(path, err)
	}
	defer file.Close()
	h, err := read(file)
	return h, withPath(path, err)
}

func withPath(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", path, vfs.Cause(err))
}

func load(fsys vfs.FS, path string, ranks comm.Comm, provide gridFor) (*tile.Torus, error) {
	var h Header
	var g *cells.Grid
	var tally cells.Tally
	file, err := fsys.OpenFile(path, os.O_RDONLY)
	if err == nil {
		defer file.Close()
		h, err = ReadHeader(file)
	}
	if err == nil {
		g, err = provide.withEdges(h)
	}
	if err == nil && ranks.Size() == 1 {
		err = readBody(file, h, g)
	} else if err == nil {
		top, end := g.Band()
		tally, err = readRows(file, h, top, end, g)
	}
	if err = comm.FirstError(ranks, withPath(path, err)); err == nil && ranks.Size() > 1 {
		err = comm.FirstError(ranks, withPath(path, h.checkTally(tally.Total(ranks))))
	}
	if err != nil {
		return nil, err
	}
	return h.torusOf(g), nil
}

// readRows reads the frames that hold the rows from top to end, after the
// header, into g unless that is nil.
func readRows(file vfs.File, h Header, top, end int, g *cells.Grid) (cells.Tally, error) {
	if err := expect(file, h.imageHeader(), "image header"); err != nil {
		return cells.Tally{}, err
	}
	s, err := findFrames(file, h, top, end)
	if err != nil {
		return cells.Tally{}, err
	}
	frames := &frameReader{source: io.NewSectionReader(file, s.offset, s.length), header: h, row: s.top}
	tally, err := frames.decompress(top, end, g)
	if err == nil && frames.labels != s.entries {
		err = damaged("its index does not match its frames")
	}
	return tally, err
}

// A frameRange is some consecutive frames.
type frameRange struct {
	top            int
	offset, length int64
	entries        indexSum
}

// findFrames looks up the frames that hold the rows from top to end.
func findFrames(file vfs.File, h Header, top, end int) (s frameRange, err error) {
	info, err := file.Stat()
	if err != nil {
		return s, err
	}
	mark, markOffset := make([]byte, endSize), max(info.Size()-endSize, 0)
	if err := readFull(io.NewSectionReader(file, markOffset, endSize), mark); err != nil {
		return s, err
	}
	indexOffset := int64(le.Uint64(mark[prefixSize:]))
	entryBytes := markOffset - indexOffset - prefixSize - checksumSize
	if string(mark) != string(endMark(h, indexOffset)) || indexOffset < 0 || entryBytes <= 0 || entryBytes%entrySize != 0 {
		return s, damaged("its end mark is missing or wrong")
	}

	row, offset, hasEmptyFrame := int64(0), int64(len(h.opening())), false
	err = readIndex(io.NewSectionReader(file, indexOffset, markOffset-indexOffset), entryBytes/entrySize, func(raw []byte) {
		e := parseEntry(raw)
		if row < int64(end) && row+int64(e.rows) > int64(top) {
			if s.length == 0 {
				s.top, s.offset = int(row), offset
			}
			s.length += bytesOfFrames(raw)
			s.entries.add(raw)
		}
		hasEmptyFrame = hasEmptyFrame || e.rows == 0
		row += int64(e.rows)
		offset += bytesOfFrames(raw)
	})
	if err == nil && (hasEmptyFrame || row != int64(h.Height) || offset != indexOffset) {
		err = damaged("its index does not add up")
	}
	return s, err
}
