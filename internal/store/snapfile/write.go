package snapfile

import (
	"errors"
	"fmt"
	"io"
	"os"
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
// rank writes its own band, and the file is read back before it takes its name.
func Save(fsys vfs.FS, path string, t *tile.Torus) error { return SaveForRun(fsys, path, t, 0) }

// SaveForRun is [Save] with a value for [Header.Run].
func SaveForRun(fsys vfs.FS, path string, t *tile.Torus, run uint64) error {
	g := (*cells.Grid)(t)
	h := headerOf(t, run)
	if g.Comm().Size() == 1 {
		return atomicfile.Write(fsys, path, func(w io.Writer) error { return writeWhole(w, g, h) })
	}
	return writeShared(fsys, g.Comm(), path,
		func(file io.WriterAt) error { return writeOwnPart(file, g, h) },
		func(draft string) error { return readBack(fsys, draft, g.Comm(), h) })
}

var errUnrepeatable = errors.New("the same cells compressed differently the second time")

func writeWhole(w io.Writer, g *cells.Grid, h Header) error {
	opening := h.opening()
	if _, err := w.Write(opening); err != nil {
		return err
	}
	index, err := writeBand(w, g)
	if err != nil {
		return err
	}
	return writeTrailer(w, h, index)
}

// writeOwnPart writes one rank's part of a file. A band's place depends on the
// compressed size of those above it, and a compressed band can be as large as
// the cells. So each is compressed twice: first only to be measured.
func writeOwnPart(file io.WriterAt, g *cells.Grid, h Header) error {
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
	return writePart(file, ranks, start, func(w io.Writer) error {
		if ranks.Rank() == 0 {
			if _, err := w.Write(opening); err != nil {
				return err
			}
		}
		switch written, err := writeBand(w, g); {
		case err != nil:
			return err
		case !slices.Equal(written, measured):
			return errUnrepeatable
		case ranks.Rank() == ranks.Size()-1:
			return writeTrailer(w, h, slices.Concat(indexes...))
		}
		return nil
	})
}

// readBack checks every byte of a file that the ranks have written together. It
// is collective. Each reads the next rank's band, since its own could come from
// its machine's cache, whatever the file server holds.
func readBack(fsys vfs.FS, path string, ranks comm.Comm, h Header) error {
	var tally cells.Tally
	file, err := fsys.OpenFile(path, os.O_RDONLY)
	if err == nil {
		defer file.Close()
		err = expect(file, checkedFrame(headerMagic, h.payload()), "header")
	}
	if err == nil {
		top, end := comm.Band(nextRank{ranks}, h.Height)
		tally, err = readRows(file, h, top, end, nil)
	}
	if err = comm.FirstError(ranks, vfs.Cause(err)); err == nil {
		err = h.checkTally(tally.Total(ranks))
	}
	if err != nil {
		// Not wrapped: this is a failure to write, and no stored snapshot is damaged.
		return fmt.Errorf("it could not be read back as the ranks wrote it (%v); check the shared file system", err)
	}
	return nil
}

// nextRank takes the number of the following rank.
type nextRank struct{ comm.Comm }

func (n nextRank) Rank() int { return (n.Comm.Rank() + 1) % n.Size() }

// writeBand writes a band's labels and frames, and returns their index entries.
func writeBand(w io.Writer, g *cells.Grid) (index []byte, err error) {
	if g.PackedSize() > maxFrameBytes {
		return writeLongRows(w, g)
	}
	err = compressBand(g, func(labelled []byte) error {
		index = append(index, labelled[prefixSize:labelSize]...)
		_, err := w.Write(labelled)
		return err
	})
	return index, err
}

// writeTrailer writes the index and the end mark.
func writeTrailer(w io.Writer, h Header, index []byte) error {
	if len(index)/entrySize > maxFrames {
		return errors.New("the torus is too large for a snapshot's index")
	}
	offset := int64(len(h.opening())) + bytesOfFrames(index)
	_, err := w.Write(append(checkedFrame(indexMagic, index), endMark(h, offset)...))
	return err
}

// bytesOfFrames returns the room that some entries' labels and frames take.
func bytesOfFrames(index []byte) (total int64) {
	for b := range slices.Chunk(index, entrySize) {
		total += labelSize + int64(parseEntry(b).length)
	}
	return total
}
