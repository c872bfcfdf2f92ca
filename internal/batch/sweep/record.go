package sweep

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/lifebatch/lifebatch/internal/store/atomicfile"
	"github.com/lifebatch/lifebatch/internal/store/sweepdir"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
)

// These are the versions of the record after the first.
const (
	edgesFormat  = 2 // the soups are not on plain tori
	listsFormat  = 3 // the plan lists rules, update rates or noises
	newestFormat = listsFormat
)

// A record ties a CSV to its plan. Readers ignore keys that they do not know,
// so a key that an older release must not ignore needs a higher Format.
type record struct {
	Format   int               `json:"format"`
	Settings map[string]string `json:"settings"`
	Ahead    []result          `json:"ahead,omitempty"`
	Census   *tally            `json:"census,omitempty"`
	Stats    *statsState       `json:"stats,omitempty"`
	Rows     extent            `json:"rows,omitzero"` // of the CSV, as far as it had been synced

	// Checksum is the last key, and covers the text before it. The first release wrote none.
	Checksum string `json:"xxh3,omitempty"`
}

// An extent identifies the first bytes of a file.
type extent struct {
	Size     int64  `json:"size"`
	Checksum uint32 `json:"checksum"` // CRC-32
}

func (e *extent) grow(text []byte) {
	e.Size, e.Checksum = e.Size+int64(len(text)), crc32.Update(e.Checksum, crc32.IEEETable, text)
}

// ending returns the end of a record's text, given all that comes before the checksum.
func ending(start []byte) []byte {
	return fmt.Appendf(nil, `,"xxh3":"%016x"}`+"\n", xxh3.Hash(start))
}

func matchesChecksum(text []byte) bool {
	end := max(len(text)-len(ending(nil)), 0)
	return bytes.Equal(text[end:], ending(text[:end]))
}

// A setting is one flag of a plan, as text.
type setting struct {
	flag, value string

	// These are for a flag that came after the first release.
	implied string // the value in a record that lacks the key
	format  int    // the version that any other value needs
}

// newRecord uses the lowest version that can hold the settings.
func newRecord(settings []setting) record {
	r := record{Format: 1, Settings: map[string]string{}}
	for _, s := range settings {
		if s.value != s.implied {
			r.Settings[s.flag], r.Format = s.value, max(r.Format, s.format)
		}
	}
	return r
}

// differences lists the settings that are not the record's.
func (r record) differences(settings []setting) (list []string) {
	for _, s := range settings {
		if was := cmp.Or(r.Settings[s.flag], s.implied); was != s.value {
			list = append(list, fmt.Sprintf("--%s was %.80s, not %.80s", s.flag, was, s.value))
		}
	}
	return list
}

func (f *file) readRecord(o *order, settings []setting) error {
	path := sweepdir.Sweep.Record(f.path)
	text, err := vfs.ReadFile(f.fsys, path, math.MaxInt32)
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", path, vfs.Cause(err))
	}
	var stored record
	err = json.Unmarshal(text, &stored)
	if stored.Format > newestFormat {
		return f.claim.Refuse("was begun by a newer lifebatch")
	}
	damaged := func() error { return f.claim.Refuse("cannot be continued, because %s is damaged", path) }
	if err != nil || stored.Format < 1 || stored.Checksum != "" && !matchesChecksum(text) {
		return damaged()
	}
	if differences := stored.differences(settings); differences != nil {
		return f.claim.Refuse("belongs to another sweep, whose %s", strings.Join(differences, ", and "))
	}
	for i, r := range stored.Ahead {
		if r.Index >= o.total || i > 0 && r.Index <= stored.Ahead[i-1].Index {
			return damaged()
		}
	}
	if !stored.Census.fits(o) {
		return damaged()
	}
	f.record = stored
	return nil
}

func (f *file) writeRecord() error {
	f.record.Checksum = ""
	text, err := json.Marshal(f.record)
	if err != nil {
		return err
	}
	text = bytes.TrimSuffix(text, []byte("}"))
	return atomicfile.Write(f.fsys, sweepdir.Sweep.Record(f.path), func(w io.Writer) error {
		_, err := w.Write(append(text, ending(text)...))
		return err
	})
}
