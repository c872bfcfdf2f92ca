package tiles

import (
	"math/bits"
	"slices"

	"github.com/lifebatch/lifebatch/internal/engine/blockstep"
	"github.com/lifebatch/lifebatch/internal/kernel"
)

const (
	side = kernel.BlockSide
	ring = blockstep.Ring
	// margin is the bits of a block's row before its first cell.
	margin = kernel.BlockMargin
)

// A tile is a rectangle of blocks that one worker steps for a whole pass. Other
// tiles read its present content meanwhile, so the next is made beside it.
type tile struct {
	key       key
	near      [9]*tile // in reading order, with itself in the middle; nil where there is none
	now, next content

	listed     uint64 // the last pass for which it was due
	population int64  // if it is counted
	isCounted  bool
}

const middle = 4

// A content is the live blocks of a tile, and what is known of their activity.
type content struct {
	rows        packed[row]
	reach       uint16 // a bit for each of the near tiles that has some awake block in its halo
	densePasses int    // passes that should be dense before it is worth asking what is awake
	size               // of the rows
}

// A row is the blocks at one height of a tile.
type row struct {
	packed[kernel.Block]                // those with live cells
	awake                uint64         // includes every block near a change in the last step
	spare                []kernel.Block // its blocks of a pass ago, to be used again
}

// A packed array has 64 places, and takes memory only for those that are present.
type packed[T any] struct {
	present uint64
	items   []T // in the order of their places
}

func (p *packed[T]) has(place int) bool { return p.present>>(place&63)&1 != 0 }

func (p *packed[T]) rank(place int) int { return bits.OnesCount64(p.present & (1<<(place&63) - 1)) }

// at returns an item that is present.
func (p *packed[T]) at(place int) *T { return &p.items[p.rank(place)] }

// push adds an item beyond all the others.
func (p *packed[T]) push(place int, item *T) {
	p.present, p.items = p.present|1<<place, append(p.items, *item)
}

// make returns an item, which is zero if it was absent.
func (p *packed[T]) make(place int) *T {
	if !p.has(place) {
		var zero T
		p.present, p.items = p.present|1<<place, slices.Insert(p.items, p.rank(place), zero)
	}
	return p.at(place)
}

// all yields each place that is present, with its item.
func (p *packed[T]) all(yield func(int, *T) bool) {
	for i, rest := 0, p.present; rest != 0 && yield(blockstep.Lowest(rest), &p.items[i]); i, rest = i+1, rest&(rest-1) {
	}
}

// count brings the population up to date.
func (t *tile) count() {
	population := 0
	for _, r := range t.now.rows.all {
		for _, block := range r.all {
			for _, cells := range block {
				population += bits.OnesCount64(cells)
			}
		}
	}
	t.population, t.isCounted = int64(population), true
}
