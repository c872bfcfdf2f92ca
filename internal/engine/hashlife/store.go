package hashlife

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/lifebatch/lifebatch/internal/base/memory"
)

// A store is what the workers share.
type store struct {
	nodes  table[node]
	leaves table[leaf]
	// populations has that of some nodes, and 0 for the rest.
	populations memory.Array[uint32]
	reused      bitmap // near the limit: the old problems that have come up since the last collection
	roots       []id   // what the engine holds; a collection renumbers them
	aligned     state  // an earlier generation that a recorder goes on from, or zero

	limit       int64 // on the tables' bytes
	batchSize   int   // the most problems that are solved together
	reserve     int   // the items of each table that the workers may add before all have checked in
	collections int64
	team

	// These describe the step in hand.
	ctx      context.Context
	failure  error // why there is no room
	deadline time.Time
	paused   time.Duration // for making room

	// Each worker holds running for reading, except to let one make room.
	running sync.RWMutex
	_       [memory.CacheLine]byte
	signals atomic.Uint32
	_       [memory.CacheLine]byte
}

// The signals.
const (
	stopping   = 1 << iota // the step is over, whether or not it is done
	needsRoom              // a table is down to its reserve
	makingRoom             // and a worker has taken that on
)

// mostAdded is how many items a worker may add to a table without checking in,
// with those that it has been handed and not used.
func (s *store) mostAdded() int { return 10 * s.batchSize }

func (s *store) askForRoom() { s.signals.Or(needsRoom) }

func (s *store) stop() { s.signals.Or(stopping) }

// checkIn is where a worker waits while the tables grow or are collected. Afterwards
// only the ids in frames are valid, and no pointer into a table is.
func (w *worker) checkIn() bool { return w.signals.Load() == 0 || w.handleSignals() }

func (w *worker) handleSignals() bool {
	for {
		signals := w.signals.Load()
		if signals == 0 || signals&stopping != 0 {
			return signals == 0
		}
		w.running.RUnlock()
		if w.signals.CompareAndSwap(needsRoom, needsRoom|makingRoom) {
			w.running.Lock()
			began := time.Now()
			w.failure = w.makeRoom()
			if w.paused += time.Since(began); w.failure == nil {
				w.signals.And(stopping)
			} else {
				w.stop()
			}
			w.running.Unlock()
		} else {
			runtime.Gosched()
		}
		w.running.RLock()
	}
}
