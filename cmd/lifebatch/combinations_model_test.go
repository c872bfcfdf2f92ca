package main

import (
	"cmp"
	"image"
	"slices"

	"github.com/lifebatch/lifebatch/internal/reference/naive"
	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
	"github.com/lifebatch/lifebatch/tile"
)

const (
	trialSide    = 16 // Hashlife needs a power of two, and a sphere a square
	trialDensity = 0.3
	trialRate    = 0.875 // with few binary digits, for which the naive draws are quick
	trialNoise   = 0.03125
	trialSteps   = 10
	stableSteps  = 40 // in place of trialSteps, if the cells are to settle
)

// A model is what the naive stepper makes of a combination and a seed.
type model struct {
	seed      uint64
	start     *tile.Torus   // the soup, before any paste
	history   []*tile.Torus // on the plane, of a torus whose edges nothing reaches
	end       int           // the index in history at which the run ends
	period    int           // 0 unless it ends by settling
	settledAt int           // the index of the first grid that recurs, or 0
	onPlane   bool
}

// pastedCorner is the column and row of the soup at which a glider is pasted.
var pastedCorner = image.Pt(5, 6)

func newModel(c combination, seed uint64, generation int64, steps int) model {
	m := model{seed: seed, start: tiletest.Soup(trialSide, trialSide, trialDensity, seed)}
	m.start.SetGeneration(generation)
	c.applyTo(m.start, seed)
	side := trialSide
	if c.isUnbounded() {
		side += 2 * steps
		m.onPlane = !c.has(withB0) || steps == 0 // a rule with B0 is stepped on such a torus
	}
	m.evolve(c, side, steps)
	return m
}

// applyTo gives a grid the combination's rule, edges and chance.
func (c combination) applyTo(grid *tile.Torus, seed uint64) {
	grid.SetRule(tiletest.Must(tile.ParseRule(c.rule())))
	tiletest.Must(grid, grid.SetEdges(cmp.Or(c.edges(), "wrap")))
	if c.has(withChance) {
		tiletest.Must(grid, grid.SetChance(trialRate, trialNoise, seed))
	}
}

// evolve fills the history, with the start in the middle of a grid of some size.
func (m *model) evolve(c combination, side, steps int) {
	grid, corner := tiletest.Must(tile.New(side, side)), image.Pt(side-trialSide, side-trialSide).Div(2)
	grid.SetGeneration(m.start.Generation())
	c.applyTo(grid, m.seed)
	grid.Paste(m.start, corner.X, corner.Y)
	if at := corner.Add(pastedCorner); c.has(withPaste) {
		grid.Paste(tiletest.Glider(3, 3, 0, 0), at.X, at.Y)
	}
	m.end = steps
	seen := map[string]int{}
	for board := naive.From(grid); len(m.history) <= steps; board.Step(1) {
		next := grid.Clone()
		board.CopyTo(next)
		if first, recurs := seen[next.Digest()]; !recurs {
			seen[next.Digest()] = len(m.history)
		} else if m.settledAt == 0 {
			if m.settledAt = first; c.has(withUntilStable) {
				m.end, m.period = first, len(m.history)-first
			}
		}
		m.history = append(m.history, next)
	}
}

func (c combination) rule() string  { return cmp.Or(c.valueOf(withB0), "B3/S23") }
func (c combination) edges() string { return c.valueOf(withDeadEdges) }

// isUnbounded reports whether the cells meet no edge. A pattern that is given edges gets a size too.
func (c combination) isUnbounded() bool {
	return c.has(withPlane) || c.has(withPattern) && c.edges() == ""
}

func (m model) result() *tile.Torus { return m.history[m.end] }

// change returns the cells that came alive, and that died, in the step to history[i].
func (m model) change(i int) (births, deaths int64) {
	before, after := m.history[max(i-1, 0)], m.history[i]
	for x, y := range after.Cells(0, 0, after.Width(), after.Height()) {
		if !before.Alive(x, y) {
			births++
		}
	}
	return births, before.Population() + births - after.Population()
}

// A state is all that decides how a run goes on.
type state struct {
	Rule, Edges       string // no edges on the plane
	Generation        int64
	UpdateRate, Noise float64 // both 0 without chance
	Seed              uint64
	Live              []image.Point // in Golly's coordinates, in reading order
}

func (m model) state() state {
	s := stateOfTorus(m.result())
	if m.onPlane {
		s.Edges = ""
	}
	return s
}

func stateOfTorus(t *tile.Torus) state {
	s := state{Rule: t.Rule().String(), Edges: t.Edges(), Generation: t.Generation()}
	if rate, noise, seed := t.Chance(); rate != 1 || noise != 0 {
		s.UpdateRate, s.Noise, s.Seed = rate, noise, seed
	}
	for x, y := range t.Cells(0, 0, t.Width(), t.Height()) {
		s.Live = append(s.Live, image.Pt(x-t.Width()/2, y-t.Height()/2))
	}
	return s
}

func stateOfPlane(p *tile.Plane) state {
	s := state{Rule: p.Rule().String(), Generation: p.Generation()}
	for x, y := range p.Cells(p.Box()) {
		s.Live = append(s.Live, image.Pt(int(x), int(y)))
	}
	slices.SortFunc(s.Live, func(a, b image.Point) int { return cmp.Or(a.Y-b.Y, a.X-b.X) })
	return s
}

// drawing returns a grid's rows, with a star for each live cell.
func drawing(width, height int, alive func(x, y int) bool) string {
	var text []byte
	for y := range height {
		for x := range width {
			if text = append(text, ' '); alive(x, y) {
				text[len(text)-1] = '*'
			}
		}
		text = append(text, '\n')
	}
	return string(text)
}

func drawingOf(t *tile.Torus) string { return drawing(t.Width(), t.Height(), t.Alive) }
