package hashlife

import (
	"math/bits"
	"sync/atomic"

	"github.com/lifebatch/lifebatch/internal/base/memory"
)

const (
	slotsPerItem = 2
	bucketSize   = 4 // slots that a look-up tries at once
	mostItems    = 1<<30 - bucketSize
)

// A table holds distinct items in the order of their making, which keeps those that
// are used together close. Item 0 is the empty one, and so is any that was handed
// to a worker and not used.
type table[T node | leaf] struct {
	memory.Array[T]
	index
	_    [memory.CacheLine]byte
	used atomic.Int32 // the items that have been handed out
	_    [memory.CacheLine]byte
}

// An index finds an item by its hash. The hash's high bits choose a bucket, from
// which slots are tried in order, and its low bits are kept in the slot as a tag.
// So a search seldom reads an item other than the one that it wants.
//
//	 31                                     0
//	+------------------+--------------------+
//	| low bits of hash | place of the item  |   or 0, if the slot is free
//	+------------------+--------------------+
type index struct {
	slots   memory.Array[uint32]
	places  uint32 // the power of two that multiplies a hash to make its tag
	isStale bool   // whether the slots have yet to be filled
}

// resize changes how many items there is room for, and leaves the index stale.
func (t *table[T]) resize(capacity int) error {
	capacity = (capacity + bucketSize - 1) &^ (bucketSize - 1)
	t.isStale, t.places = true, 1<<bits.Len(uint(capacity-1))
	clear(t.slots.Items)
	if err := t.Resize(capacity); err != nil {
		return err
	}
	return t.slots.Resize(slotsPerItem * capacity)
}

// shrink gives back the index, and the room that is not in use.
func (t *table[T]) shrink() {
	t.slots.Release()
	t.isStale = true
	_ = t.Resize(int(t.used.Load())) // if the system refuses, the table only stays larger
}

func (t *table[T]) release() {
	t.Release()
	t.slots.Release()
}

// locate returns the first slot to try for a hash, and its tag.
func (x *index) locate(hash uint32) (home, tag uint32) {
	return uint32(uint64(hash)*uint64(len(x.slots.Items))>>32) &^ (bucketSize - 1), hash * x.places
}

func (x *index) after(slot uint32) uint32 {
	if slot++; int(slot) == len(x.slots.Items) {
		return 0
	}
	return slot
}

// take fills a free slot, unless another worker is first.
func (x *index) take(slot, entry uint32, isShared bool) bool {
	if isShared {
		return atomic.CompareAndSwapUint32(&x.slots.Items[slot], 0, entry)
	}
	x.slots.Items[slot] = entry
	return true
}

// refill indexes the items [first, end).
func (t *table[T]) refill(first, end int, hashOf func(*T) uint32, isShared bool) {
	var p probe
	var empty T
	_, tagOfEmpty := t.locate(hashOf(&empty))
	for ; first < end; first += probeSize {
		items := t.Items[first:min(first+probeSize, end)]
		for i := range items {
			p.homes[i], p.tags[i] = t.locate(hashOf(&items[i]))
		}
		memory.Prefetch(t.slots.Items, p.homes[:len(items)])
		for i, tag := range p.tags[:len(items)] {
			if tag == tagOfEmpty && items[i] == empty {
				continue
			}
			slot := t.firstFree(p.homes[i])
			for atomic.LoadUint32(&t.slots.Items[slot]) != 0 || !t.take(slot, tag|uint32(first+i), isShared) {
				slot = t.after(slot)
			}
		}
	}
}

// firstFree skips the slots of a bucket that are taken, but for its last, without a branch.
func (x *index) firstFree(home uint32) uint32 {
	bucket := (*[bucketSize]uint32)(x.slots.Items[home:])
	isTaken := func(i int) int { return oneIf(atomic.LoadUint32(&bucket[i]) != 0) }
	return home + uint32(isTaken(0)+isTaken(1)+isTaken(2))
}

// An allotment is the items [next, end), which one worker may fill.
type allotment struct{ next, end id }

// allot hands out more items, and reports whether at least reserve are left.
func (t *table[T]) allot(a *allotment, count, reserve int) (hasRoom bool) {
	end := int(t.used.Add(int32(count)))
	*a = allotment{id(end - count), id(end)}
	return end+reserve <= len(t.Items)
}

// takeBack ends an allotment.
func (t *table[T]) takeBack(a *allotment) {
	clear(t.Items[a.next:a.end])
	*a = allotment{}
}
