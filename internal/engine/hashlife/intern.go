package hashlife

import (
	"slices"
	"sync/atomic"
)

// These methods find the id of a square, and add the square if it is new. Between two
// calls of [worker.checkIn] a worker may add at most mostAdded of each kind.

// intern finds the nodes with these keys.
func (w *worker) intern(keys []key, ids []id) {
	hashes := sized(&w.hashes, len(keys))
	for i, k := range keys {
		hashes[i] = k.hash()
	}
	ids = ids[:len(keys)]
	w.nodes.guess(hashes, ids)

	// The wrong guesses are listed without a branch, for the same reason as in guess.
	nodes, wrong, count := w.nodes.Items, sized(&w.places, len(keys)), 0
	for i, k := range keys {
		found := nodes[ids[i]].key()
		wrong[count] = uint32(i)
		count += oneIf((found.north^k.north)|(found.south^k.south) != 0)
	}
	for _, i := range wrong[:count] {
		ids[i] = w.internOne(keys[i])
	}
}

func (w *worker) internOne(k key) id {
	if k == (key{}) {
		return 0
	}
	t, hash := &w.nodes, k.hash()
	tag := t.tag(hash)
	for slot := home(hash, len(t.slots.Items)); ; slot = t.after(slot) {
		entry := atomic.LoadUint32(&t.slots.Items[slot])
		if entry == 0 {
			free := &w.freeNodes
			if free.next == free.end && !t.allot(free, w.batchSize, w.reserve) {
				w.askForRoom()
			}
			t.Items[free.next] = node{k.quadrants(), unsolved}
			if t.take(slot, tag|free.next, w.isShared) {
				free.next++
				return free.next - 1
			}
			entry = atomic.LoadUint32(&t.slots.Items[slot])
		}
		if item := entry ^ tag; item>>(t.itemBits&31) == 0 && t.Items[item].key() == k {
			return item
		}
	}
}

// internLeaves finds these leaves.
func (w *worker) internLeaves(leaves []leaf, ids []id) {
	hashes := sized(&w.hashes, len(leaves))
	for i := range leaves {
		hashes[i] = hashOfLeaf(&leaves[i])
	}
	w.leaves.guess(hashes, ids)
	for i := range leaves {
		ids[i] = w.internLeaf(&leaves[i], hashes[i])
	}
}

func (w *worker) internLeaf(l *leaf, hash uint32) id {
	if *l == (leaf{}) {
		return 0
	}
	t := &w.leaves
	tag := t.tag(hash)
	for slot := home(hash, len(t.slots.Items)); ; slot = t.after(slot) {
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
		if item := entry ^ tag; item>>(t.itemBits&31) == 0 && t.Items[item] == *l {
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
