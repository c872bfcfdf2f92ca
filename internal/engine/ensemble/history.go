package ensemble

// A recorder keeps each soup's populations at chosen generations.
type recorder struct {
	next        func(after int64) int64
	isDue       []bool     // at each age
	populations [][]uint32 // for each slot
	counter     *bitCounter
	due         []int // the slots to count at this step
}

// Record has an empty ensemble keep what [Ensemble.AppendHistory] needs. Populations are due at
// generation 0 and at each that next then gives, until it gives -1.
func (e *Ensemble) Record(next func(after int64) int64) {
	e.recorder = &recorder{
		next: next, isDue: make([]bool, e.oldest+1), populations: make([][]uint32, len(e.slots)),
		counter: newBitCounter(e.boundary.Width() * e.height),
	}
	for age := int64(0); 0 <= age && age <= e.oldest; age = next(age) {
		e.recorder.isDue[age] = true
	}
}

// recordDue counts the soups whose populations are due at this step.
func (e *Ensemble) recordDue() {
	r := e.recorder
	r.due = r.due[:0]
	for i, s := range e.slots {
		if e.isOccupied(i) && r.isDue[e.now-s.born] {
			r.due = append(r.due, i)
		}
	}
	// To count all soups costs about as much as to count one for each 16 bytes of a vector.
	if len(r.due) <= e.vector/16 {
		for _, i := range r.due {
			population, _, _ := e.count(i)
			r.populations[i] = append(r.populations[i], uint32(population))
		}
		return
	}
	e.countAll(r.counter)
	for _, i := range r.due {
		r.populations[i] = append(r.populations[i], uint32(r.counter.count(i, len(e.slots))))
	}
}

// AppendHistory appends the populations of a soup whose result is known: at each generation
// that is due before its last, and then through one period, or at its last if it has no period.
// They are there until the next call of [Ensemble.Add].
func (e *Ensemble) AppendHistory(history []uint64, soup Result) []uint64 {
	counted := e.recorder.populations[soup.slot]
	// A soup that left early was to alternate between two populations.
	cycle := [2]uint64{uint64(soup.Population), uint64(soup.otherPopulation)}
	for i, generation := 0, int64(0); 0 <= generation && generation < soup.Generation; i, generation = i+1, e.recorder.next(generation) {
		if i < len(counted) {
			history = append(history, uint64(counted[i]))
		} else {
			history = append(history, cycle[(soup.Generation-generation)%2])
		}
	}
	return append(history, cycle[:max(soup.Period, 1)]...)
}
