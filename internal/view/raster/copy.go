package raster

import (
	"iter"

	"github.com/dustin/go-humanize"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/base/memory"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/tile"
)

// FreeMemory returns the bytes of memory that are left beside a torus that is being stepped.
func FreeMemory(t *tile.Torus) int64 {
	return max(memory.Limit()-(*cells.Grid)(t).Footprint(), 0)
}

// A Copy holds the live cells of a torus at one generation.
type Copy struct {
	generation int64
	sectors    []sector
	words      []byte
}

// Copy copies the live cells, unless that takes more than room bytes.
func (tr *Tracker) Copy(room int64) (*Copy, error) {
	tr.update()
	var size int64
	for words := range tr.liveWords() {
		size += int64(len(words))
	}
	if size > room {
		return nil, exit.Inputf("a copy of the live cells needs %s of memory, and %s is left", humanize.IBytes(uint64(size)), humanize.IBytes(uint64(room)))
	}
	c := &Copy{tr.generation, tr.sectors, make([]byte, 0, size)}
	for words := range tr.liveWords() {
		c.words = append(c.words, words...)
	}
	return c, nil
}

// Restore takes the torus back to a copy.
func (tr *Tracker) Restore(c *Copy) {
	tr.update()
	for words := range tr.liveWords() {
		clear(words)
	}
	tr.torus.SetGeneration(c.generation) // which also tells the engine of the edit
	tr.set(c.sectors)
	rest := c.words
	for words := range tr.liveWords() {
		rest = rest[copy(words, rest):]
	}
}

// liveWords yields the torus's own bytes, for each row of each sector's box.
func (tr *Tracker) liveWords() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for _, s := range tr.sectors {
			for y := s.box.Min.Y; y < s.box.Max.Y; y++ {
				if !yield(rowOf(tr.torus, y).words(s.box.Min.X, s.box.Max.X)) {
					return
				}
			}
		}
	}
}
