package plane

// An index finds items that are numbered from 1 and kept elsewhere. A Go map would
// hold every key a second time.
type index struct {
	slots []slot // a power of two of them, probed in order
	items uint32
}

type slot struct{ hash, item uint32 }

// findOrAdd returns the item that has this hash and matches. If
// there is none, it takes the next number.
func (x *index) findOrAdd(hash uint32, matches func(item uint32) bool) uint32 {
	if int(x.items) >= len(x.slots)/4*3 {
		old := x.slots
		x.slots = make([]slot, max(64, 2*len(old)))
		for _, s := range old {
			if s.item != 0 {
				*x.probe(s.hash, func(uint32) bool { return false }) = s
			}
		}
	}
	s := x.probe(hash, matches)
	if s.item == 0 {
		x.items++
		*s = slot{hash, x.items}
	}
	return s.item
}

// home returns the first slot to try.
func (x *index) home(hash uint32) uint32 { return uint32(uint64(hash) * uint64(len(x.slots)) >> 32) }

func (x *index) probe(hash uint32, matches func(item uint32) bool) *slot {
	for i := int(x.home(hash)); ; i++ {
		if s := &x.slots[i&(len(x.slots)-1)]; s.item == 0 || s.hash == hash && matches(s.item) {
			return s
		}
	}
}
