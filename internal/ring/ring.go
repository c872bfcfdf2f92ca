// Package ring joins the processes that share one torus.
//
// The torus is cut into horizontal bands, one for each rank, so every rank has
// a neighbour above and one below. A run on one machine is a ring of one
// ([Solo]), which lets the engine and the snapshot writer have a single path.
package ring

// A Ring is one rank's link to the others. Every method but Rank, Size and Poll is
// collective: all ranks call it, in the same order, each from the goroutine
// that opened its ring. None returns an error, because a ring that has lost a
// rank cannot go on and ends every process.
type Ring interface {
	Rank() int
	Size() int

	// Post starts an exchange with both neighbours. The buffers belong to the
	// ring until Wait returns.
	Post(Halos)
	// Poll lets the exchange make headway, without waiting. MPI moves long
	// messages only while it is being called.
	Poll()
	// Wait finishes the exchange that Post started.
	Wait()

	// Sum replaces each value with its total over all ranks, modulo 2^64.
	Sum(values []uint64)
	// Gather returns every rank's message, in rank order. Lengths may differ.
	Gather(message []byte) [][]byte
}

// Halos holds the rows of one exchange. All four have the same length.
type Halos struct {
	ToAbove, ToBelow     []byte
	FromAbove, FromBelow []byte
}

// Band returns the rows [top, end) that r's rank owns of a torus of that height.
func Band(r Ring, height int) (top, end int) {
	edge := func(rank int) int { return int(int64(height) * int64(rank) / int64(r.Size())) }
	return edge(r.Rank()), edge(r.Rank() + 1)
}

// Any reports whether the condition holds on at least one rank.
func Any(r Ring, condition bool) bool {
	if r.Size() == 1 {
		return condition
	}
	var votes [1]uint64
	if condition {
		votes[0] = 1
	}
	r.Sum(votes[:])
	return votes[0] > 0
}

// Broadcast returns the message that rank 0 passed.
func Broadcast(r Ring, message []byte) []byte {
	if r.Rank() != 0 {
		message = nil
	}
	return r.Gather(message)[0]
}

// Solo is the ring of a process that owns the whole torus.
type Solo struct{}

func (Solo) Rank() int { return 0 }
func (Solo) Size() int { return 1 }

func (Solo) Post(h Halos) {
	copy(h.FromAbove, h.ToBelow)
	copy(h.FromBelow, h.ToAbove)
}

func (Solo) Poll()                          {}
func (Solo) Wait()                          {}
func (Solo) Sum([]uint64)                   {}
func (Solo) Gather(message []byte) [][]byte { return [][]byte{message} }
