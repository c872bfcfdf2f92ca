package frames

import "math"

// Never is the generation of a frame that will not come.
const Never = -1

// A schedule is the generations that are due a frame wherever the run ends: the
// first, and every later multiple.
type schedule struct{ from, every int64 }

func (s schedule) has(generation int64) bool {
	return generation == s.from || generation > s.from && generation%s.every == 0
}

// next returns the first generation that is due after the given one, or Never.
func (s schedule) next(after int64) int64 {
	if after < s.from {
		return s.from
	}
	if last := after - after%s.every; last <= math.MaxInt64-s.every {
		return last + s.every
	}
	return Never
}

// countThrough counts the generations that are due, up to and with the given one.
func (s schedule) countThrough(generation int64) uint64 {
	if generation < s.from {
		return 0
	}
	return 1 + uint64(generation/s.every-s.from/s.every)
}

// total counts the frames of a run that ends at a generation.
func (s schedule) total(end int64) uint64 {
	if s.has(end) {
		return s.countThrough(end)
	}
	return s.countThrough(end) + 1
}
