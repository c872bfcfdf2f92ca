package cycle

import (
	"cmp"
	"slices"
)

// A history remembers the fingerprints of some past generations, in bounded
// memory: when it is full it drops every other entry, and takes new ones half
// as often.
type history struct {
	entries []entry          // in order of generation
	firstAt map[uint64]int64 // the earliest entry with each fingerprint
	spacing int64            // the least generations between entries
}

type entry struct {
	fingerprint uint64
	generation  int64
	sampleHash  uint64
}

func newHistory(capacity int, spacing int64) history {
	return history{entries: make([]entry, 0, capacity), firstAt: make(map[uint64]int64, capacity), spacing: spacing}
}

// add offers the fingerprint of a generation later than all before. It returns the
// new entry, or nil if it is too soon for one.
func (h *history) add(fingerprint uint64, generation int64) *entry {
	if len(h.entries) > 0 && generation-h.entries[len(h.entries)-1].generation < h.spacing {
		return nil
	}
	if len(h.entries) == cap(h.entries) {
		all := h.entries
		h.entries, h.spacing = h.entries[:0], 2*h.spacing
		clear(h.firstAt)
		for i := 0; i < len(all); i += 2 {
			h.keep(all[i])
		}
	}
	h.keep(entry{fingerprint: fingerprint, generation: generation})
	return &h.entries[len(h.entries)-1]
}

func (h *history) keep(e entry) {
	h.entries = append(h.entries, e)
	if _, known := h.firstAt[e.fingerprint]; !known {
		h.firstAt[e.fingerprint] = e.generation
	}
}

// before returns the last entry's generation before the given one, or that one
// if there is none.
func (h *history) before(generation int64) int64 {
	i, _ := slices.BinarySearchFunc(h.entries, generation, func(e entry, g int64) int { return cmp.Compare(e.generation, g) })
	if i == 0 {
		return generation
	}
	return h.entries[i-1].generation
}

// widestGap returns the most generations from one entry to the next, or to now.
func (h *history) widestGap(now int64) (gap int64) {
	for _, e := range slices.Backward(h.entries) {
		gap, now = max(gap, now-e.generation), e.generation
	}
	return gap
}
