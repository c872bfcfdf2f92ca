package cycle

import "testing"

func TestHistoryStaysBoundedAndEven(t *testing.T) {
	const capacity, last = 16, 100000
	h := newHistory(capacity, 4)
	for generation := range int64(last + 1) {
		h.add(uint64(generation), generation)
	}
	if len(h.entries) > capacity || len(h.firstAt) != len(h.entries) {
		t.Errorf("%d entries and %d fingerprints, want at most %d of each", len(h.entries), len(h.firstAt), capacity)
	}
	if _, kept := h.firstAt[0]; !kept {
		t.Error("the first generation was dropped")
	}
	if gap := h.widestGap(last); gap > 2*last/(capacity-1) {
		t.Errorf("a gap of %d generations", gap)
	}
}
