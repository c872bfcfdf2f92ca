package snapfile

import (
	"errors"
	"io"
	"slices"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/store/atomicfile"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
	"github.com/lifebatch/lifebatch/tile"
)

// Write streams a snapshot of a torus that one process holds whole.
func Write(w io.Writer, t *tile.Torus) error {
	g := (*cells.Grid)(t)
	if g.Comm().Size() > 1 {
		return exit.Inputf("several ranks cannot write a snapshot to a stream; name a file")
	}
	return writeWhole(w, g, headerOf(t, 0))
}

// Save writes a snapshot file, whole or not at all. It is collective: each
// rank writes its own band.
func Save(fsys vfs.FS, path string, t *tile.Torus) error { return SaveForRun(fsys, path, t, 0) }

// SaveForRun is [Save] with a value for [Header.Run].
func SaveForRun(fsys vfs.FS, path string, t *tile.Torus, run uint64) error {
	g := (*cells.Grid)(t)
	return atomicfile.WriteShared(fsys, g.Comm(), path, func(file vfs.File) error {
		if g.Comm().Size() == 1 {
			return writeWhole(file, g, headerOf(t, run))
		}
		return writeShare(file, g, headerOf(t, run))
	})
}

func writeWhole(w io.Writer, g *cells.Grid, h Header) error {
	opening := h.opening()
	if _, err := w.Write(opening); err != nil {
		return err
	}
	index, err := writeBand(w, g)
	if err != nil {
		return err
	}
	return writeClosing(w, h, index)
}

// writeShare writes one rank's part of a file. A band's place depends on the
// compressed size of those above it, and a compressed band can be as large as
// the cells. So each is compressed twice: first only to be measured.
func writeShare(file io.WriterAt, g *cells.Grid, h Header) error {
	ranks := g.Comm()
	measured, err := writeBand(io.Discard, g)
	if err = comm.FirstError(ranks, err); err != nil {
		return err
	}
	indexes, opening := ranks.Gather(measured), h.opening()
	var start int64
	if ranks.Rank() > 0 {
		start = int64(len(opening)) + bytesOfFrames(slices.Concat(indexes[:ranks.Rank()]...))
	}
	w := io.NewOffsetWriter(file, start)
	if ranks.Rank() == 0 {
		if _, err := w.Write(opening); err != nil {
			return err
		}
	}
	switch written, err := writeBand(w, g); {
	case err != nil:
		return err
	case !slices.Equal(written, measured):
		return errors.New("the same cells compressed differently the second time")
	case ranks.Rank() == ranks.Size()-1:
		return writeClosing(w, h, slices.Concat(indexes...))
	}
	return nil
}

// writeBand writes a band's labels and frames, and returns their index entries.
func writeBand(w io.Writer, g *cells.Grid) (index []byte, err error) {
	err = compressBand(g, func(labelled []byte) error {
		index = append(index, labelled[prefixSize:labelSize]...)
		_, err := w.Write(labelled)
		return err
	})
	return index, err
}

// writeClosing writes the index and the end mark.
func writeClosing(w io.Writer, h Header, index []byte) error {
	if len(index)/entrySize > maxFrames {
		return errors.New("the torus is too large for a snapshot's index")
	}
	offset := int64(len(h.opening())) + bytesOfFrames(index)
	_, err := w.Write(append(seal(indexMagic, index), endMark(h, offset)...))
	return err
}

// bytesOfFrames returns the room that some entries' labels and frames take.
func bytesOfFrames(index []byte) (total int64) {
	for b := range slices.Chunk(index, entrySize) {
		total += labelSize + int64(parseEntry(b).length)
	}
	return total
}
