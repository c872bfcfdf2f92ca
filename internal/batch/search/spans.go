package search

import (
	"cmp"
	"slices"
)

// A span has the soups from its first number up to, but without, its second.
type span [2]int64

// spans are a set of soups. Once tidy they are in order, and do not touch.
type spans []span

func (s *spans) tidy() {
	slices.SortFunc(*s, func(a, b span) int { return cmp.Compare(a[0], b[0]) })
	kept := (*s)[:0]
	for _, next := range *s {
		if last := len(kept) - 1; last >= 0 && next[0] <= kept[last][1] {
			kept[last][1] = max(kept[last][1], next[1])
		} else {
			kept = append(kept, next)
		}
	}
	*s = kept
}

func (s spans) count() (soups int64) {
	for _, one := range s {
		soups += one[1] - one[0]
	}
	return soups
}

// end returns the number after the last soup.
func (s spans) end() int64 {
	if len(s) == 0 {
		return 0
	}
	return s[len(s)-1][1]
}

// missing returns the other soups before an end.
func (s spans) missing(end int64) (gaps spans) {
	var from int64
	for _, next := range append(slices.Clip(s), span{end, end}) {
		if from < next[0] {
			gaps = append(gaps, span{from, next[0]})
		}
		from = next[1]
	}
	return gaps
}

// take removes up to so many of the first soups, from one span. There must be one.
func (s *spans) take(most int64) span {
	first := &(*s)[0]
	taken := span{first[0], first[0] + min(most, first[1]-first[0])}
	if first[0] = taken[1]; first[0] == first[1] {
		*s = (*s)[1:]
	}
	return taken
}

// deal removes for each rank as many soups as it wants, but no more than an even share.
func (s *spans) deal(wants []uint64) []spans {
	hands, even := make([]spans, len(wants)), (s.count()-1)/int64(len(wants))+1
	for rank, want := range wants {
		for left := min(int64(want), even); left > 0 && len(*s) > 0; {
			taken := s.take(left)
			hands[rank], left = append(hands[rank], taken), left-(taken[1]-taken[0])
		}
	}
	return hands
}
