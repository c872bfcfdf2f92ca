// Package stepper says what the engine asks of a way of stepping.
package stepper

// A Stepper advances one rank's band, a pass at a time. Ranks take passes of the
// same length together, and exchange rows in them. What a stepper returns is for
// its own band: the engine adds up the ranks' answers.
type Stepper interface {
	// PassLength returns how many generations the next pass should take, from 1 to most.
	PassLength(most int64) int

	// Advance takes a pass. Wanted lists generations of it, counted from 1. For
	// each, the band's population is added to that entry of populations.
	Advance(generations int, wanted []int, populations []uint64) Report

	// Sync brings the grid up to date. Until then a stepper may hold cells back.
	Sync()

	// Fingerprint returns the band's share of the sum that package fingerprint defines.
	Fingerprint() uint64

	// Reset says that something else has changed the grid since the last Sync.
	Reset()
}

// A Report describes a pass.
type Report struct {
	Idle   bool    // the band is known to be as it was before the pass
	Active float64 // the share of the band that was computed
	Cost   Cost
}

// A Cost is an estimate of wall time. Its unit is the time that one worker takes
// to step one cell once, in the middle of a dense tile.
type Cost float64
