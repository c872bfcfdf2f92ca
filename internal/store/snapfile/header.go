package snapfile

import (
	"encoding/hex"
	"fmt"
	"io"
	"math"

	"github.com/zeebo/xxh3"

	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/tile"
)

const (
	// Version is the format that this release writes, and the newest it reads.
	Version = 1

	// SniffSize is how many bytes [Sniff] wants.
	SniffSize = prefixSize + len(signature)

	signature     = "lifebatch torus\n"
	maxHeaderSize = 1 << 16 // in every version
	fixedSize     = 48      // of the fields between the version and the rule
)

// A Header describes a snapshot.
type Header struct {
	Width, Height int
	Rule          tile.Rule
	Generation    int64
	Population    int64
	Digest        string // as [tile.Torus.Digest] gives it
	Run           uint64 // tells the run whose folder it was saved in; 0 for none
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
	return wrong <= 4 && (string(start[:len(magic)]) == string(magic) || start[7] == 0)
}

// ReadHeader reads and checks the header alone.
func ReadHeader(r io.Reader) (Header, error) {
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
	if version := le.Uint32(payload[len(signature):]); version > Version {
		return Header{}, fmt.Errorf("%w: version %d, and this lifebatch reads up to %d; use a newer lifebatch", ErrNewer, version, Version)
	}
	// Writing the fields back rejects every spelling but the one right one.
	if h, ok := parseFields(payload[len(signature)+4:]); ok && string(h.payload()) == string(payload) {
		return h, nil
	}
	return Header{}, damaged("its header has impossible values")
}

func parseFields(b []byte) (h Header, ok bool) {
	if len(b) < fixedSize {
		return h, false
	}
	width, height := uint64(le.Uint32(b)), uint64(le.Uint32(b[4:]))
	generation, population := le.Uint64(b[8:]), le.Uint64(b[16:])
	rule, err := tile.ParseRule(string(b[fixedSize:]))
	h = Header{
		Width: int(width), Height: int(height), Rule: rule,
		Generation: int64(generation), Population: int64(population),
		Digest: hex.EncodeToString(b[24:40]), Run: le.Uint64(b[40:]),
	}
	return h, err == nil && min(width, height) >= 1 && max(width, height) <= cells.MaxSide &&
		generation <= math.MaxInt64 && population <= width*height
}

func (h Header) payload() []byte {
	digest, _ := hex.DecodeString(h.Digest)
	b := le.AppendUint32([]byte(signature), Version)
	b = le.AppendUint32(le.AppendUint32(b, uint32(h.Width)), uint32(h.Height))
	b = le.AppendUint64(le.AppendUint64(b, uint64(h.Generation)), uint64(h.Population))
	b = le.AppendUint64(append(b, digest...), h.Run)
	return append(b, h.Rule.String()...)
}

// headerOf describes a torus. It is collective.
func headerOf(t *tile.Torus, run uint64) Header {
	h := Header{Width: t.Width(), Height: t.Height(), Rule: t.Rule(), Generation: t.Generation(), Run: run}
	return h.withTally((*cells.Grid)(t).Tally())
}

func (h Header) withTally(tally cells.Tally) Header {
	digest := tally.Digest(h.Width, h.Height)
	h.Population, h.Digest = tally.Population, hex.EncodeToString(digest[:])
	return h
}

func (h Header) rowSize() int { return (h.Width-1)/8 + 1 }

// opening returns all that comes before the first label.
func (h Header) opening() []byte { return append(seal(headerMagic, h.payload()), h.imageHeader()...) }

// imageHeader returns the PBM's header as a zstd frame of one stored block.
func (h Header) imageHeader() []byte {
	const singleSegment = 0x20
	text := fmt.Sprintf("P4\n%d %d\n", h.Width, h.Height)
	frame := append(le.AppendUint32(nil, zstdMagic), singleSegment, byte(len(text)))
	return append(appendBlockHeader(frame, rawBlock, len(text), true), text...)
}
