package circuit

import (
	"math"
	"slices"
)

// A search builds a circuit from its output down, after Matthew Kwan's method for
// the S-boxes of DES. If no signal meets a goal and no one gate does, it takes a
// move that leaves smaller goals. Every gate made on the way is there for later
// goals to use. The most promising move goes first, and then others, as long as
// effort remains and they could give a smaller circuit.
//
// Effort is counted and not timed, so a rule always gets the same circuit.
type search struct {
	fanIn   FanIn
	signals []column // the first is all dead, and the last are the gates' outputs
	gates   []Gate
	spent   int // effort, in units of about a nanosecond
}

// A goal is met by a signal that equals want in the rows of care, or is its opposite.
type goal struct{ want, care column }

// A budget bounds the gates for a goal, and the effort at which to stop looking for better.
type budget struct{ gates, effort int }

// none is the dead signal, which stands for an input that a gate lacks.
const none Signal = 0

func (s *search) run(g goal, effort int) Signal {
	output, _ := s.solve(g, budget{math.MaxInt, effort}, [2]Signal{})
	return output
}

// solve meets a goal within a budget, or fails and leaves gates for the caller to drop.
// If inputs are suggested, it tries no moves but those whose last gate has them.
func (s *search) solve(g goal, b budget, suggested [2]Signal) (output Signal, ok bool) {
	if output, ok = s.match(g); ok || b.gates < 1 {
		return output, ok
	}
	if output, ok = s.oneGate(g); ok || b.gates < 2 {
		return output, ok
	}
	var moves ranking
	if suggested[0] != none {
		s.rankLastGate(&moves, g, suggested, true)
	} else {
		s.rankAll(&moves, g, b.gates)
	}

	gates, signals := len(s.gates), len(s.signals)
	var bestGates []Gate
	var bestSignals []column
	for i, m := range moves.list() {
		if i > 0 && (s.spent >= b.effort || b.gates < 2) {
			break
		}
		share := s.spent + (b.effort-s.spent)/min(2, moves.size-i) // half, unless it is the last
		if result, found := s.take(m, g, budget{b.gates, share}); found {
			output, ok, b.gates = result, true, len(s.gates)-gates-1
			bestGates, bestSignals = slices.Clone(s.gates[gates:]), slices.Clone(s.signals[signals:])
		}
		s.gates, s.signals = s.gates[:gates], s.signals[:signals]
	}
	s.gates, s.signals = append(s.gates, bestGates...), append(s.signals, bestSignals...)
	return output, ok
}

func (s *search) take(m move, g goal, b budget) (Signal, bool) {
	if !m.splits {
		return s.endWith(m.known, m.rest, g, b, [2]Signal{})
	}
	before := len(s.gates)
	half, ok := s.solve(m.rest, budget{b.gates - 2, (s.spent + b.effort) / 2}, [2]Signal{})
	if b.gates -= len(s.gates) - before; !ok {
		return 0, false
	}
	if s.fanIn == ThreeInputs {
		return s.solve(g, b, [2]Signal{m.known[0], half})
	}
	// What remains is constant in the half that is solved, so the splitting signal can mask it.
	var moves ranking
	s.rankLastGate(&moves, g, [2]Signal{half}, true)
	return s.endWith([2]Signal{half}, moves.list()[0].rest, g, b, m.known)
}

// endWith meets a goal with a gate of the known signals and one that meets the rest.
func (s *search) endWith(known [2]Signal, rest, g goal, b budget, suggested [2]Signal) (Signal, bool) {
	other, ok := s.solve(rest, budget{b.gates - 1, b.effort}, suggested)
	if !ok || b.gates < 1 {
		return 0, false
	}
	if s.meets(other, g) {
		return other, true
	}
	return s.addGate(g, other, known[0], known[1]), true
}

// addGate adds the gate that meets a goal, given inputs that decide it.
func (s *search) addGate(g goal, x, y, z Signal) Signal {
	gate, live := Gate{Inputs: [3]Signal{x, y, z}}, g.want.and(g.care)
	var output column
	for index := range 8 {
		rows := column{}.not()
		for i, input := range gate.Inputs {
			if index<<i&4 != 0 {
				rows = rows.and(s.signals[input])
			} else {
				rows = rows.andNot(s.signals[input])
			}
		}
		if !rows.and(live).isEmpty() {
			gate.Table, output = gate.Table|1<<index, output.or(rows)
		}
	}
	s.spent += 100
	s.gates, s.signals = append(s.gates, gate), append(s.signals, output)
	return Signal(len(s.signals) - 1)
}
