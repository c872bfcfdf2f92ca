package circuit

import "math/bits"

// This file ends a search, where a goal needs one gate or none.

func (s *search) match(g goal) (Signal, bool) {
	s.spent += 20 + len(s.signals)
	for signal := range Signal(len(s.signals)) {
		if s.meets(signal, g) {
			return signal, true
		}
	}
	return 0, false
}

func (s *search) meets(signal Signal, g goal) bool {
	return s.signals[signal].xor(g.want).isConstantOn(g.care)
}

func (s *search) oneGate(g goal) (Signal, bool) {
	x, y, ok := s.pairForAnd(g)
	if !ok {
		x, y, ok = s.pairForAnd(goal{g.want.not(), g.care})
	}
	if !ok {
		x, y, ok = s.pairForXor(g)
	}
	z := none
	if !ok && s.fanIn == ThreeInputs {
		x, y, z, ok = s.triple(g)
	}
	if !ok {
		return 0, false
	}
	return s.addGate(g, x, y, z), true
}

// pairForAnd looks for two signals that are both constant in the live rows, and
// of which one or other has the opposite value in each dead row.
func (s *search) pairForAnd(g goal) (x, y Signal, ok bool) {
	type candidate struct {
		signal Signal
		missed column // the dead rows that it takes for live
	}
	live, dead := g.care.and(g.want), g.care.andNot(g.want)
	candidates := make([]candidate, 0, 16)
	s.spent += 2 * len(s.signals)
	for i, signal := range s.signals[1:] {
		if live.and(signal).isEmpty() {
			signal = signal.not()
		} else if !live.andNot(signal).isEmpty() {
			continue
		}
		missed := dead.and(signal)
		for _, other := range candidates {
			if other.missed.and(missed).isEmpty() {
				return other.signal, Signal(i + 1), true
			}
		}
		candidates = append(candidates, candidate{Signal(i + 1), missed})
	}
	return 0, 0, false
}

// pairForXor compares digests, which are linear and the same for a signal's opposite.
func (s *search) pairForXor(g goal) (x, y Signal, ok bool) {
	first := column{low: g.care.low & -g.care.low}
	if first.isEmpty() {
		first.high = g.care.high & -g.care.high
	}
	digest := func(c column) uint64 {
		if !c.and(first).isEmpty() {
			c = c.not()
		}
		return c.low&g.care.low ^ bits.RotateLeft64(c.high&g.care.high, 29)
	}
	digests, want := make([]uint64, 0, 64), digest(g.want)
	s.spent += len(s.signals) * (len(s.signals) + 12) / 6
	for i, signal := range s.signals {
		own := digest(signal)
		for j, other := range digests {
			if other == own^want && signal.xor(s.signals[j]).xor(g.want).isConstantOn(g.care) {
				return Signal(j), Signal(i), true
			}
		}
		digests = append(digests, own)
	}
	return 0, 0, false
}

// triple looks for three signals that decide a goal. Two cut the rows into four
// parts, and in each that is not constant the third must match.
func (s *search) triple(g goal) (x, y, z Signal, ok bool) {
	for i := s.firstRecent(); i < len(s.signals); i++ {
		for j := s.firstRecent(); j < i; j++ {
			parts, count := s.mixedParts(g, [2]Signal{Signal(i), Signal(j)})
			s.spent += 10 + j
			for k, third := range s.signals[:j] {
				differs, part := third.xor(g.want), 0
				for part < count && differs.isConstantOn(parts[part]) {
					part++
				}
				if part == count {
					return Signal(i), Signal(j), Signal(k), true
				}
			}
		}
	}
	return 0, 0, 0, false
}

// firstRecent bounds the signals of which all pairs are tried.
func (s *search) firstRecent() int { return max(1, len(s.signals)-32) }

// mixedParts cuts a goal's rows by the values of two signals, and returns the
// parts in which want is not constant.
func (s *search) mixedParts(g goal, by [2]Signal) (parts [4]column, count int) {
	x, y := s.signals[by[0]], s.signals[by[1]]
	set, unset := g.care.and(x), g.care.andNot(x)
	for _, part := range [...]column{set.and(y), set.andNot(y), unset.and(y), unset.andNot(y)} {
		if !g.want.isConstantOn(part) {
			parts[count] = part
			count++
		}
	}
	return parts, count
}
