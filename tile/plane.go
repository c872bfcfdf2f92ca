package tile

import (
	"encoding/hex"
	"iter"
	"math/big"

	"github.com/lifebatch/lifebatch/internal/grid/plane"
)

// ErrRange is matched by the error for a live cell of a plane that is, or would
// come to be, more than 2^60 cells from either axis.
var ErrRange = plane.ErrRange

// A Plane is a pattern on the infinite plane, at some generation of some rule. The
// memory that it takes depends on the pattern's distinct parts, not on how far apart they
// lie. Make one with [NewPlane]. As in Golly, x grows to the right and y downwards.
//
// Any number of goroutines may read a plane at once.
type Plane plane.Editable

// NewPlane returns an empty plane at generation 0, under B3/S23.
func NewPlane() *Plane {
	p := new(Plane)
	p.SetRule(Life())
	return p
}

func (p *Plane) cells() *plane.Editable { return (*plane.Editable)(p) }

// Rule returns the rule by which the plane is stepped.
func (p *Plane) Rule() Rule { return Rule{p.cells().Load().Rule} }

// SetRule changes the rule for the generations to come. Package worker refuses to step a
// plane under a rule with B0, which would fill it.
func (p *Plane) SetRule(rule Rule) {
	changed := p.cells().Load()
	changed.Rule = rule.rule
	p.cells().Store(changed)
}

// Generation returns the generation that the cells belong to.
func (p *Plane) Generation() int64 { return p.cells().Load().Generation }

// SetGeneration relabels the cells without stepping them. It panics if the
// generation is negative.
func (p *Plane) SetGeneration(generation int64) {
	if generation < 0 {
		panic("tile: negative generation")
	}
	changed := p.cells().Load()
	changed.Generation = generation
	p.cells().Store(changed)
}

// Alive reports whether the cell at (x, y) is alive.
func (p *Plane) Alive(x, y int64) bool { return p.cells().Load().Alive(x, y) }

// Set makes the cell at (x, y) alive or dead. Its only error is [ErrRange].
func (p *Plane) Set(x, y int64, alive bool) error { return p.cells().Set(x, y, alive) }

// Cells yields the x and y of each live cell in a rectangle, in reading order. The
// arguments are as [Plane.Box] returns them, so Cells(p.Box()) gives all. Changes
// made after the call are not seen.
func (p *Plane) Cells(x, y, width, height int64) iter.Seq2[int64, int64] {
	runs := p.cells().Load().Runs(plane.Rect{X: x, Y: y, Width: width, Height: height})
	return func(yield func(x, y int64) bool) {
		for run := range runs {
			for i := range run.Length {
				if !yield(run.X+i, run.Y) {
					return
				}
			}
		}
	}
}

// Box returns the top left cell and the size of the least rectangle that holds every
// live cell, or zeros if there is none.
func (p *Plane) Box() (x, y, width, height int64) {
	box := p.cells().Load().Box()
	return box.X, box.Y, box.Width, box.Height
}

// Population counts the live cells, which may be more than an int64 can hold.
func (p *Plane) Population() *big.Int { return p.cells().Load().Population().Big() }

// Digest returns 32 hexadecimal digits that depend on the live cells and their places
// alone, in every release. It is not comparable with that of a torus.
func (p *Plane) Digest() string {
	digest := p.cells().Load().Digest()
	return hex.EncodeToString(digest[:])
}
