package snapfile

import (
	"cmp"
	"io"

	"github.com/zeebo/xxh3"

	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/chance"
	"github.com/lifebatch/lifebatch/tile"
)

// Read reads and checks a whole snapshot from a stream.
func Read(source io.Reader) (*tile.Torus, error) { return ReadBand(source, comm.Solo{}) }

// ReadBand is [Read] that keeps only this rank's band. It is not collective.
// For a file, [Load] spares each rank the reading of the other bands.
func ReadBand(source io.Reader, ranks comm.Comm) (*tile.Torus, error) {
	return read(source, newGrid(ranks))
}

// ReadInto is [Read] into a torus of the same size. After an error its cells
// are undefined.
func ReadInto(source io.Reader, t *tile.Torus) error {
	_, err := read(source, gridOf(t))
	return err
}

// A gridFor provides the grid that a snapshot is read into.
type gridFor func(Header) (*cells.Grid, error)

func newGrid(ranks comm.Comm) gridFor {
	return func(h Header) (*cells.Grid, error) { return cells.New(h.Width, h.Height, ranks) }
}

func gridOf(t *tile.Torus) gridFor {
	return func(h Header) (*cells.Grid, error) {
		if h.Width != t.Width() || h.Height != t.Height() {
			return nil, damaged("it is %dx%d, not %dx%d", h.Width, h.Height, t.Width(), t.Height())
		}
		return (*cells.Grid)(t), nil
	}
}

// withEdges provides the grid, and refuses edges that its ranks cannot share before
// any row is read.
func (provide gridFor) withEdges(h Header) (*cells.Grid, error) {
	if h.IsPlane() {
		return nil, ErrPlane
	}
	g, err := provide(h)
	if err != nil {
		return nil, err
	}
	// The chance that the grid had might not suit the new edges.
	return g, cmp.Or(g.SetChance(chance.None), g.SetTopology(h.Topology), g.SetChance(h.Chance))
}

func read(source io.Reader, provide gridFor) (*tile.Torus, error) {
	h, err := ReadHeader(source)
	if err != nil {
		return nil, err
	}
	g, err := provide.withEdges(h)
	if err != nil {
		return nil, err
	}
	if err := readBody(source, h, g); err != nil {
		return nil, err
	}
	return h.torusOf(g), nil
}

// Verify reads and checks every byte of a snapshot. It holds none of a torus's
// cells, and only the distinct nodes of a plane.
func Verify(source io.Reader) (Header, error) {
	h, err := ReadHeader(source)
	switch {
	case err != nil:
	case h.IsPlane():
		_, err = readPlaneBody(source, h)
	default:
		err = readBody(source, h, nil)
	}
	return h, err
}

// readBody reads all that follows the header, into g unless that is nil.
func readBody(source io.Reader, h Header, g *cells.Grid) error {
	if err := expect(source, h.imageHeader(), "image header"); err != nil {
		return err
	}
	frames := &frameReader{source: source, header: h}
	tally, err := frames.decompress(0, h.Height, g)
	if err != nil {
		return err
	}
	var index indexSum
	if err := readIndex(source, frames.labels.entries, index.add); err != nil {
		return err
	}
	if index != frames.labels {
		return damaged("its index does not match its frames")
	}
	if err := expect(source, endMark(h, int64(len(h.opening()))+frames.length), "end mark"); err != nil {
		return err
	}
	return cmp.Or(expectEnd(source), h.checkTally(tally))
}

func expectEnd(source io.Reader) error {
	switch _, err := io.ReadFull(source, make([]byte, 1)); err {
	case io.EOF:
		return nil
	case nil:
		return damaged("there are bytes after its end mark")
	default:
		return err
	}
}

// readIndex passes each entry of the index to visit, and then checks it whole.
func readIndex(source io.Reader, entries int64, visit func(raw []byte)) error {
	if err := expect(source, appendPrefix(nil, indexMagic, int(entries*entrySize+checksumSize)), "index"); err != nil {
		return err
	}
	checksum, buffer := xxh3.New(), make([]byte, min(entries, 4096)*entrySize)
	for left := entries * entrySize; left > 0; left -= int64(len(buffer)) {
		buffer = buffer[:min(left, int64(len(buffer)))]
		if err := readFull(source, buffer); err != nil {
			return err
		}
		checksum.Write(buffer)
		for i := 0; i < len(buffer); i += entrySize {
			visit(buffer[i : i+entrySize])
		}
	}
	return expect(source, le.AppendUint64(nil, checksum.Sum64()), "index")
}

// An indexSum is the count and the hash of a list of entries. It lets the labels
// be compared with the index, though a file may have too many to keep in memory.
type indexSum struct {
	entries int64
	hash    uint64
}

func (s *indexSum) add(raw []byte) {
	s.entries++
	s.hash = xxh3.HashSeed(raw, s.hash)
}

var errWrongCells = damaged("its cells do not match its digest")

func (h Header) checkTally(tally cells.Tally) error {
	if h.withTally(tally) != h {
		return errWrongCells
	}
	return nil
}

// torusOf gives loaded cells their rule and generation.
func (h Header) torusOf(g *cells.Grid) *tile.Torus {
	t := (*tile.Torus)(g)
	t.SetRule(h.Rule)
	t.SetGeneration(h.Generation)
	return t
}
