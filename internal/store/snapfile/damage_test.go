package snapfile

import (
	"bytes"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/zeebo/xxh3"

	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/comm/commtest"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/edge"
	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
	"github.com/lifebatch/lifebatch/tile"
)

// parts cuts a sound snapshot into its opening, each label with its frame, its
// index and its end mark.
func parts(data []byte) [][]byte {
	h, _ := ReadHeader(bytes.NewReader(data))
	list, rest := [][]byte{data[:len(h.opening())]}, data[len(h.opening()):]
	for le.Uint32(rest) == labelMagic {
		length := bytesOfFrames(rest[prefixSize:labelSize])
		list, rest = append(list, rest[:length]), rest[length:]
	}
	return append(list, rest[:len(rest)-endSize], rest[len(rest)-endSize:])
}

func TestAllDamageIsFound(t *testing.T) {
	data := saved(t, 67, 12, 4)
	spoiled := map[string][]byte{"one more byte": append(slices.Clone(data), 0), "twice": slices.Concat(data, data)}
	for i := range data {
		spoiled[fmt.Sprint("cut to ", i)] = data[:i]
		for bit := range 8 {
			flipped := slices.Clone(data)
			flipped[i] ^= 1 << bit
			spoiled[fmt.Sprintf("byte %d, bit %d", i, bit)] = flipped
			if !Sniff(flipped) && i >= 4 {
				t.Errorf("with byte %d damaged it is not known for a snapshot", i)
			}
		}
	}
	own, others := parts(data), parts(saved(t, 66, 12, 4))
	for i := range own {
		spoiled[fmt.Sprint("without part ", i)] = slices.Concat(slices.Delete(slices.Clone(own), i, i+1)...)
		spoiled[fmt.Sprint("repeating part ", i)] = slices.Concat(slices.Insert(slices.Clone(own), i, own[i])...)
		spoiled[fmt.Sprint("with another's part ", i)] = slices.Concat(slices.Replace(slices.Clone(own), i, i+1, others[i])...)
		for j := range i {
			swapped := slices.Clone(own)
			swapped[i], swapped[j] = own[j], own[i]
			spoiled[fmt.Sprintf("parts %d and %d swapped", i, j)] = slices.Concat(swapped...)
		}
	}

	for name, data := range spoiled {
		if _, err := Verify(bytes.NewReader(data)); !errors.Is(err, ErrDamaged) {
			t.Errorf("%s: Verify gave %v", name, err)
		}
		fsys := holding(data)
		commtest.Run(3, func(ranks comm.Comm) {
			if _, err := Load(fsys, path, ranks); !errors.Is(err, ErrDamaged) {
				t.Errorf("%s: rank %d got %v", name, ranks.Rank(), err)
			}
		})
	}
	t.Logf("%d damaged files", len(spoiled))
}

func TestNewerFormatIsNamed(t *testing.T) {
	payload := append(le.AppendUint32([]byte(signature), Version+1), "fields of the future"...)
	data := checkedFrame(headerMagic, payload)
	_, err := Verify(bytes.NewReader(data))
	if !Sniff(data) || !errors.Is(err, ErrNewer) || errors.Is(err, ErrDamaged) || !strings.Contains(err.Error(), fmt.Sprint("version ", Version+1)) {
		t.Errorf("got %v", err)
	}
}

func TestClaimsCannotMakeTheReaderAllocate(t *testing.T) {
	digest := strings.Repeat("0", 32)
	tall := Header{Width: 64, Height: 1 << 30, Digest: digest}
	for name, data := range map[string][]byte{
		"a long header": append(le.AppendUint32(le.AppendUint32(nil, headerMagic), 1<<32-1), signature...),
		"a long frame":  entry{rows: 1, length: 1<<32 - 1}.appendLabel(tall.opening()),
		"many rows":     entry{rows: 1 << 30, length: 20}.appendLabel(tall.opening()),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := Verify(bytes.NewReader(data))
		runtime.ReadMemStats(&after)
		if allocated := after.TotalAlloc - before.TotalAlloc; !errors.Is(err, ErrDamaged) || allocated > 1<<20 {
			t.Errorf("%s: got %v, after allocating %d bytes", name, err, allocated)
		}
	}
	huge := Header{Width: cells.MaxSide, Height: cells.MaxSide, Digest: digest}
	if _, err := Read(bytes.NewReader(huge.opening())); !errors.Is(err, tile.ErrSize) {
		t.Errorf("a torus beyond any memory gave %v", err)
	}
}

// withRightChecksums repairs what it can, so that a fuzzer's changes get past
// the checksums to the code behind them.
func withRightChecksums(data []byte) []byte {
	if len(data) < prefixSize {
		return nil
	}
	end := prefixSize + int64(le.Uint32(data[4:]))
	if end > int64(len(data)) || end < prefixSize+checksumSize {
		return nil
	}
	data = slices.Clone(data)
	le.PutUint64(data[end-checksumSize:], xxh3.Hash(data[prefixSize:end-checksumSize]))
	h, err := ReadHeader(bytes.NewReader(data))
	if err != nil {
		return data
	}
	out := bytes.NewBuffer(h.opening())
	var index []byte
	top := 0
	for rest := data[min(out.Len(), len(data)):]; len(rest) >= labelSize && le.Uint32(rest) == labelMagic; {
		e := parseEntry(rest[prefixSize:])
		frame := rest[labelSize:min(labelSize+int64(e.length), int64(len(rest)))]
		e.checksum = checksumOf(frame, top)
		out.Write(append(e.appendLabel(nil), frame...))
		index, top, rest = e.appendTo(index), top+int(e.rows), rest[labelSize+len(frame):]
	}
	_ = writeTrailer(out, h, index)
	return out.Bytes()
}

// FuzzRead holds the readers to one verdict, and to the cells that the header promises.
func FuzzRead(f *testing.F) {
	for _, c := range [][3]int{{1, 1, 1}, {67, 12, 4}, {512, 16, 2}} {
		f.Add(saved(f, c[0], c[1], c[2]))
	}
	torus := tiletest.WithEdges(tiletest.Soup(9, 9, 0.4, 1), "dead")
	torus.SetRule(tiletest.Must(tile.ParseRule("B2-a/S12")))
	var version2 bytes.Buffer
	if err := errors.Join(torus.SetChance(0.9, 1e-3, 5), Write(&version2, torus)); err != nil {
		f.Fatal(err)
	}
	f.Add(version2.Bytes())
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, data := range [][]byte{data, withRightChecksums(data)} {
			h, err := ReadHeader(bytes.NewReader(data))
			if err != nil || h.Width > 1<<20 || h.IsPlane() {
				continue
			}
			_, verdict := Verify(bytes.NewReader(data))
			if verdict != nil && !errors.Is(verdict, ErrDamaged) {
				t.Fatalf("Verify gave %v", verdict)
			}
			if int64(h.Width+64)*int64(h.Height) > 1<<24 {
				continue
			}
			fsys := holding(data)
			mostRanks := min(2, h.Height)
			if h.Topology != edge.Plain && h.Topology != edge.Dead {
				mostRanks = 1 // ranks cannot share other edges
			}
			commtest.Run(mostRanks, func(ranks comm.Comm) {
				torus, err := Load(fsys, path, ranks)
				if (err == nil) != (verdict == nil) {
					t.Errorf("Load gave %v, and Verify %v", err, verdict)
				} else if err == nil && headerOf(torus, h.Run) != h {
					t.Errorf("the cells are not those of %+v", h)
				}
			})
		}
	})
}
