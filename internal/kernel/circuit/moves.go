package circuit

// A move makes a goal smaller. Most choose all inputs but one of the last gate, and
// leave the goal for that one. A move that splits starts with the rows on one side
// of a signal, and deals with the others afterwards.
type move struct {
	known  [2]Signal
	rest   goal
	splits bool
	cost   float32 // an estimate, in bits of information
}

// A ranking keeps the cheapest moves, in order.
type ranking struct {
	moves [16]move
	size  int
}

func (r *ranking) list() []move { return r.moves[:r.size] }

func (r *ranking) add(m move) {
	if r.size < len(r.moves) {
		r.size++
	} else if m.cost >= r.moves[r.size-1].cost {
		return
	}
	at := r.size - 1
	for ; at > 0 && r.moves[at-1].cost > m.cost; at-- {
		r.moves[at] = r.moves[at-1]
	}
	r.moves[at] = m
}

func (g goal) information() float32 { return information(g.want.and(g.care).count(), g.care.count()) }

// gateCost is about the information that a gate can supply.
func (s *search) gateCost() float32 { return [...]float32{TwoInputs: 1.5, ThreeInputs: 4}[s.fanIn] }

// rankAll considers every move. So that the search ends, a move must make
// progress, unless only a few gates are left to spend.
func (s *search) rankAll(moves *ranking, g goal, gates int) {
	few := gates <= 4
	for i := 1; i < len(s.signals); i++ {
		x := Signal(i)
		set, unset := goal{g.want, g.care.and(s.signals[i])}, goal{g.want, g.care.andNot(s.signals[i])}
		if set.care.isEmpty() || unset.care.isEmpty() {
			continue
		}
		s.spent += 30
		first, second := set.information(), unset.information()
		if gates > 2 && first > 0 && second > 0 {
			cost := first + second + s.gateCost()
			if s.fanIn == TwoInputs { // it takes two gates to join the halves
				cost += s.gateCost()
			}
			moves.add(move{[2]Signal{x}, set, true, cost})
			moves.add(move{[2]Signal{x}, unset, true, cost})
		}
		if s.fanIn == TwoInputs || first == 0 || second == 0 {
			s.rankLastGate(moves, g, [2]Signal{x}, few)
		}
		for j := s.firstRecent(); s.fanIn == ThreeInputs && j < i; j++ {
			s.rankLastGate(moves, g, [2]Signal{x, Signal(j)}, few)
		}
	}
}

// rankLastGate considers a last gate with some known inputs. Where those decide
// the goal, the other input is free. In each other part it may be the opposite.
func (s *search) rankLastGate(moves *ranking, g goal, known [2]Signal, evenIfNoSmaller bool) {
	parts, count := s.mixedParts(g, known)
	rest := goal{g.want, parts[0].or(parts[1]).or(parts[2]).or(parts[3])}
	before := g.information()
	for variant := range 1 << max(count-1, 0) {
		s.spent += 15
		rest.want = g.want
		for part := 1; part < count; part++ {
			if variant<<1>>part&1 != 0 {
				rest.want = rest.want.xor(parts[part])
			}
		}
		if after := rest.information(); after < before || evenIfNoSmaller && (rest != g || count < 2) {
			moves.add(move{known: known, rest: rest, cost: after + s.gateCost()})
		}
	}
}
