package hashlife

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/dustin/go-humanize"

	"github.com/lifebatch/lifebatch/internal/grid/plane"
)

// The bytes that an item takes, with its slots and a node's population.
const (
	nodeBytes = int64(unsafe.Sizeof(node{})) + 4*slotsPerItem + 4
	leafBytes = int64(unsafe.Sizeof(leaf{})) + 4*slotsPerItem
)

// A size counts items in both tables.
type size struct{ nodes, leaves int }

func (s size) bytes() int64 { return int64(s.nodes)*nodeBytes + int64(s.leaves)*leafBytes }

func (s size) plus(each int) size { return size{s.nodes + each, s.leaves + each} }

func (s *store) used() size { return size{int(s.nodes.used.Load()), int(s.leaves.used.Load())} }

func (s *store) capacity() size { return size{len(s.nodes.Items), len(s.leaves.Items)} }

// isWithin reports whether so many items, and the reserve, take at most some eighths of the limit.
func (s *store) isWithin(items size, eighths int64) bool {
	items = items.plus(s.reserve)
	return items.bytes() <= s.limit/8*eighths && max(items.nodes, items.leaves) <= mostItems/8*int(eighths)
}

// makeRoom lets the tables grow, or at the limit collects their garbage. No worker
// may be running.
func (s *store) makeRoom() error {
	if err := s.grow(); err != errFull {
		return err
	}
	before := s.used()
	if err := s.collect(true); err != nil {
		return err
	}
	return s.fillLimit(before)
}

// errFull says that only a collection can make room.
var errFull = errors.New("the tables are at their limit")

// grow makes room without moving any item, or returns errFull.
func (s *store) grow() error {
	s.takeBackAllotments()
	used, capacity := s.used(), s.capacity()
	wanted := size{grown(used.nodes+s.reserve, capacity.nodes), grown(used.leaves+s.reserve, capacity.leaves)}
	switch {
	case wanted.bytes() <= s.limit && max(wanted.nodes, wanted.leaves) <= mostItems:
		s.reused = nil
		return s.resize(wanted)
	case s.isWithin(used, 7):
		return s.fillLimit(used)
	}
	return errFull
}

func (s *store) takeBackAllotments() {
	for _, w := range s.workers {
		s.nodes.takeBack(&w.freeNodes)
		s.leaves.takeBack(&w.freeLeaves)
	}
}

// grown returns a capacity that is well above what is needed. Each change fills
// the index again, so small tables take large strides.
func grown(needed, capacity int) int {
	for capacity = max(capacity, 16); needed > capacity-capacity/16 && capacity <= mostItems/2; {
		if capacity *= 2; capacity <= 1<<19 {
			capacity *= 2
		}
	}
	return max(capacity, needed+needed/16)
}

// fillLimit divides the free memory between the tables, in the proportion of some demand.
func (s *store) fillLimit(demand size) error {
	least := s.used().plus(s.reserve)
	demand = demand.plus(s.reserve)
	share := float64(s.limit-least.plus(bucketSize).bytes()) / float64(demand.bytes())
	to := size{
		int(min(float64(least.nodes)+share*float64(demand.nodes), mostItems)),
		int(min(float64(least.leaves)+share*float64(demand.leaves), mostItems)),
	}
	s.reused = s.reused.resized(to.nodes + bucketSize)
	return s.resize(to)
}

func (s *store) resize(to size) error {
	var err error
	if to.nodes != len(s.nodes.Items) || s.nodes.isStale {
		s.populations.Release()
		err = s.nodes.resize(to.nodes)
	}
	if to.leaves != len(s.leaves.Items) || s.leaves.isStale {
		err = cmp.Or(err, s.leaves.resize(to.leaves))
	}
	if err != nil {
		return fmt.Errorf("%w: the system refused %s: %w", plane.ErrMemory, humanize.IBytes(uint64(to.bytes())), err)
	}
	return cmp.Or(reindex(s, &s.nodes, func(n *node) uint32 { return n.key().hash() }), reindex(s, &s.leaves, hashOfLeaf))
}

// reindex fills a stale index. If the context ends, it stays stale.
func reindex[T node | leaf](s *store, t *table[T], hashOf func(*T) uint32) error {
	if !t.isStale {
		return nil
	}
	s.inParts(s.ctx, int(t.used.Load()), func(first, end int, isShared bool) { t.refill(first, end, hashOf, isShared) })
	err := s.ctx.Err()
	t.isStale = err != nil
	return err
}

// inParts shares some items among the CPUs of the workers, which must not be running,
// until the context ends.
func (s *store) inParts(ctx context.Context, items int, do func(first, end int, isShared bool)) {
	const part = 1 << 16
	goroutines := min(s.tuner.most, items/part+1)
	var taken atomic.Int64
	work := func() {
		for end := int(taken.Add(part)); end-part < items && ctx.Err() == nil; end = int(taken.Add(part)) {
			do(end-part, min(end, items), goroutines > 1)
		}
	}
	var others sync.WaitGroup
	for range goroutines - 1 {
		others.Go(work)
	}
	work()
	others.Wait()
}
