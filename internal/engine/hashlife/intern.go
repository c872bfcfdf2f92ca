package hashlife

import (
	"slices"
	"sync/atomic"

	"github.com/lifebatch/lifebatch/internal/base/memory"
)

// These methods find the id of a square, and add the square if it is new. Between two
// calls of [worker.checkIn] a worker may add at most mostAdded of each kind.

// intern finds the nodes with these keys.
func (w *worker) intern(keys []key, ids []id) {
	for len(keys) > 0 {
		count := min(len(keys), probeSize)
		w.correct(keys, ids, guessNodes(&w.nodes, keys[:count], ids[:count], &w.probe))
		keys, ids = keys[count:], ids[count:]
	}
}

// correct replaces the wrong guesses. Most are of new nodes whose bucket has room,
// and adding those takes one branch where a search would take one for each slot.
func (w *worker) correct(keys []key, ids []id, wrong int) {
	t, p, free := &w.nodes, &w.probe, &w.freeNodes
	if w.isShared {
		for j, i := range p.wrong[:wrong] {
			p.wanted[j] = p.homes[i]
		}
		memory.PrefetchToWrite(t.slots.Items, p.wanted[:wrong])
	}
	for _, i := range p.wrong[:wrong] {
		home, tag := p.homes[i], p.tags[i]
		bucket := t.slots.Items[home:][:bucketSize]
		a, b, c := atomic.LoadUint32(&bucket[0]), atomic.LoadUint32(&bucket[1]), atomic.LoadUint32(&bucket[2])
		if isNew := min(a^tag, b^tag, c^tag) >= t.places && atomic.LoadUint32(&bucket[3]) == 0; isNew && free.next != free.end && keys[i] != (key{}) {
			t.Items[free.next].set(keys[i])
			if t.take(home+uint32(oneIf(a != 0)+oneIf(b != 0)+oneIf(c != 0)), tag|free.next, w.isShared) {
				ids[i] = free.next
				free.next++
				continue
			}
		}
		ids[i] = w.search(keys[i], home, tag)
	}
}

func (w *worker) internOne(k key) id {
	home, tag := w.nodes.locate(k.hash())
	return w.search(k, home, tag)
}

func (w *worker) search(k key, slot, tag uint32) id {
	if k == (key{}) {
		return 0
	}
	for t := &w.nodes; ; slot = t.after(slot) {
		entry := atomic.LoadUint32(&t.slots.Items[slot])
		if entry == 0 {
			free := &w.freeNodes
			if free.next == free.end && !t.allot(free, w.batchSize, w.reserve) {
				w.askForRoom()
			}
			t.Items[free.next].set(k)
			if t.take(slot, tag|free.next, w.isShared) {
				free.next++
				return free.next - 1
			}
			entry = atomic.LoadUint32(&t.slots.Items[slot])
		}
		if item := entry ^ tag; item < t.places && t.Items[item].key() == k {
			return item
		}
	}
}

// internLeaves finds these leaves.
func (w *worker) internLeaves(leaves []leaf, ids []id) {
	p, ids := &w.probe, ids[:len(leaves)]
	for len(leaves) > 0 {
		count := min(len(leaves), probeSize)
		for i := range count {
			p.homes[i], p.tags[i] = w.leaves.locate(hashOfLeaf(&leaves[i]))
		}
		w.leaves.guess(p, ids[:count])
		memory.Prefetch(w.leaves.Items, ids[:count])
		for i := range count {
			ids[i] = w.searchLeaves(&leaves[i], p.homes[i], p.tags[i])
		}
		leaves, ids = leaves[count:], ids[count:]
	}
}

func (w *worker) searchLeaves(l *leaf, slot, tag uint32) id {
	if *l == w.leaves.Items[0] {
		return 0
	}
	for t := &w.leaves; ; slot = t.after(slot) {
		entry := atomic.LoadUint32(&t.slots.Items[slot])
		if entry == 0 {
			free := &w.freeLeaves
			if free.next == free.end && !t.allot(free, w.batchSize, w.reserve) {
				w.askForRoom()
			}
			t.Items[free.next] = *l
			if t.take(slot, tag|free.next, w.isShared) {
				free.next++
				return leafBit | (free.next - 1)
			}
			entry = atomic.LoadUint32(&t.slots.Items[slot])
		}
		if item := entry ^ tag; item < t.places && t.Items[item] == *l {
			return leafBit | item
		}
	}
}

func (s *store) leaf(square id) *leaf { return &s.leaves.Items[square&^leafBit] }

func (s *store) leavesOf(q [4]id) [4]*leaf {
	return [4]*leaf{s.leaf(q[nw]), s.leaf(q[ne]), s.leaf(q[sw]), s.leaf(q[se])}
}

// sized gives a buffer a length, with unknown contents.
func sized[T key | leaf | uint32](buffer *[]T, length int) []T {
	if length > cap(*buffer) {
		*buffer = slices.Grow((*buffer)[:0], length)
	}
	*buffer = (*buffer)[:length]
	return *buffer
}

// oneIf compiles to no branch.
func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
