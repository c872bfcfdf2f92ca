package trial

import (
	"testing"
	"time"
)

// simulate runs a pattern that costs tiles a microsecond a generation. Hashlife is
// ten times as slow until one trial has lasted long enough to learn it, and then all but free.
func simulate(generations int64, learning time.Duration) (total time.Duration) {
	const cost, handover = time.Microsecond, time.Millisecond
	var b Budget
	b.Reset(float64(cost), true)
	for learnt := time.Duration(0); generations > 0; {
		turn, each := b.Turn(), cost
		if b.isOnTrial {
			if learnt, each = learnt+turn, 10*cost; learnt > learning {
				return total + turn
			}
		}
		stepped := min(max(int64(turn/each), 1), generations)
		b.Record(time.Duration(stepped)*each, stepped)
		generations, total = generations-stepped, total+time.Duration(stepped)*each
		switch {
		case !b.isOnTrial && b.ShouldTry(generations, float64(handover)):
			b.StartTrial(handover)
			total += handover
		case b.isOnTrial && b.IsRoundOver() && b.IsUsedUp():
			b.EndTrial(handover)
			learnt, total = 0, total+handover
		case b.isOnTrial && b.IsRoundOver():
			b.NextRound(0)
		}
	}
	return total
}

func TestLittleIsWastedIfHashlifeNeverWins(t *testing.T) {
	for generations := int64(1000); generations < 1e12; generations = generations * 3 / 2 {
		if total := simulate(generations, 1<<62); float64(total) > 1.11*float64(generations)*float64(time.Microsecond) {
			t.Errorf("%d generations took %v", generations, total)
		}
	}
}

func TestHashlifeGetsWhatItNeedsToLearn(t *testing.T) {
	for learning := 10 * time.Millisecond; learning < 10*time.Hour; learning = learning * 3 / 2 {
		if total := simulate(1e18, learning); total > 100*learning {
			t.Errorf("what can be learnt in %v took %v", learning, total)
		}
	}
}

func TestTheFirstAllowanceOnALargePatternIsAShareOfTheRun(t *testing.T) {
	for cost, want := range map[time.Duration]time.Duration{100: 150 * time.Millisecond, 8000: 30 * time.Millisecond} {
		var b Budget
		b.Reset(float64(cost), false)
		if got := time.Duration(b.FirstAllowance(30_000)); got != want {
			t.Errorf("at %v a generation the allowance is %v, want %v", cost, got, want)
		}
	}
}

func TestASoupIsTriedOnceItHasSettled(t *testing.T) {
	const remaining, handover = 90_000, 5e6
	var b Budget
	b.Reset(0, true)
	for _, turn := range []struct {
		each      time.Duration
		shouldTry bool
	}{{20_000, false}, {20_000, false}, {10_000, false}, {2_000, true}} {
		if b.Record(1000*turn.each, 1000); b.ShouldTry(remaining, handover) != turn.shouldTry {
			t.Errorf("at %v a generation, got %t", turn.each, !turn.shouldTry)
		}
	}
}
