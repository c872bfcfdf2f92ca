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
	places  []uint32
	centres []leaf
}

// A frame is a worker's stack frame for one level: the ids that it holds there. A collection
// keeps them, and renumbers them in place.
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
