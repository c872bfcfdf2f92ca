package kernel

import (
	"github.com/lifebatch/lifebatch/internal/base/memory"
	"github.com/lifebatch/lifebatch/internal/kernel/codegen"
)

// MixRules makes [Board.StepSoups] step each grid by a B/S rule of its own, so that
// nothing is compiled. The board is then good for nothing else.
func (b *Board) MixRules() MixedRules {
	rules := MixedRules{memory.Allocate(2 * len(terms{}) * b.vectorSize), b.vectorSize}
	b.use(&program{steps: steps{codegen.Soups: b.stepMixedSoups}})
	b.at[atFirstTerm] = &rules.vectors[0]
	return rules
}

// MixedRules has two vectors for each of a rule's [terms]: its value for a dead cell,
// and whether a live cell flips that. Grid i has bit i%8 of byte i/8 in each.
type MixedRules struct {
	vectors    []byte
	vectorSize int
}

// Set gives a grid its rule. Bit n is set if a cell with n live neighbours is born, or survives.
func (r MixedRules) Set(grid int, birth, survival uint16) {
	for total, term := range termsOf(birth, survival) {
		for i, bit := range [...]cellFunction{term & ifDead, (term ^ term>>1) & ifDead} {
			cell := &r.vectors[(2*total+i)*r.vectorSize+grid/8]
			*cell = *cell&^(1<<(grid%8)) | byte(bit)<<(grid%8)
		}
	}
}
