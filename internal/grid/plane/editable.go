package plane

import (
	"math"
	"sync"
)

// An Editable is a plane that changes in place. It is the layer under tile.Plane, and
// has no exported field since they share a definition. Any number of goroutines may
// use it at once. Like Go's own containers, it has no limit on its memory.
type Editable struct {
	mu       sync.Mutex
	current  Plane
	edits    *Builder // or nil, if nothing has been set since the last Store
	isBehind bool     // whether current lacks some of the edits
}

// Load returns the plane as it is now.
func (e *Editable) Load() Plane {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.isBehind {
		edited, err := e.edits.Plane()
		if err != nil {
			panic(err) // there are 2^31 distinct nodes
		}
		e.current.root, e.isBehind = edited.root, false
	}
	return e.current
}

// Store replaces the cells, the rule and the generation.
func (e *Editable) Store(p Plane) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.isBehind || p.root != e.current.root {
		e.edits, e.isBehind = nil, false
	}
	e.current = p
}

// Set makes a cell alive or dead. Its only error is [ErrRange], which changes nothing.
func (e *Editable) Set(x, y int64, alive bool) error {
	if alive && !(Point{x, y}).InRange() {
		return ErrRange
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.edits == nil {
		e.edits = e.current.Edit(math.MaxInt64)
	}
	e.edits.Set(x, y, alive)
	e.isBehind = true
	return nil
}
