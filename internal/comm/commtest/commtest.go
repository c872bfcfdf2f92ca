// Package commtest runs several ranks inside one process, so that band logic
// is tested without MPI.
package commtest

import (
	"encoding/binary"
	"slices"
	"sync"

	"github.com/lifebatch/lifebatch/internal/comm"
)

// Run calls rank concurrently for each of that many ranks, and waits for all.
func Run(size int, rank func(comm.Comm)) {
	links := make([][]chan []byte, size)
	for from := range links {
		for range size {
			// Two ranks are each other's neighbour on both sides.
			links[from] = append(links[from], make(chan []byte, 2))
		}
	}
	var ranks sync.WaitGroup
	for i := range size {
		ranks.Go(func() { rank(&member{rank: i, links: links}) })
	}
	ranks.Wait()
}

type member struct {
	rank   int
	links  [][]chan []byte // by sender, then receiver
	posted comm.Halos
}

func (m *member) Rank() int { return m.rank }
func (m *member) Size() int { return len(m.links) }

func (m *member) Post(h comm.Halos) { m.posted = h }

func (m *member) Poll() {}

// Wait moves the rows as late as MPI may, which exposes a caller that touches
// the buffers too early.
func (m *member) Wait() {
	above, below := m.posted.Above, m.posted.Below
	m.links[m.rank][above] <- slices.Clone(m.posted.ToAbove)
	m.links[m.rank][below] <- slices.Clone(m.posted.ToBelow)
	copy(m.posted.FromBelow, <-m.links[below][m.rank])
	copy(m.posted.FromAbove, <-m.links[above][m.rank])
}

func (m *member) Sum(values []uint64) {
	var mine []byte
	for _, value := range values {
		mine = binary.LittleEndian.AppendUint64(mine, value)
	}
	clear(values)
	for _, theirs := range m.Gather(mine) {
		for i := range values {
			values[i] += binary.LittleEndian.Uint64(theirs[8*i:])
		}
	}
}

func (m *member) Gather(message []byte) [][]byte {
	for _, link := range m.links[m.rank] {
		link <- slices.Clone(message)
	}
	all := make([][]byte, m.Size())
	for from := range all {
		all[from] = <-m.links[from][m.rank]
	}
	return all
}
