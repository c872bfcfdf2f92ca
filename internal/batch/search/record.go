package search

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/store/atomicfile"
	"github.com/lifebatch/lifebatch/internal/store/sweepdir"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
)

const newestFormat = 1

// A record is what a search stores. Readers ignore keys that they do not know, so
// a key that an older release must not ignore needs a higher Format.
type record struct {
	Format   int             `json:"format"`
	Checksum string          `json:"xxh3"` // of the bytes of Search
	Search   json.RawMessage `json:"search"`
}

// A state is a tally, and which soups it is of. Their number is left out, so that it may be raised.
type state struct {
	Root     string `json:"root"`
	Symmetry string `json:"symmetry"`
	Rule     string `json:"rule"`
	tally
}

func (s *store) state() state {
	return state{s.plan.Root, s.plan.Symmetry.String(), s.plan.Rule.String(), s.total}
}

func checksum(text []byte) string { return fmt.Sprintf("%016x", xxh3.Hash(text)) }

func (s *store) writeRecord() error {
	text, err := json.Marshal(s.state())
	if err != nil {
		return err
	}
	return atomicfile.Write(s.fsys, sweepdir.Search.Record(s.path), func(w io.Writer) error {
		return json.NewEncoder(w).Encode(record{newestFormat, checksum(text), text})
	})
}

func (s *store) readRecord() error {
	path := sweepdir.Search.Record(s.path)
	text, err := vfs.ReadFile(s.fsys, path, math.MaxInt32)
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", path, vfs.Cause(err))
	}
	// The rest of the CSV is written afresh, so only its header need show that it is the search's.
	start, err := vfs.ReadFile(s.fsys, s.path, int64(len(header)))
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", s.path, vfs.Cause(err))
	}
	var r record
	var stored state
	if err = json.Unmarshal(text, &r); r.Format > newestFormat {
		return s.claim.Refuse("was begun by a newer lifebatch")
	}
	if err != nil || r.Format < 1 || r.Checksum != checksum(r.Search) || json.Unmarshal(r.Search, &stored) != nil || !stored.isSound() {
		return s.claim.Refuse("cannot be continued, because %s is damaged", path)
	}
	switch differences := stored.differences(s.state()); {
	case string(start) != header:
		return s.claim.Refuse("is not what the search wrote there")
	case differences != nil:
		return s.claim.Refuse("belongs to another search, whose %s", strings.Join(differences, ", and "))
	case stored.Done.end() > s.plan.Soups:
		return exit.Inputf("%s has already gone beyond %d soups; give --soups %d or more, or choose another file", s.path, s.plan.Soups, stored.Done.end())
	}
	s.total = stored.tally
	return nil
}

func (s state) differences(wanted state) (list []string) {
	for _, setting := range [][3]string{{"root", s.Root, wanted.Root}, {"symmetry", s.Symmetry, wanted.Symmetry}, {"rule", s.Rule, wanted.Rule}} {
		if setting[1] != setting[2] {
			list = append(list, fmt.Sprintf("--%s was %.80q, not %.80q", setting[0], setting[1], setting[2]))
		}
	}
	return list
}

var plainCode = regexp.MustCompile(`^\w+$`)

// isSound reports whether a search could have written the tally.
func (t *tally) isSound() bool {
	last := int64(-1)
	for _, s := range t.Done {
		if s[0] <= last || s[1] <= s[0] {
			return false
		}
		last = s[1]
	}
	var total int64
	for code, f := range t.Objects {
		if f == nil || f.Count < 1 || f.Count > math.MaxInt64-total || f.First < 0 || f.First >= last || !plainCode.MatchString(code) {
			return false
		}
		total += f.Count
	}
	return len(t.Longest) <= mostLongest && slices.IsSortedFunc(t.Longest, longestFirst)
}
