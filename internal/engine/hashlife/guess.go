package hashlife

import (
	"sync/atomic"

	"github.com/lifebatch/lifebatch/internal/base/memory"
)

// Nine look-ups in ten find a node whose slot is in its home bucket. Those are done
// many at a time, in three loops that have no branch on what they read: each loop
// starts to fetch what the next one needs. The rest are searched for one by one.

// probeSize keeps what is being fetched within the first-level cache.
const probeSize = 256

// A probe has the state of some look-ups.
type probe struct {
	homes, tags [probeSize]uint32
	wrong       [probeSize]uint32 // which of them were guessed wrongly
	wanted      [probeSize]uint32 // the homes of those
}

// guess finds the item in each home bucket that has the right tag, or 0.
func (x *index) guess(p *probe, items []id) {
	slots, places := x.slots.Items, x.places
	memory.Prefetch(slots, p.homes[:len(items)])
	for i, tag := range p.tags[:len(items)] {
		home := int(p.homes[i])
		bucket := slots[home : home+bucketSize : home+bucketSize]
		// Taking the tag off leaves the place alone, or else a greater number.
		item := min(atomic.LoadUint32(&bucket[0])^tag, atomic.LoadUint32(&bucket[1])^tag,
			atomic.LoadUint32(&bucket[2])^tag, atomic.LoadUint32(&bucket[3])^tag)
		if item >= places {
			item = 0
		}
		items[i] = item
	}
}

// guessNodesInGo guesses the id of each key, fills the probe, and returns how many
// guesses are wrong.
func guessNodesInGo(t *table[node], keys []key, ids []id, p *probe) (wrong int) {
	for i, k := range keys {
		p.homes[i], p.tags[i] = t.locate(k.hash())
	}
	t.guess(p, ids)
	nodes := t.Items
	memory.Prefetch(nodes, ids)
	for i, k := range keys {
		found := nodes[ids[i]].key()
		p.wrong[wrong] = uint32(i)
		wrong += oneIf((found.north^k.north)|(found.south^k.south) != 0)
	}
	return wrong
}
