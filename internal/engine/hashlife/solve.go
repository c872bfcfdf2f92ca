package hashlife

import (
	"sync/atomic"

	"github.com/lifebatch/lifebatch/internal/base/memory"
	"github.com/lifebatch/lifebatch/internal/kernel"
)

// A worker solves problems. All of its methods that return a bool report whether
// the step goes on; if not, they leave their frames for the engine to clear.
type worker struct {
	*store
	board                 *kernel.Board
	frames                [levels]frame
	freeNodes, freeLeaves allotment
	tally
	mailbox

	// Scratch space, which holds nothing across a call of checkIn.
	keys    []key
	probe   probe
	results []id
	centres []leaf
}

// A frame has the ids that a worker holds at one level. A collection keeps them,
// and renumbers them in place.
type frame struct {
	problems []id // those that were asked for, if they are short
	mine     []id // those of them that this worker claimed
	given    []id // what another worker claimed and handed over
	// For the batch in hand, its nine and its four squares of the level below, and their results.
	nine, four, results []id

	unknown []uint32 // the places, among those asked for, whose results are yet to come
}

func (f *frame) lists() [6]*[]id {
	return [...]*[]id{&f.problems, &f.mine, &f.given, &f.nine, &f.four, &f.results}
}

// solve finds the results of squares of one level. Both lists must be in frames.
func (w *worker) solve(s step, squares, results []id) bool {
	f, problems := &w.frames[s.level], squares
	if s.isShort() {
		if !w.checkIn() {
			return false
		}
		keys := sized(&w.keys, len(squares))
		for i, square := range squares {
			if keys[i] = (key{}); square != 0 {
				keys[i] = key{pair(square, shortMark), uint64(s.generations)}
			}
		}
		problems = sized(&f.problems, len(squares))
		w.intern(keys, problems)
	}
	if w.reused != nil {
		w.noteReuse(problems)
	}
	if unknown := readResults(w.nodes.Items, problems, results, sized(&f.unknown, len(problems))); len(unknown) > 0 {
		w.claim(problems, unknown, &f.mine)
		if !w.work(s, f.mine) {
			return false
		}
		for _, i := range unknown {
			if results[i] = w.resultOf(problems[i]); results[i] >= firstMark {
				if !w.await(s.level, &problems[i]) {
					return false
				}
				results[i] = w.resultOf(problems[i])
			}
		}
	}
	f.problems, f.mine = f.problems[:0], f.mine[:0]
	return true
}

func (s *store) resultOf(problem id) id { return atomic.LoadUint32(&s.nodes.Items[problem].result) }

// readResults lists the places of those that are marks. Inlined, it would run out of registers.
//
//go:noinline
func readResults(nodes []node, problems, results []id, unknown []uint32) []uint32 {
	count, results := 0, results[:len(problems)]
	for i, problem := range problems {
		result := atomic.LoadUint32(&nodes[problem].result)
		results[i], unknown[count] = result, uint32(i)
		count += oneIf(result >= firstMark)
	}
	return unknown[:count]
}

// claim lists the unsolved problems, once each, and marks them so that no other
// worker takes them too.
func (w *worker) claim(problems []id, unknown []uint32, mine *[]id) {
	nodes, list, count := w.nodes.Items, sized(mine, len(unknown)), 0
	for j, i := range unknown {
		list[j] = problems[i]
	}
	w.prepareToWrite(list)
	for _, problem := range list {
		list[count] = problem
		if result := &nodes[problem].result; w.isShared {
			count += oneIf(atomic.CompareAndSwapUint32(result, unsolved, claimed))
		} else {
			count += oneIf(*result == unsolved)
			*result = claimed
		}
	}
	*mine = list[:count]
}

// work solves claimed problems, or has idle workers solve some of them.
func (w *worker) work(s step, problems []id) bool {
	for len(problems) > 0 {
		if !w.checkIn() {
			return false
		}
		problems = w.share(s, problems)
		batch := problems[:min(len(problems), w.batchSize)]
		problems = problems[len(batch):]
		if s.level == baseLevel {
			w.solveBase(s, batch)
		} else if !w.solveBatch(s, batch) {
			return false
		}
		w.record(s, len(batch))
	}
	return true
}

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

// solveBase steps squares of four leaves, one in each lane of the kernel.
func (w *worker) solveBase(s step, batch []id) {
	var squares [kernel.MostLeafLanes][4]*leaf
	centres, lanes := sized(&w.centres, len(batch)), w.board.LeafLanes()
	for first := 0; first < len(batch); first += lanes {
		group := batch[first:min(first+lanes, len(batch))]
		for i, problem := range group {
			squares[i] = w.leavesOf(w.squareOf(s, problem).quadrants)
		}
		w.board.StepLeaves(squares[:len(group)], int(s.generations), centres[first:])
	}
	results := sized(&w.results, len(batch))
	w.prepareToWrite(batch)
	w.internLeaves(centres, results)
	w.publish(batch, results)
}

func (w *worker) publish(batch, results []id) {
	nodes := w.nodes.Items
	for i, problem := range batch {
		if w.isShared {
			atomic.StoreUint32(&nodes[problem].result, results[i])
		} else {
			nodes[problem].result = results[i]
		}
	}
}

// prepareToWrite lets the waits for other CPUs' cache lines overlap. An atomic write
// would wait for each in turn.
func (w *worker) prepareToWrite(problems []id) {
	if w.isShared {
		memory.PrefetchToWrite(w.nodes.Items, problems)
	}
}
