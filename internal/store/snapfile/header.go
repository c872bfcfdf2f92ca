package snapfile

import (
	"encoding/hex"
	"fmt"
	"io"
	"math"

	"github.com/zeebo/xxh3"

	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/chance"
	"github.com/lifebatch/lifebatch/internal/grid/edge"
	"github.com/lifebatch/lifebatch/internal/grid/rule"
	"github.com/lifebatch/lifebatch/tile"
)

const (
	// Version is the newest format that this release reads. A file is written in
	// the lowest that can hold it: see [Header.version].
	Version = 2

	// SniffSize is how many bytes [Sniff] wants.
	SniffSize = prefixSize + len(signature)

	signature     = "lifebatch torus\n"
	maxHeaderSize = 1 << 16 // in every version
	fixedSize     = 48      // of the fields between the version and the rule
)

// A Header describes a snapshot.
type Header struct {
	Width, Height int // 0 on the plane
	Rule          tile.Rule
	Topology      edge.Topology
	Chance        chance.Chance
	Generation    int64
	Population    int64  // at most 2^63-1; Plane has a greater one
	Digest        string // as [tile.Torus.Digest] or [plane.Plane.Digest] gives it
	Run           uint64 // tells the run whose folder it was saved in; 0 for none
	Plane         PlaneHeader
}

// Sniff reports whether a file that starts with these bytes is meant to be a
// snapshot. It forgives a little damage, so that a damaged snapshot is
// reported rather than taken for a plain compressed image without its rule.
func Sniff(start []byte) bool {
	magic := le.AppendUint32(nil, headerMagic)
	if len(start) < SniffSize {
		return len(start) >= len(magic) && string(start[:len(magic)]) == string(magic)
	}
	wrong := 0
	for i := range len(signature) {
		if start[prefixSize+i] != signature[i] {
			wrong++
		}
	}
	// If the magic is damaged, the top byte of the header's length is still 0,
	// which tells it from text that happens to hold the signature.
	return wrong <= 4 && (string(start[:len(magic)]) == string(magic) || start[7] == 0)
}

// ReadHeader reads and checks the header alone.
func ReadHeader(r io.Reader) (Header, error) { return readHeader(r, Version) }

// readHeader accepts the formats up to newest.
func readHeader(r io.Reader, newest uint32) (Header, error) {
	prefix := make([]byte, prefixSize)
	if err := readFull(r, prefix); err != nil {
		return Header{}, err
	}
	length := le.Uint32(prefix[4:])
	if le.Uint32(prefix) != headerMagic || length < uint32(len(signature))+4+checksumSize || length > maxHeaderSize {
		return Header{}, damaged("it does not start with a snapshot's header")
	}
	body := make([]byte, length)
	if err := readFull(r, body); err != nil {
		return Header{}, err
	}
	// The checksum comes before the version, so damage cannot pass for a newer format.
	payload := body[:length-checksumSize]
	if le.Uint64(body[len(payload):]) != xxh3.Hash(payload) || string(payload[:len(signature)]) != signature {
		return Header{}, damaged("its header fails its checksum")
	}
	if version := le.Uint32(payload[len(signature):]); version > newest {
		return Header{}, fmt.Errorf("%w: version %d, and this lifebatch reads up to %d; use a newer lifebatch", ErrNewer, version, newest)
	}
	h, err := parseFields(payload[len(signature)+4:])
	if err != nil {
		return Header{}, err
	}
	// The end mark is checked against the header as written back, so the two must agree.
	if string(h.payload()) != string(payload) {
		return Header{}, errImpossibleHeader
	}
	return h, nil
}

var errImpossibleHeader = damaged("its header has impossible values")

// parseFields reads what follows the version, in a header whose checksum is right.
func parseFields(b []byte) (Header, error) {
	if len(b) <= fixedSize {
		return Header{}, errImpossibleHeader
	}
	width, height := uint64(le.Uint32(b)), uint64(le.Uint32(b[4:]))
	generation, population := le.Uint64(b[8:]), le.Uint64(b[16:])
	isPlane := width == 0 && height == 0
	isTorus := min(width, height) >= 1 && max(width, height) <= cells.MaxSide && population <= width*height
	if !isPlane && !isTorus || max(generation, population) > math.MaxInt64 {
		return Header{}, errImpossibleHeader
	}
	h := Header{
		Width: int(width), Height: int(height),
		Generation: int64(generation), Population: int64(population),
		Digest: hex.EncodeToString(b[24:40]), Run: le.Uint64(b[40:]),
	}
	err := h.parseDescription(string(b[fixedSize:]))
	return h, err
}

// version returns the lowest format that can hold h, so that as many releases as
// possible read the file. It is part of the header's checksum: for a header that
// an earlier release could write, the answer must never change.
func (h Header) version() uint32 {
	// The first release takes a rule that it does not know for damage.
	if !rule.IsBS(h.Rule.String()) || len(h.properties()) > 0 {
		return 2
	}
	return 1
}

func (h Header) payload() []byte {
	digest, _ := hex.DecodeString(h.Digest)
	b := le.AppendUint32([]byte(signature), h.version())
	b = le.AppendUint32(le.AppendUint32(b, uint32(h.Width)), uint32(h.Height))
	b = le.AppendUint64(le.AppendUint64(b, uint64(h.Generation)), uint64(h.Population))
	b = le.AppendUint64(append(b, digest...), h.Run)
	return append(b, h.description()...)
}

// headerOf describes a torus. It is collective.
func headerOf(t *tile.Torus, run uint64) Header {
	grid := (*cells.Grid)(t)
	h := Header{Width: t.Width(), Height: t.Height(), Rule: t.Rule(), Topology: grid.Topology(), Chance: grid.Chance(), Generation: t.Generation(), Run: run}
	return h.withTally(grid.Tally())
}

func (h Header) withTally(tally cells.Tally) Header {
	digest := tally.Digest(h.Width, h.Height)
	h.Population, h.Digest = tally.Population, hex.EncodeToString(digest[:])
	return h
}

func (h Header) rowSize() int { return (h.Width-1)/8 + 1 }

// hasCellsBeyondWidth checks the last byte of a row.
func (h Header) hasCellsBeyondWidth(last byte) bool { return h.Width%8 != 0 && last<<(h.Width%8) != 0 }

// opening returns all that comes before the first label.
func (h Header) opening() []byte {
	return append(checkedFrame(headerMagic, h.payload()), h.imageHeader()...)
}

// imageHeader returns the PBM's header as a zstd frame of one stored block.
func (h Header) imageHeader() []byte {
	const singleSegment = 0x20
	text := pbmHeader(h.Width, h.Height)
	frame := append(le.AppendUint32(nil, zstdMagic), singleSegment, byte(len(text)))
	return append(appendBlockHeader(frame, rawBlock, len(text), true), text...)
}

func pbmHeader(width, height int) string { return fmt.Sprintf("P4\n%d %d\n", width, height) }
