// Package trial decides how much time to spend on trying Hashlife, on the plane or a torus.
//
// Tiles compute cells, at a cost for each generation that is easily measured. Hashlife's
// cost cannot be known beforehand: it may learn a pattern and then be a million times
// as fast, or never. So a trial of it has an allowance: the time by which it may fall
// behind tiles. What it gains on them is added, and what it loses is taken away. When
// the allowance is used up tiles take over, and a share of their time pays for the next
// trial. Allowances double, so Hashlife gets what it needs to learn, and the time that is
// wasted stays a small share of the run.
//
// Costs are nanoseconds, as floats since those of huge patterns overflow a Duration.
// The package reads no clock.
package trial

import (
	"cmp"
	"time"
)

const (
	// pastShare is the part of the run's time so far that may be wasted on trials.
	pastShare = 0.05
	// futureShare is the part of the tiles' time to come that may be too, up to the time so far.
	futureShare = 0.07
	// settledShare replaces it once the tiles' cost has fallen by half, since what has
	// settled is nearly always regular.
	settledShare = 0.4
	// A soup gets no share of the time to come until it has run for soupGenerations, or the
	// tiles' cost has changed by a factor of muchChange.
	soupGenerations, muchChange = 6000, 5

	// Hashlife is fastest in long steps, so it is not hurried at the start.
	leastFirstAllowance, mostFirstAllowance = float64(150 * time.Millisecond), float64(time.Second)
	// mostCredit bounds what one round adds to the balance, beyond doubling it.
	mostCredit   = float64(4 * time.Second)
	shortestTurn = float64(200 * time.Microsecond)
	// A small pattern may grow a thousandfold, but the tiles' time for a large one can be foreseen.
	costOfLargePattern = float64(2 * time.Microsecond)
	// Hashlife shows no progress for a step that it has not finished, but keeps the work.
	mostIdleTurns = 2
)

// A Budget accounts for the time of one run. The engine in use steps in turns, and
// during a trial Hashlife is reviewed after each round of turns.
type Budget struct {
	cost                float64 // of a generation on tiles
	leastCost, mostCost float64 // that it has been
	lastCost            float64 // in the tiles' last turn
	spent, wasted       float64 // in all, and on trials that failed
	untilSettled        int64   // generations, if it is a soup

	isOnTrial                 bool    // Hashlife is stepping
	allowance, leastAllowance float64 // of this trial, and of the next
	balance                   float64 // what is left of the allowance, and of gains
	round
}

// A round is what Hashlife has done since it was last reviewed.
type round struct {
	used, generations float64
	turns             int
}

// Reset starts a run, with a guess at the cost of a generation on tiles.
func (b *Budget) Reset(cost float64, isSoup bool) {
	if *b = (Budget{cost: cost}); isSoup {
		b.untilSettled = soupGenerations
	}
}

// Cost returns what a generation is thought to cost on tiles.
func (b *Budget) Cost() float64 { return b.cost }

// SetCost corrects that, during a trial.
func (b *Budget) SetCost(cost float64) { b.cost = cost }

// Turn returns how long the engine in use should step before the next [Budget.Record].
func (b *Budget) Turn() time.Duration {
	if b.isOnTrial {
		return time.Duration(min(b.lengthOfRound(), float64(time.Hour)))
	}
	return time.Duration(max(b.spent/16, shortestTurn))
}

func (b *Budget) lengthOfRound() float64 { return max(b.balance, b.allowance/2, shortestTurn) }

// Record notes a turn of the engine in use.
func (b *Budget) Record(elapsed time.Duration, generations int64) {
	b.spent, b.untilSettled = b.spent+float64(elapsed), max(b.untilSettled-generations, 0)
	if b.isOnTrial {
		b.round = round{b.used + float64(elapsed), b.generations + float64(generations), b.turns + 1}
	} else if generations > 0 {
		// The lesser of two turns leaves out one in which the process had to wait.
		cost := float64(elapsed) / float64(generations)
		if b.cost = min(cost, cmp.Or(b.lastCost, cost)); b.lastCost > 0 {
			b.leastCost, b.mostCost = min(cmp.Or(b.leastCost, b.cost), b.cost), max(b.mostCost, b.cost)
		}
		b.lastCost = cost
	}
}

// FirstAllowance is for a pattern that looks regular, and so starts on Hashlife.
func (b *Budget) FirstAllowance(remaining int64) float64 {
	toCome, least := b.cost*float64(remaining), leastFirstAllowance
	if b.cost >= costOfLargePattern {
		least = min(least, toCome/8)
	}
	return min(max(futureShare*toCome, least), mostFirstAllowance)
}

// Allow says that Hashlife is stepping, and may fall so far behind tiles.
func (b *Budget) Allow(allowance float64) {
	b.isOnTrial, b.allowance, b.balance, b.round = true, allowance, allowance, round{}
}

// ShouldTry reports whether the run can afford a trial, given the cost of handing over.
func (b *Budget) ShouldTry(remaining int64, handover float64) bool {
	toCome, allowed := b.cost*float64(remaining), pastShare*b.spent
	if b.untilSettled == 0 || b.mostCost > muchChange*b.leastCost {
		share := futureShare
		if b.cost < b.mostCost/2 {
			share = settledShare
		}
		allowed += min(share*toCome, b.spent)
	}
	b.allowance = max(b.leastAllowance, handover, shortestTurn)
	risk := 2*b.allowance + 2*handover // a first turn may show nothing, and there is the way back
	return b.wasted+risk <= allowed && risk < toCome
}

// StartTrial starts the one that [Budget.ShouldTry] last considered, after a handover.
func (b *Budget) StartTrial(handover time.Duration) {
	b.charge(handover)
	b.Allow(max(b.allowance, float64(handover)))
}

// IsRoundOver reports whether Hashlife is due for review. [Budget.NextRound] or
// [Budget.EndTrial] must then follow.
func (b *Budget) IsRoundOver() bool {
	return b.used >= b.lengthOfRound() && (b.generations > 0 || b.turns > mostIdleTurns)
}

// gain is how much longer tiles would have taken over the round.
func (b *Budget) gain() float64 { return b.generations*b.cost - b.used }

// IsUsedUp reports whether the round has taken all that was left of the allowance.
func (b *Budget) IsUsedUp() bool { return b.balance+b.gain() < 0 }

// Affords reports whether the run is old enough to spend so much on timing tiles.
func (b *Budget) Affords(cost float64) bool { return cost <= b.spent }

// NextRound goes on with the trial, after a review that took so long. If the allowance
// is used up, and yet tiles cannot take over, it is doubled.
func (b *Budget) NextRound(review time.Duration) {
	b.spent += float64(review)
	if b.IsUsedUp() {
		b.Allow(2 * b.allowance)
	} else {
		b.balance, b.round = b.balance+min(b.gain(), b.gain()/2, b.balance+mostCredit), round{}
	}
	b.allowance = max(b.allowance, float64(review)/pastShare) // which keeps reviews rare
}

// EndTrial says that tiles are stepping again, after a handover.
func (b *Budget) EndTrial(handover time.Duration) {
	b.charge(handover)
	b.wasted += max(b.allowance-b.balance-b.gain(), 0)
	b.isOnTrial, b.leastAllowance, b.lastCost = false, 2*b.allowance, 0
}

func (b *Budget) charge(overhead time.Duration) {
	b.spent, b.wasted = b.spent+float64(overhead), b.wasted+float64(overhead)
}
