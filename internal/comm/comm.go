// Package comm joins the processes that share one torus.
//
// The torus is cut into horizontal bands, one for each rank, so every rank has
// a neighbour above and one below. A run on one machine has one rank
// ([Solo]), which lets the engine and the snapshot writer have a single path.
package comm

// A Comm is one rank's link to the others: MPI's communicator. Every method but
// Rank, Size and Poll is collective: all ranks call it, in the same order, each
// from the goroutine that opened it. None returns an error, because a job that
// has lost a rank cannot go on and ends every process.
type Comm interface {
	Rank() int
	Size() int

	// Post starts an exchange with both neighbours. The buffers belong to the
	// Comm until Wait returns.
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
	Above, Below         int // the neighbouring ranks
	ToAbove, ToBelow     []byte
	FromAbove, FromBelow []byte
}

// Band returns the rows [top, end) that r's rank owns of a torus of that height.
func Band(ranks Comm, height int) (top, end int) {
	edge := func(rank int) int { return int(int64(height) * int64(rank) / int64(ranks.Size())) }
	return edge(ranks.Rank()), edge(ranks.Rank() + 1)
}

// Any reports whether the condition holds on at least one rank.
func Any(ranks Comm, condition bool) bool {
	if ranks.Size() == 1 {
		return condition
	}
	votes := [1]uint64{Vote(condition)}
	ranks.Sum(votes[:])
	return votes[0] > 0
}

// Vote is a rank's part of a sum that counts the ranks on which a condition holds.
func Vote(condition bool) uint64 {
	if condition {
		return 1
	}
	return 0
}

// Broadcast returns the message that rank 0 passed.
func Broadcast(ranks Comm, message []byte) []byte {
	if ranks.Rank() != 0 {
		message = nil
	}
	return ranks.Gather(message)[0]
}

// Solo is the Comm of a process that owns the whole torus.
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
