package search

import (
	"cmp"
	"slices"
)

// mostLongest is how many of the longest-lived soups are kept.
const mostLongest = 10

// A tally is what some soups have left.
type tally struct {
	Done    spans                   `json:"done"`
	Objects map[string]*objectCount `json:"objects"` // by apgcode
	Longest longestLives            `json:"longest"`
}

// An objectCount counts one kind of object.
type objectCount struct {
	Count int64 `json:"count"`
	First int64 `json:"first"` // the soup with the least number that left one
}

func (t *tally) add(code string, more objectCount) {
	if f := t.Objects[code]; f != nil {
		f.Count, f.First = f.Count+more.Count, min(f.First, more.First)
		return
	}
	if t.Objects == nil {
		t.Objects = map[string]*objectCount{}
	}
	t.Objects[code] = new(more)
}

// merge adds the tally of other soups.
func (t *tally) merge(other *tally) {
	t.Done = append(t.Done, other.Done...)
	t.Done.tidy()
	for code, f := range other.Objects {
		t.add(code, *f)
	}
	for _, l := range other.Longest {
		t.Longest.add(l)
	}
}

// A life is the generation at which a soup settles.
type life struct {
	Soup     int64 `json:"soup"`
	Lifespan int64 `json:"lifespan"`
}

func longestFirst(a, b life) int {
	return cmp.Or(cmp.Compare(b.Lifespan, a.Lifespan), cmp.Compare(a.Soup, b.Soup))
}

// A longestLives has at most mostLongest lives, longest first.
type longestLives []life

func (p longestLives) admits(l life) bool {
	return len(p) < mostLongest || longestFirst(l, p[mostLongest-1]) < 0
}

func (p *longestLives) add(l life) {
	if p.admits(l) {
		place, _ := slices.BinarySearchFunc(*p, l, longestFirst)
		*p = slices.Insert((*p)[:min(len(*p), mostLongest-1)], place, l)
	}
}

// least returns a lifespan below which none is admitted.
func (p longestLives) least() int64 {
	if len(p) < mostLongest {
		return 0
	}
	return p[mostLongest-1].Lifespan
}
