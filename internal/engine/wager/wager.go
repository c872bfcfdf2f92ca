// Package wager decides how much time to risk on Hashlife, on the plane or a torus.
//
// Its rival computes cells, at a cost for each generation that is easily measured.
// Hashlife's cost cannot be known beforehand: it may learn a pattern and then be a
// million times as fast, or never. So it is given a stake of time that it may lose.
// What it gains on its rival is added, and what it loses is taken away. When the stake
// is gone the rival takes over, and earns the next as a share of its own time. Stakes
// double, so Hashlife gets what it needs to learn, and the losses stay a small share.
//
// Costs are nanoseconds, as floats since those of huge patterns overflow a Duration.
// The package reads no clock.
package wager

import (
	"cmp"
	"time"
)

const (
	// share is the part of the rival's time so far that may be lost on trials.
	share = 0.05
	// If there is reason to hope, so may this part of its time to come, up to the time so far.
	hopefulShare = 0.07
	// It is more once the rival's cost has fallen by half: what has settled is nearly always regular.
	settledShare = 0.4
	// For a soup there is none until it has had time to settle, or the rival's cost has changed by so much.
	soupGenerations, muchChange = 6000, 5

	// Hashlife is fastest in long steps, so it is not hurried at the start.
	leastFirstStake, mostFirstStake = float64(150 * time.Millisecond), float64(time.Second)
	mostRaise                       = float64(4 * time.Second) // of a stake, beyond doubling
	shortestTurn                    = float64(200 * time.Microsecond)
	// A small pattern may grow a thousandfold, but the rival's time for a large one can be foreseen.
	costOfLargePattern = float64(2 * time.Microsecond)
	// Hashlife shows nothing for a step that it has not finished, but keeps the work.
	mostIdleTurns = 2
)

// A Book is the record of one run.
type Book struct {
	cost                float64 // of a generation, to the rival
	leastCost, mostCost float64 // that it has been
	lastCost            float64 // in the rival's last turn
	spent, lost         float64 // in all, and on Hashlife to no gain
	untilSettled        int64   // generations, if it is a soup

	isStaked          bool    // Hashlife is stepping
	stake, leastStake float64 // of this trial, and of the next
	balance           float64 // what is left of the stake, and of gains
	round
}

// A round is what Hashlife has done since it was last reviewed.
type round struct {
	used, generations float64
	turns             int
}

// Open starts the book, with a guess at the rival's cost for a generation.
func (b *Book) Open(cost float64, isSoup bool) {
	if *b = (Book{cost: cost}); isSoup {
		b.untilSettled = soupGenerations
	}
}

// Cost returns what a generation is thought to cost the rival.
func (b *Book) Cost() float64 { return b.cost }

// Revise corrects that, while the rival is not stepping.
func (b *Book) Revise(cost float64) { b.cost = cost }

// Turn returns how long the engine in use should step before the next [Book.Record].
func (b *Book) Turn() time.Duration {
	if b.isStaked {
		return time.Duration(min(b.lengthOfRound(), float64(time.Hour)))
	}
	return time.Duration(max(b.spent/16, shortestTurn))
}

func (b *Book) lengthOfRound() float64 { return max(b.balance, b.stake/2, shortestTurn) }

// Record notes a turn of the engine in use.
func (b *Book) Record(elapsed time.Duration, generations int64) {
	b.spent, b.untilSettled = b.spent+float64(elapsed), max(b.untilSettled-generations, 0)
	if b.isStaked {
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

// FirstStake returns what may be risked at once on a pattern that looks regular.
func (b *Book) FirstStake(remaining int64) float64 {
	toCome, least := b.cost*float64(remaining), leastFirstStake
	if b.cost >= costOfLargePattern {
		least = min(least, toCome/8)
	}
	return min(max(hopefulShare*toCome, least), mostFirstStake)
}

// Stake says that Hashlife is stepping, and may lose so much.
func (b *Book) Stake(stake float64) {
	b.isStaked, b.stake, b.balance, b.round = true, stake, stake, round{}
}

// ShouldTry reports whether the rival has earned a trial, given the cost of handing over.
func (b *Book) ShouldTry(remaining int64, handover float64) bool {
	toCome, allowed := b.cost*float64(remaining), share*b.spent
	if b.untilSettled == 0 || b.mostCost > muchChange*b.leastCost {
		part := hopefulShare
		if b.cost < b.mostCost/2 {
			part = settledShare
		}
		allowed += min(part*toCome, b.spent)
	}
	b.stake = max(b.leastStake, handover, shortestTurn)
	risk := 2*b.stake + 2*handover // a first turn may show nothing, and there is the way back
	return b.lost+risk <= allowed && risk < toCome
}

// Try starts the trial that [Book.ShouldTry] last considered, after a handover.
func (b *Book) Try(handover time.Duration) {
	b.charge(handover)
	b.Stake(max(b.stake, float64(handover)))
}

// IsDue reports whether Hashlife's round is over. [Book.Renew] or [Book.Lose] must follow.
func (b *Book) IsDue() bool {
	return b.used >= b.lengthOfRound() && (b.generations > 0 || b.turns > mostIdleTurns)
}

// gain is how much longer the rival would have taken over the round.
func (b *Book) gain() float64 { return b.generations*b.cost - b.used }

// IsLost reports whether the round has taken all that was left of the stake.
func (b *Book) IsLost() bool { return b.balance+b.gain() < 0 }

// Affords reports whether the run is old enough to spend so much on timing the rival.
func (b *Book) Affords(cost float64) bool { return cost <= b.spent }

// Renew starts another round, after a review that took so long. If the stake is
// lost, and yet the rival cannot take over, it is doubled.
func (b *Book) Renew(review time.Duration) {
	b.spent += float64(review)
	if b.IsLost() {
		b.Stake(2 * b.stake)
	} else {
		b.balance, b.round = b.balance+min(b.gain(), b.gain()/2, b.balance+mostRaise), round{}
	}
	b.stake = max(b.stake, float64(review)/share) // which keeps reviews rare
}

// Lose says that the rival is stepping again, after a handover.
func (b *Book) Lose(handover time.Duration) {
	b.charge(handover)
	b.lost += max(b.stake-b.balance-b.gain(), 0)
	b.isStaked, b.leastStake, b.lastCost = false, 2*b.stake, 0
}

func (b *Book) charge(overhead time.Duration) {
	b.spent, b.lost = b.spent+float64(overhead), b.lost+float64(overhead)
}
