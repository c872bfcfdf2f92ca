package hashlife

import (
	"github.com/lifebatch/lifebatch/internal/base/memory"
	"github.com/lifebatch/lifebatch/internal/kernel"
)

// solveBase steps squares of four leaves, one in each lane of the kernel.
func (w *worker) solveBase(s step, batch []id) {
	places := sized(&w.places, 4*len(batch))
	for i, problem := range batch {
		for j, q := range &w.squareOf(s, problem).quadrants {
			places[4*i+j] = q &^ leafBit
		}
	}
	leaves, centres, lanes := w.leaves.Items, sized(&w.centres, len(batch)), w.board.LeafLanes()
	var squares [kernel.MostLeafLanes][4]*leaf
	memory.Prefetch(leaves, places[:min(4*lanes, len(places))])
	for done := 0; done < len(batch); done += lanes {
		count := min(lanes, len(batch)-done)
		for i, place := range places[:4*count] {
			squares[i/4][i%4] = &leaves[place]
		}
		places = places[4*count:]
		memory.Prefetch(leaves, places[:min(4*lanes, len(places))])
		w.board.StepLeaves(squares[:count], int(s.generations), centres[done:])
	}
	results := sized(&w.places, len(batch))
	w.prepareToWrite(batch)
	w.internLeaves(centres, results)
	w.publish(batch, results)
}
