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
//	 31                itemBits             0
//	+------------------+--------------------+
//	| low bits of hash | place of the item  |   or 0, if the slot is free
//	+------------------+--------------------+
type index struct {
	slots    memory.Array[uint32]
	itemBits uint8
	isStale  bool // whether the slots have yet to be filled
}

// resize changes how many items there is room for, and leaves the index stale.
func (t *table[T]) resize(capacity int) error {
	capacity = (capacity + bucketSize - 1) &^ (bucketSize - 1)
	t.isStale, t.itemBits = true, uint8(bits.Len(uint(capacity-1)))
	t.slots.Release()
	if err := t.Resize(capacity); err != nil {
		return err
	}
	return t.slots.Resize(slotsPerItem * capacity)
}

func (t *table[T]) release() {
	t.Release()
	t.slots.Release()
}

// home returns the first slot to try for a hash, of so many.
func home(hash uint32, slots int) int {
	return int(uint64(hash)*uint64(slots)>>32) &^ (bucketSize - 1)
}

func (x *index) tag(hash uint32) uint32 { return hash << (x.itemBits & 31) }

func (x *index) after(slot int) int {
	if slot++; slot == len(x.slots.Items) {
		return 0
	}
	return slot
}

// take fills a free slot, unless another worker is first.
func (x *index) take(slot int, entry uint32, isShared bool) bool {
	if isShared {
		return atomic.CompareAndSwapUint32(&x.slots.Items[slot], 0, entry)
	}
	x.slots.Items[slot] = entry
	return true
}

// guess gives each hash the item in its bucket that has its tag, or 0. It has no
// branch that depends on a slot, so the CPU waits for many of them at once.
func (x *index) guess(hashes []uint32, items []id) {
	slots, shift := x.slots.Items, x.itemBits&31
	items = items[:len(hashes)]
	for i, hash := range hashes {
		bucket, tag := (*[bucketSize]uint32)(slots[home(hash, len(slots)):]), hash<<shift
		// Taking the tag off leaves the place alone, or else a greater number.
		item := min(atomic.LoadUint32(&bucket[0])^tag, atomic.LoadUint32(&bucket[1])^tag,
			atomic.LoadUint32(&bucket[2])^tag, atomic.LoadUint32(&bucket[3])^tag)
		if item>>shift != 0 {
			item = 0
		}
		items[i] = item
	}
}

// refill indexes the items [first, end).
func (t *table[T]) refill(first, end int, hashOf func(*T) uint32, isShared bool) {
	var hashes, fetched [256]uint32
	var empty T
	for ; first < end; first += len(hashes) {
		items := t.Items[first:min(first+len(hashes), end)]
		for i := range items {
			hashes[i] = hashOf(&items[i])
		}
		t.guess(hashes[:len(items)], fetched[:])
		for i, hash := range hashes[:len(items)] {
			if hash == hashOf(&empty) && items[i] == empty {
				continue
			}
			slot, entry := home(hash, len(t.slots.Items)), t.tag(hash)|uint32(first+i)
			for atomic.LoadUint32(&t.slots.Items[slot]) != 0 || !t.take(slot, entry, isShared) {
				slot = t.after(slot)
			}
		}
	}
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
