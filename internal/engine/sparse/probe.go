package sparse

import (
	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/kernel"
)

// Promising steps a sample of blocks, and guesses whether [Stepper.Begin] will
// succeed. If only a few generations are to come, it asks for emptiness, since
// sorting ash from what moves would cost more than it saves.
func (s *Stepper) Promising(brief bool) bool {
	const mostSamples = 512
	samples := min(mostSamples, s.blocks())
	// A changing block keeps about one more awake.
	allowed := samples * s.limit / s.blocks() / 2
	w := &s.workers[0]
	var numbers [kernel.Layers]int32
	for taken := 0; taken < samples && allowed >= 0; taken += len(numbers) {
		for i := range numbers {
			numbers[i] = int32(scramble(uint64(s.grid.Generation())*mostSamples+uint64(taken+i)) % uint64(s.blocks()))
		}
		s.advance(w, numbers[:], Period, false)
		for i := range numbers {
			if w.moved(i) || brief && w.before(i).population(w.blocks[i]) > 0 {
				allowed--
			}
		}
	}
	return !comm.Any(s.grid.Comm(), allowed < 0)
}
