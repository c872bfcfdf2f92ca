package raster

import (
	"image"
	"slices"

	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/edge"
	"github.com/lifebatch/lifebatch/tile"
)

// A Tracker follows the live cells of a torus from frame to frame, at a cost
// that depends on them and not on the torus.
//
// It cuts the torus into sectors, and keeps the box round the live cells of each.
// Without B0 or noise, life spreads by at most a cell a generation, so only
// the sectors within that reach of a box are read again. The torus may be
// stepped between calls, but not edited.
type Tracker struct {
	torus    *tile.Torus
	size     image.Point // of a sector, in cells; its width is whole words
	count    image.Point // of sectors, across and down
	sectors  []sector    // those with life, as of generation
	occupied []bool      // for each row of sectors, whether it has life

	generation int64 // -1 before the first look
}

type sector struct {
	box        image.Rectangle
	population int64
}

// Track starts to follow a torus. Nothing is read until it is needed.
func Track(t *tile.Torus) *Tracker {
	// A sector keeps its area on a flat or a thin torus, and so its share of memory.
	const area, usualWords = 1 << 16, 16
	words := min(max(usualWords, area/64/t.Height()), (t.Width()+63)/64)
	size := image.Pt(64*words, area/64/words)
	count := Blocks(Whole(t).Size(), size)
	return &Tracker{torus: t, size: size, count: count, occupied: make([]bool, count.Y), generation: -1}
}

// Box returns the least region that holds every live cell and crosses no edge.
// It is empty if the torus is.
func (tr *Tracker) Box() (box image.Rectangle) {
	tr.update()
	for _, s := range tr.sectors {
		box = box.Union(s.box)
	}
	return box
}

// Population returns the number of live cells.
func (tr *Tracker) Population() (population int64) {
	tr.update()
	for _, s := range tr.sectors {
		population += s.population
	}
	return population
}

// Shade is the function [Shade], but passes over empty rows without reading them.
func (tr *Tracker) Shade(region image.Rectangle, block image.Point) *image.Alpha {
	tr.update()
	return shade(tr.torus, region, block, func(y int) bool { return tr.occupied[y/tr.size.Y] })
}

func (tr *Tracker) update() {
	if tr.generation == tr.torus.Generation() {
		return
	}
	corners := tr.withinReach()
	sectors := make([]sector, len(corners))
	inParallel(len(corners), len(corners)*tr.size.X*tr.size.Y, func(first, end int) {
		for i := first; i < end; i++ {
			sectors[i] = tr.read(image.Rectangle{corners[i], corners[i].Add(tr.size)}.Intersect(Whole(tr.torus)))
		}
	})
	tr.set(slices.DeleteFunc(sectors, func(s sector) bool { return s.population == 0 }))
}

func (tr *Tracker) set(sectors []sector) {
	tr.sectors, tr.generation = sectors, tr.torus.Generation()
	clear(tr.occupied)
	for _, s := range sectors {
		tr.occupied[s.box.Min.Y/tr.size.Y] = true
	}
}

// withinReach returns the corners of the sectors that may have life by now.
func (tr *Tracker) withinReach() (corners []image.Point) {
	reached := make([]bool, tr.count.X*tr.count.Y)
	all := !tr.markReach(reached)
	for i := range reached {
		if all || reached[i] {
			corners = append(corners, image.Pt(i%tr.count.X*tr.size.X, i/tr.count.X*tr.size.Y))
		}
	}
	return corners
}

// markReach reports false if life could be anywhere, or if it would be as quick
// to read every sector.
func (tr *Tracker) markReach(reached []bool) bool {
	whole, elapsed := Whole(tr.torus), tr.torus.Generation()-tr.generation
	if tr.generation < 0 || elapsed < 0 || tr.torus.Rule().Next(false, 0) || (*cells.Grid)(tr.torus).Chance().Noise() > 0 {
		return false
	}
	reach := int(min(elapsed, cells.MaxSide))
	marksLeft := 64 * len(reached)
	for _, s := range tr.sectors {
		for _, part := range tr.landings(s.box.Inset(-reach), reach) {
			if part = part.Intersect(whole); !part.Empty() {
				marksLeft -= tr.mark(reached, part)
			}
		}
		if marksLeft < 0 {
			return false
		}
	}
	return true
}

// landings returns where the cells of a box that has grown by reach may be, once
// those that left by one edge have come back by another.
func (tr *Tracker) landings(grown image.Rectangle, reach int) []image.Rectangle {
	whole, parts := Whole(tr.torus), []image.Rectangle{grown}
	width, height := whole.Dx(), whole.Dy()
	switch topology := (*cells.Grid)(tr.torus).Topology(); {
	case grown.In(whole) || topology == edge.Dead:
	case topology == edge.Plain:
		parts = nil
		for _, dy := range []int{-height, 0, height} {
			for _, dx := range []int{-width, 0, width} {
				parts = append(parts, grown.Add(image.Pt(dx, dy)))
			}
		}
	default: // however the edges are joined, such cells are still near one
		parts = append(parts,
			image.Rect(0, 0, width, reach), image.Rect(0, height-reach, width, height),
			image.Rect(0, 0, reach, height), image.Rect(width-reach, 0, width, height))
	}
	return parts
}

// mark notes the sectors that some cells lie in, and returns how many they are.
func (tr *Tracker) mark(reached []bool, part image.Rectangle) (marks int) {
	end := Blocks(part.Max, tr.size)
	for y := part.Min.Y / tr.size.Y; y < end.Y; y++ {
		for x := part.Min.X / tr.size.X; x < end.X; x++ {
			reached[y*tr.count.X+x] = true
			marks++
		}
	}
	return marks
}

func (tr *Tracker) read(bounds image.Rectangle) (s sector) {
	for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
		row := rowOf(tr.torus, y)
		if words := row.words(bounds.Min.X, bounds.Max.X); !allZero(words) {
			from, to := row.span(bounds.Min.X, bounds.Max.X)
			s.box = s.box.Union(image.Rect(from, y, to, y+1))
			s.population += cells.CountBits(words)
		}
	}
	return s
}
