package hashlife

import "github.com/lifebatch/lifebatch/internal/base/memory"

// solveBatch takes all its problems through each stage together.
//
//	+---+---+---+---+
//	|   |   |   |   |      The sixteen squares two levels down make nine that
//	+---0---1---2---+      overlap, centred on the digits. The results of the nine
//	|   | a | b |   |      make four that overlap, centred on the letters. The
//	+---3---4---5---+      results of the four are the quadrants of the answer.
//	|   | c | d |   |
//	+---6---7---8---+      A step of half the length or less takes the centres
//	|   |   |   |   |      of the nine as they are, and only the four go forward.
//	+---+---+---+---+
func (w *worker) solveBatch(s step, batch []id) bool {
	f, count := &w.frames[s.level], len(batch)
	nine, results := sized(&f.nine, 9*count), sized(&f.results, 9*count)
	first, second := s.halves()
	w.splitInNine(s, batch, nine)
	if first.generations == 0 {
		w.takeCentres(first.level, nine, results)
		f.nine = nine[:0]
	} else {
		w.intern(w.keys, nine[4*count:])
		clear(results)
		if !w.solve(first, nine, results) {
			return false
		}
	}
	if !w.checkIn() {
		return false
	}
	keys, corners, middles := sized(&w.keys, 4*count), results[:4*count], results[4*count:]
	for i := range count {
		c, m, k := (*[4]id)(corners[4*i:]), (*[5]id)(middles[5*i:]), (*[4]key)(keys[4*i:])
		west, east := pair(m[1], m[2]), pair(m[2], m[3])
		k[nw], k[ne] = key{pair(c[nw], m[0]), west}, key{pair(m[0], c[ne]), east}
		k[sw], k[se] = key{west, pair(c[sw], m[4])}, key{east, pair(m[4], c[se])}
	}
	four := sized(&f.four, 4*count)
	w.intern(keys, four)
	if !w.solve(second, four, results) || !w.checkIn() {
		return false
	}
	keys = sized(&w.keys, count)
	for i := range keys {
		q := (*[4]id)(results[4*i:])
		keys[i] = keyOf(q[nw], q[ne], q[sw], q[se])
	}
	w.prepareToWrite(batch)
	w.intern(keys, results)
	w.publish(batch, results)
	f.nine, f.four, f.results = nine[:0], four[:0], results[:0]
	return true
}

// splitInNine puts the four corners of each problem at the start of a list, and
// leaves the keys of its five middle squares, in reading order, in w.keys.
func (w *worker) splitInNine(s step, batch, corners []id) {
	nodes, keys := w.nodes.Items, sized(&w.keys, 5*len(batch))
	for i, problem := range batch {
		*(*[4]id)(corners[4*i:]) = w.squareOf(s, problem).quadrants
	}
	memory.Prefetch(nodes, corners[:4*len(batch)])
	for i := range batch {
		q, k := (*[4]id)(corners[4*i:]), (*[5]key)(keys[5*i:])
		a, b, c, d := nodes[q[nw]].key(), nodes[q[ne]].key(), nodes[q[sw]].key(), nodes[q[se]].key()
		north, south := across(a, b), across(c, d)
		k[0], k[1], k[2], k[3], k[4] = north, down(a, c), down(north, south), down(b, d), south
	}
}

func (w *worker) squareOf(s step, problem id) *node {
	n := &w.nodes.Items[problem]
	if s.isShort() {
		return &w.nodes.Items[n.quadrants[0]]
	}
	return n
}

// takeCentres finds the centres of what splitInNine left, which are of this level.
func (w *worker) takeCentres(level int, corners, centres []id) {
	nodes, middles := w.nodes.Items, len(w.keys)
	keys := append(w.keys, make([]key, len(centres)-middles)...)
	w.keys = keys
	copy(keys[len(keys)-middles:], keys[:middles])
	for i := range len(keys) - middles {
		keys[i] = nodes[corners[i]].key()
	}
	if level == baseLevel {
		leaves := sized(&w.centres, len(keys))
		for i, k := range keys {
			leaves[i] = centreOf(w.leavesOf(k.quadrants()))
		}
		w.internLeaves(leaves, centres)
		return
	}
	for i, k := range keys {
		keys[i] = w.centreKey(k.quadrants())
	}
	w.intern(keys, centres)
}

func (s *store) centreKey(q [4]id) key {
	nodes := s.nodes.Items
	return keyOf(nodes[q[nw]].quadrants[se], nodes[q[ne]].quadrants[sw], nodes[q[sw]].quadrants[ne], nodes[q[se]].quadrants[nw])
}
